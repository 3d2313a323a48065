// The window of the Teams dialog, and of the Routines dialog. Each view fills it.
import { button, element } from "./dom.js";
import { row } from "./parts.js";

/** `name` is the heading of the list that `home` draws. */
export function makeFrame({ id, name, styles, home, closed = () => {} }) {
  const title = element("h2", { id: `${id}-title`, tabIndex: -1 });
  const ariaLabel = `Back to the ${name.toLowerCase()}`;
  const back = button(`‹ ${name}`, () => mayLeave() && frame.attempt(home), { ariaLabel });
  const body = element("div", { className: "scroll" });
  const problem = element("p", { role: "alert", className: "mistake" });
  const news = element("p", { role: "status", className: "hint" });
  const buttons = row();
  const leave = () => mayLeave() && frame.close();
  const dialog = element(
    "dialog",
    { id },
    element("header", {}, back, title, button("Close", leave)),
    body,
    element("footer", {}, element("div", { className: "words" }, problem, news), buttons),
  );
  dialog.setAttribute("aria-labelledby", title.id);

  let isUnsaved = null;
  const mayLeave = () => !isUnsaved?.() || confirm("Leave without saving your changes?");

  const styled = new Promise((done) => {
    document.head.append(element("link", { rel: "stylesheet", href: styles, onload: done, onerror: done }));
  });

  dialog.addEventListener("keydown", (event) => {
    // Chainlit's shortcuts would act on the chat behind.
    event.stopPropagation();
    if (event.key !== "Escape") return;
    // Browsers let a page refuse only the first "cancel".
    event.preventDefault();
    leave();
  });
  dialog.addEventListener("cancel", (event) => {
    // A file picker sends one too.
    if (event.target !== dialog) return;
    event.preventDefault();
    if (event.cancelable) leave();
  });
  window.addEventListener("beforeunload", (event) => isUnsaved?.() && event.preventDefault());

  const frame = {
    dialog,
    home,
    /** `view` is called to fill the window. */
    async open(view) {
      await styled;
      if (dialog.open) return;
      document.body.append(dialog);
      dialog.showModal();
      // If the browser closed the window by force, what was typed is still here.
      if (isUnsaved?.()) return;
      frame.show(name, [], []);
      await frame.attempt(view);
    },
    /** `unsaved` tells whether leaving would lose something. */
    show(heading, content, actions, unsaved = null) {
      isUnsaved = unsaved;
      title.textContent = heading;
      back.hidden = heading === name;
      dialog.classList.remove("wide");
      body.replaceChildren(...content.filter(Boolean));
      body.scrollTop = 0;
      buttons.replaceChildren(...actions.filter(Boolean));
      title.focus();
    },
    say(words) {
      problem.textContent = "";
      if (news.textContent !== words) news.textContent = words;
    },
    /** One thing at a time, so that a double click saves one team or starts one run. What it throws is shown. */
    async attempt(action) {
      if (dialog.ariaBusy) return;
      dialog.ariaBusy = "true";
      frame.say("");
      try {
        await action();
      } catch (error) {
        frame.say("");
        problem.textContent = error.message;
      }
      dialog.ariaBusy = null;
    },
    close() {
      isUnsaved = null;
      dialog.close();
      closed();
    },
  };
  return frame;
}

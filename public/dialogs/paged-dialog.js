// The large dialog that Teams and Routines each have. It shows one page at a time, with a way back to its list.
import { addStyleSheet, button, buttonRow, element, present, setText } from "../lib/dom.js";

/**
 * `name` is the heading of the list that `home` draws.
 * @returns {PagedDialog}
 */
export function pagedDialog({ id, name, styles, home, closed = () => {} }) {
  const title = element("h2", { id: `${id}-title`, tabIndex: -1 });
  const ariaLabel = `Back to the ${name.toLowerCase()}`;
  const back = button(`‹ ${name}`, () => mayLeave() && dialog.attempt(home), { ariaLabel });
  const body = element("div", { className: "scroll" });
  const problem = element("p", { role: "alert", className: "mistake" });
  const news = element("p", { role: "status", className: "hint" });
  const buttons = buttonRow();
  const leave = () => mayLeave() && dialog.close();
  const root = element(
    "dialog",
    { id },
    element("header", {}, back, title, button("Close", leave)),
    body,
    element("footer", {}, element("div", { className: "words" }, problem, news), buttons),
  );
  root.setAttribute("aria-labelledby", title.id);

  let isUnsaved = null;
  const mayLeave = () => !isUnsaved?.() || confirm("Leave without saving your changes?");

  const styled = addStyleSheet(styles);

  root.addEventListener("keydown", (event) => {
    // Chainlit's shortcuts would act on the chat behind.
    event.stopPropagation();
    if (event.key !== "Escape") return;
    // Browsers let a page refuse only the first "cancel".
    event.preventDefault();
    leave();
  });
  root.addEventListener("cancel", (event) => {
    // A file picker sends one too.
    if (event.target !== root) return;
    event.preventDefault();
    if (event.cancelable) leave();
  });
  window.addEventListener("beforeunload", (event) => isUnsaved?.() && event.preventDefault());

  /** @type {PagedDialog} */
  const dialog = {
    root,
    home,
    async open(page) {
      await styled;
      if (root.open) return;
      document.body.append(root);
      root.showModal();
      // If the browser closed the window by force, what was typed is still here.
      if (isUnsaved?.()) return;
      dialog.show(name, [], []);
      await dialog.attempt(page);
    },
    show(heading, content, actions, unsaved = null) {
      isUnsaved = unsaved;
      title.textContent = heading;
      back.hidden = heading === name;
      root.classList.remove("wide");
      body.replaceChildren(...present(content));
      body.scrollTop = 0;
      buttons.replaceChildren(...present(actions));
      title.focus();
    },
    say(words) {
      problem.textContent = "";
      setText(news, words);
    },
    async attempt(action) {
      if (root.ariaBusy) return;
      root.ariaBusy = "true";
      dialog.say("");
      try {
        await action();
      } catch (error) {
        dialog.say("");
        problem.textContent = error.message;
      }
      root.ariaBusy = null;
    },
    close() {
      isUnsaved = null;
      root.close();
      closed();
    },
  };
  return dialog;
}

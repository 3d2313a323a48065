// The Routines dialog's window. Its views, and those of rows and schedules, fill it through `frame`.
import { button, element, row } from "../editor/parts.js";

const HOME = "Routines";
const title = element("h2", { id: "footwork-routines-title", tabIndex: -1 });
const back = button("‹ Routines", () => mayLeave() && frame.attempt(frame.home), { ariaLabel: "Back to the routines" });
const body = element("div", { className: "scroll" });
const problem = element("p", { role: "alert", className: "mistake" });
const news = element("p", { role: "status", className: "hint" });
const buttons = row();
const dialog = element(
  "dialog",
  { id: "footwork-routines" },
  element("header", {}, back, title, button("Close", () => mayLeave() && frame.close())),
  body,
  element("footer", {}, element("div", { className: "words" }, problem, news), buttons),
);
dialog.setAttribute("aria-labelledby", title.id);

let isUnsaved = null;
const mayLeave = () => !isUnsaved?.() || confirm("Leave without saving your changes?");

const styled = new Promise((done) => {
  const href = new URL("routines.css", import.meta.url);
  document.head.append(element("link", { rel: "stylesheet", href, onload: done, onerror: done }));
});

export const frame = {
  /** `view` is called to fill the window. */
  async open(view) {
    await styled;
    if (dialog.open) return;
    document.body.append(dialog);
    dialog.showModal();
    // If the browser closed the window by force, what was typed is still here.
    if (isUnsaved?.()) return;
    frame.show(HOME, [], []);
    await frame.attempt(view);
  },
  /** `unsaved` tells whether leaving would lose something. */
  show(heading, content, actions, unsaved = null) {
    isUnsaved = unsaved;
    title.textContent = heading;
    back.hidden = heading === HOME;
    body.replaceChildren(...content.filter(Boolean));
    body.scrollTop = 0;
    buttons.replaceChildren(...actions.filter(Boolean));
    title.focus();
  },
  /** Back to the list, drawn afresh. */
  home: async () => (await import("./list.js")).showRoutines(),
  say(words) {
    problem.textContent = "";
    if (news.textContent !== words) news.textContent = words;
  },
  /** One thing at a time, so that a double click starts one run. What it throws is shown. */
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
  },
  /** The id of the chat behind the window, if anything has been said in it. */
  chat: () => location.pathname.match(/^\/thread\/([\w-]+)/)?.[1] ?? null,
  goToChat(chat) {
    frame.close();
    if (chat !== frame.chat()) location.assign(`/thread/${chat}`);
  },
};

/** Throws what the server said was wrong. */
export async function post(path, values = {}) {
  const body = values instanceof Blob ? values : JSON.stringify(values);
  const response = await fetch(`/footwork/${path}`, { method: "POST", body }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Error("Footwork did not answer; check that it is running, and try again.");
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

dialog.addEventListener("keydown", (event) => {
  // Chainlit's shortcuts would act on the chat behind.
  event.stopPropagation();
  if (event.key !== "Escape") return;
  // Browsers let a page refuse only the first "cancel".
  event.preventDefault();
  if (mayLeave()) frame.close();
});
window.addEventListener("beforeunload", (event) => isUnsaved?.() && event.preventDefault());

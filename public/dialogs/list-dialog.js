// The dialog that a list of things to keep or forget is shown in.
import { button, element, hint } from "../lib/dom.js";

export function listDialog(id, title, ...content) {
  const problem = element("p", { role: "alert", className: "footwork-problem" });
  const news = element("p", { role: "status", className: "hint" });
  const close = button("Close", () => dialog.close());
  const heading = element("h2", { id: `${id}-title` }, title);
  const footer = element("footer", {}, news, close);
  const dialog = element("dialog", { id, className: "footwork-list" }, heading, ...content, problem, footer);
  dialog.setAttribute("aria-labelledby", heading.id);

  function open() {
    problem.textContent = news.textContent = "";
    document.body.append(dialog);
    dialog.showModal();
    // Or the first row's button would have the focus, one key press from a loss.
    close.focus({ preventScroll: true });
    dialog.scrollTop = 0;
  }

  /** After the list has been drawn again, which may have taken away the button that was pressed. */
  function tell(trouble, done = "") {
    problem.textContent = trouble;
    news.textContent = done;
    if (dialog.open && !dialog.contains(document.activeElement)) close.focus({ preventScroll: true });
  }

  return { open, tell, isOpen: () => dialog.open };
}

export function listRow(name, detail, action) {
  const words = element("div", {}, element("p", { className: "name", dir: "auto" }, name), hint(detail));
  return element("li", {}, words, action);
}

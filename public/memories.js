// The list of what is remembered. Its button shows only while there is something in it.

import { element } from "./live/dom.js";

const button = (textContent, onclick, more) => element("button", { type: "button", textContent, onclick, ...more });
const hint = (text) => element("p", { className: "hint" }, text);

const list = element("ul");
const problem = element("p", { role: "alert", className: "text-red-500" });
const news = element("p", { role: "status", className: "hint" });
const close = button("Close", () => dialog.close());
const dialog = element(
  "dialog",
  { id: "footwork-memories", className: "footwork-list" },
  element("h2", { id: "footwork-memories-title" }, "Memory"),
  hint("What you asked to have remembered. The AI model is told these in every chat with a team that has memory."),
  list,
  problem,
  element("footer", {}, news, close),
);
dialog.setAttribute("aria-labelledby", "footwork-memories-title");

export const memoryButton = button("Memory", open, { className: "quiet", hidden: true });

let idle = false;

function open() {
  news.textContent = "";
  document.body.append(dialog);
  dialog.showModal();
  // Or the first Delete would have the focus, one key press from a loss.
  close.focus();
  ask("");
}

async function ask(path, done = "") {
  const response = await fetch(`/footwork/memories${path}`, { method: "POST" }).catch(() => null);
  const memories = (await response?.json().catch(() => null))?.memories;
  problem.textContent = memories ? "" : "Footwork did not answer; check that it is still running.";
  if (!memories) return;
  news.textContent = done;
  memoryButton.hidden = !idle || !memories.length;
  list.replaceChildren(...(memories.length ? memories.map(row) : [element("li", {}, "Nothing is remembered.")]));
  // The button that was pressed has gone.
  if (dialog.open && !dialog.contains(document.activeElement)) close.focus();
}

function row({ id, text, at }) {
  const day = new Date(at).toLocaleDateString(undefined, { dateStyle: "long" });
  const words = element("div", {}, element("p", { className: "site", dir: "auto" }, text), hint(day));
  // The second half of a double click would land on the next row's button.
  const remove = ({ detail }) => detail < 2 && ask(`/${id}/delete`, "Deleted.");
  return element("li", {}, words, button("Delete", remove, { ariaLabel: `Delete: ${text}` }));
}

window.addEventListener("message", ({ source, data }) => {
  if (source !== window || data?.footwork !== "status") return;
  idle = data.state === "idle" || data.state === "unfinished";
  if (idle) ask("");
  else memoryButton.hidden = true;
});

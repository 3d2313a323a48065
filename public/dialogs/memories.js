// The list of what is remembered. Its button shows only while there is something in it.
import { button, element, hint } from "../lib/dom.js";
import { onMessage } from "../lib/messages.js";
import { NO_ANSWER, tryPost } from "../lib/requests.js";
import { listDialog, listRow } from "./list-dialog.js";

const ABOUT =
  "What you asked to have remembered. The AI model is told these in every chat with a team that has memory.";
const list = element("ul");
const dialog = listDialog("footwork-memories", "Memory", hint(ABOUT), list);

export const memoryButton = button("Memory", open, { className: "quiet", hidden: true });

let idle = false;

function open() {
  dialog.open();
  ask("");
}

async function ask(path, done = "") {
  const memories = (await tryPost(`/footwork/memories${path}`)).answer?.memories;
  if (!memories) return dialog.tell(NO_ANSWER);
  memoryButton.hidden = !idle || !memories.length;
  list.replaceChildren(...(memories.length ? memories.map(row) : [element("li", {}, "Nothing is remembered.")]));
  dialog.tell("", done);
}

/** @param {Memory} memory */
function row({ id, text, at }) {
  const day = new Date(at).toLocaleDateString(undefined, { dateStyle: "long" });
  // The second half of a double click would land on the next row's button.
  const remove = ({ detail }) => detail < 2 && ask(`/${id}/delete`, "Deleted.");
  return listRow(text, day, button("Delete", remove, { ariaLabel: `Delete: ${text}` }));
}

onMessage("status", ({ state }) => {
  idle = state === "idle" || state === "unfinished";
  if (idle) ask("");
  else memoryButton.hidden = true;
});

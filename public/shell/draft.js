// Chainlit builds a new, empty message box twice as a chat begins. What was being typed moves across.

/** @type {AnyElement} */
let box = null;
let draft = "";

const isBox = (element) => element.id === "chat-input";
const canSend = () => document.getElementById("chat-submit")?.disabled === false;

document.addEventListener("input", ({ target }) => isBox(target) && (draft = target.value), true);
document.addEventListener("click", ({ target }) => target.closest?.("#chat-submit") && canSend() && (draft = ""), true);
document.addEventListener(
  "keydown",
  (event) => {
    if (isBox(event.target) && event.key === "Enter" && !event.shiftKey && !event.isComposing && canSend()) draft = "";
  },
  true,
);

export function keepDraft() {
  const found = document.getElementById("chat-input");
  if (!found || found === box) return;
  box = found;
  if (draft && !box.value) write(draft);
}

export function putBack(refused) {
  write([refused, box.value].filter(Boolean).join("\n"));
}

function write(text) {
  // React watches the element's own setter, and would take this for no change.
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, (draft = text));
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// Chainlit empties the message box as it sends, so a message that is refused would be lost.
import { onMessage, sendMessage } from "../lib/messages.js";
import { putBack } from "./draft.js";

/** @type {Status["limits"]} */
let limits = null;

onMessage("status", (status) => (limits = status.limits));
onMessage("refused", ({ text }) => putBack(text));

// One that is too large never leaves the box. It keeps its files, and cannot burst the socket.
/** @param {Event} event */
function holdIfTooLarge(event) {
  const characters = [...document.getElementById("chat-input").value].length;
  const files = document.getElementById("attachments")?.children.length ?? 0;
  if (!limits || (characters <= limits.characters && files <= limits.files)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  sendMessage("too-large", { characters, files });
}

/** @param {KeyboardEvent} event */
const sends = (event) =>
  event.target.id === "chat-input" && event.key === "Enter" && !event.shiftKey && !event.isComposing;
window.addEventListener("keydown", (event) => sends(event) && holdIfTooLarge(event), true);
window.addEventListener("click", (event) => event.target.closest?.("#chat-submit") && holdIfTooLarge(event), true);

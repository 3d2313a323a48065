// Chainlit empties the message box as it sends, so a message that is refused would be lost.

import { putBack } from "./draft.js";

let limits = null;

window.addEventListener("message", ({ source, data }) => {
  if (source !== window) return;
  if (data?.footwork === "status") limits = data.limits;
  if (data?.footwork === "refused") putBack(data.text);
});

// One that is too large never leaves the box. It keeps its files, and cannot burst the socket.
function holdIfTooLarge(event) {
  const characters = [...document.getElementById("chat-input").value].length;
  const files = document.getElementById("attachments")?.children.length ?? 0;
  if (!limits || (characters <= limits.characters && files <= limits.files)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  window.postMessage({ footwork: "too-large", characters, files }, location.origin);
}

const sends = (event) => event.target.id === "chat-input" && event.key === "Enter" && !event.shiftKey && !event.isComposing;
window.addEventListener("keydown", (event) => sends(event) && holdIfTooLarge(event), true);
window.addEventListener("click", (event) => event.target.closest?.("#chat-submit") && holdIfTooLarge(event), true);

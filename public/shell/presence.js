// Tells the chat whether anybody is looking, since a tab that was left open must not keep notifications from coming.
import { onMessage, sendMessage } from "../lib/messages.js";

const IDLE_MILLISECONDS = 3 * 60_000;
let isIdle = false;
let timer = 0;

const isLooking = () => !document.hidden && !isIdle;
const report = () => sendMessage("looking", { on: isLooking() });

function noteUse() {
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    isIdle = true;
    report();
  }, IDLE_MILLISECONDS);
  if (!isIdle) return;
  isIdle = false;
  report();
}

for (const kind of ["pointermove", "pointerdown", "keydown", "wheel"]) {
  window.addEventListener(kind, noteUse, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) noteUse();
  report();
});
// A tab counts as looked at when it connects, also again, and is then sent its status.
onMessage("status", () => isLooking() || report());
noteUse();

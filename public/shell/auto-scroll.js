// Keeps the newest step in view until the person scrolls up. Chainlit loses track whenever a picture changes size.
import { onMessage } from "../lib/messages.js";

const GESTURE_MILLISECONDS = 500;

/** @type {Element} */
let scroller = null;
let following = true;
let lastTop = 0;
let gestureAt = -Infinity;
let pressing = false;

const resizes = new ResizeObserver(() => {
  if (following) scroller.scrollTop = scroller.scrollHeight;
});

// A page that shrinks scrolls up too, so only a move that comes with a gesture is the person's.
for (const type of ["wheel", "touchmove", "keydown"]) {
  const note = (/** @type {KeyboardEvent} */ { target, key }) => {
    if (target.id !== "chat-input" || key === "Tab" || !key) gestureAt = performance.now();
  };
  document.addEventListener(type, note, { capture: true, passive: true });
}
document.addEventListener("pointerdown", ({ target }) => (pressing = target === scroller), true);
document.addEventListener("pointerup", () => (pressing = false), true);

function scrolled() {
  const top = scroller.scrollTop;
  if (scroller.scrollHeight - scroller.clientHeight - top < 12) following = true;
  else if (top < lastTop && (pressing || performance.now() - gestureAt < GESTURE_MILLISECONDS)) following = false;
  lastTop = top;
}

// Whoever opens or folds a turn, or a change's values, wants to look at it.
const FOLDS = ".step h3, .footwork-sources .change summary";
document.addEventListener("click", ({ target }) => target.closest?.(FOLDS) && (following = false), true);

// Earlier steps come in above what was being read, which must stay in view.
let reading = null;
const stepsShown = () => document.querySelectorAll(".step");

onMessage("show-earlier", () => {
  following = false;
  const first = [...stepsShown()].slice(1).find((step) => !step.querySelector(".step"));
  reading = { id: first.querySelector("[id^=step-]").id, among: stepsShown().length };
});

// The card that a message was meant for may have been scrolled away.
onMessage("show-card", () => {
  const card = document.querySelector('.footwork-approval[data-waiting="true"]');
  if (!card || !scroller) return;
  following = [...stepsShown()].at(-1).contains(card);
  if (following) scroller.scrollTop = scroller.scrollHeight;
  else card.scrollIntoView({ block: "center" });
});

export function followNewest() {
  if (reading && stepsShown().length !== reading.among) {
    document.getElementById(reading.id)?.scrollIntoView({ block: "center" });
    reading = null;
  }
  const found = document.querySelector(".step")?.closest(".overflow-y-auto");
  if (!found || found === scroller) return;
  scroller = found;
  following = true;
  resizes.disconnect();
  for (const each of [scroller, ...scroller.children]) resizes.observe(each);
  scroller.addEventListener("scroll", scrolled);
}

// Keeps the newest step in view until the person scrolls up. Chainlit loses track whenever a picture changes size.
// A long answer is followed only as far as its start.
import { onMessage } from "../lib/messages.js";

const GESTURE_MILLISECONDS = 500;
const ABOVE_ANSWER = 12;
export const TO_THE_END = ".absolute.bottom-4 > button";
const WAITS_FOR_A_PRESS = 'form, .footwork-form, .footwork-choices, [data-waiting="true"]';

/** @type {Element} */
let scroller = null;
let following = true;
let lastTop = 0;
let gestureAt = -Infinity;
let pressing = false;

let ownTop = 0;
let readPast = "";
let lastSent = null;

const idOf = (/** @type {Element} */ step) => step.querySelector("[id^=step-]").id;

/** The last message, unless work has gone on beneath it, or the buttons at its foot are what matters. */
function newestAnswer() {
  const last = [...scroller.querySelectorAll('.step:not([data-step-type="undefined"])')].at(-1);
  const isAnswer = last?.matches('[data-step-type="assistant_message"]') && !last.querySelector(WAITS_FOR_A_PRESS);
  return isAnswer && idOf(last) !== readPast ? last : null;
}

const startOf = (/** @type {Element} */ answer) =>
  scroller.scrollTop + answer.getBoundingClientRect().top - scroller.getBoundingClientRect().top - ABOVE_ANSWER;

function follow() {
  if (!following || !scroller) return;
  const answer = newestAnswer();
  scroller.scrollTop = answer ? startOf(answer) : scroller.scrollHeight;
  ownTop = scroller.scrollTop;
}

function followAgain() {
  following = true;
  follow();
}

const resizes = new ResizeObserver(follow);
onMessage("continue", followAgain);

// The browser scrolls a page that grows or shrinks, so only a move that comes with a gesture is the person's.
for (const type of ["wheel", "touchmove", "keydown"]) {
  const note = (/** @type {KeyboardEvent} */ { target, key }) => {
    if (target.id !== "chat-input" || key === "Tab" || !key) gestureAt = performance.now();
  };
  document.addEventListener(type, note, { capture: true, passive: true });
}
document.addEventListener("pointerdown", ({ target }) => (pressing = target === scroller), true);
document.addEventListener(
  "click",
  ({ target }) => target.closest?.(TO_THE_END) && (gestureAt = performance.now()),
  true,
);
document.addEventListener("pointerup", () => (pressing = false), true);

function scrolled() {
  const top = scroller.scrollTop;
  const byPerson = pressing || performance.now() - gestureAt < GESTURE_MILLISECONDS;
  const answer = byPerson && top !== ownTop && top > lastTop && newestAnswer();
  // Whoever reads on must not be pulled back to the answer's start, nor down to its foot.
  if (answer && top > startOf(answer) + ABOVE_ANSWER) [readPast, following] = [idOf(answer), false];
  if (scroller.scrollHeight - scroller.clientHeight - top < 12) following = true;
  else if (top < lastTop && byPerson) following = false;
  lastTop = top;
}

// Whoever opens or folds a turn, or a change's values, wants to look at it.
const FOLDS = ".step h3, .footwork-fold, .footwork-sources .change summary";
document.addEventListener("click", ({ target }) => target.closest?.(FOLDS) && (following = false), true);

// Earlier steps come in above what was being read, which must stay in view.
let reading = null;
const stepsShown = () => document.querySelectorAll(".step");

onMessage("show-earlier", () => {
  following = false;
  const first = [...stepsShown()].slice(1).find((step) => !step.querySelector(".step"));
  reading = { id: idOf(first), among: stepsShown().length };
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
  if (!found) return;
  // Whoever sends a message wants to see what comes of it.
  const last = [...stepsShown()].at(-1);
  if (last.matches('[data-step-type="user_message"]') && idOf(last) !== lastSent) {
    lastSent = idOf(last);
    followAgain();
  }
  if (found === scroller) return;
  scroller = found;
  [following, readPast] = [true, ""];
  resizes.disconnect();
  for (const each of [scroller, ...scroller.children]) resizes.observe(each);
  scroller.addEventListener("scroll", scrolled);
}

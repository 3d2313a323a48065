// Switches that do not declare their state, which is then read from a hidden input, a class or the knob.

const TICK_INPUT = "input:is([type=checkbox], [type=radio])";
const TALLEST_SWITCH = 64;
const MOST_SWITCH_PARTS = 10;
const SWITCH_CLASS = /(^|[\s_-])(switch(er|ery)?|toggle|checkbox)($|[\s_-])/i;
const ON_CLASS = /(^|\s|--|__|\bis-|(switch|toggle|checkbox)-)(on|checked|active|enabled)($|\s)/i;
const OFF_CLASS = /(^|[\s_-])(off|unchecked|inactive)($|\s)/i;

const isSwitchSized = (/** @type {AnyElement} */ element) =>
  element.offsetHeight <= TALLEST_SWITCH && !element.getElementsByTagName("*")[MOST_SWITCH_PARTS];

/** The unseen tick box in a drawn one, or just before it, that no label stands for. */
function tickInputBehind(/** @type {AnyElement} */ element) {
  if (!(element instanceof HTMLElement) || element.matches(`${ROW}, label[for]`)) return null;
  const before = /** @type {AnyElement} */ (element.previousElementSibling);
  const isDrawnAfter = before?.matches(TICK_INPUT) && !element.textContent.trim();
  const input = /** @type {AnyElement} */ (element.querySelector(TICK_INPUT) ?? (isDrawnAfter ? before : null));
  if (!input || !isSwitchSized(element) || element.querySelectorAll("input:not([type=hidden]), a, button")[1])
    return null;
  return isShown(input) || [...input.labels].some(isShown) ? null : input;
}

function isPill(/** @type {AnyElement} */ element) {
  const [width, height] = [element.offsetWidth, element.offsetHeight];
  if (!(height >= 10 && height <= 44 && width >= height * 1.4 && width <= height * 3.2)) return false;
  return parseFloat(styleOf(element).borderTopLeftRadius) >= height / 3 && !element.querySelector("svg, img");
}

/** How far along its track the knob's middle is, from 0 at the left to 1. It may be a pseudo-element. */
function knobPlace(/** @type {AnyElement} */ track) {
  const box = boxOf(track);
  const isKnob = (width, height) => Math.abs(width - height) < 3 && height > box.height / 2 && width < box.width * 0.7;
  const knob = elementsIn(track)
    .map(boxOf)
    .find(({ width, height }) => isKnob(width, height));
  if (knob) return (centreOf(knob)[0] - box.left) / box.width;
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(track, pseudo);
    const [left, width, height] = [style.left, style.width, style.height].map(parseFloat);
    if (style.content === "none" || style.position !== "absolute" || !isKnob(width, height)) continue;
    return (left + new DOMMatrix(style.transform).e + (parseFloat(style.translate) || 0) + width / 2) / box.width;
  }
  return null;
}

function stateOfPart(/** @type {AnyElement} */ part) {
  const stated = part.getAttribute("data-state") ?? part.getAttribute("data-checked");
  if (/^(checked|on|true|unchecked|off|false)$/.test(stated)) return /^(checked|on|true)$/.test(stated);
  const classes = part.getAttribute("class") ?? "";
  const [isWordless, hasClass] = [!part.textContent.trim(), SWITCH_CLASS.test(classes)];
  const place = (isWordless || hasClass) && isPill(part) ? knobPlace(part) : null;
  // A menu's toggle has the same classes as a switch, so these count only on what looks like one.
  const isNamed = hasClass && (/switch|checkbox/i.test(classes) || isPill(part));
  if (isNamed && (ON_CLASS.test(classes) || OFF_CLASS.test(classes))) return !OFF_CLASS.test(classes);
  if (place !== null && Math.abs(place - 0.5) > 0.08) return place > 0.5 !== (styleOf(part).direction === "rtl");
  return isNamed && isWordless && (isPill(part) || /checkbox/i.test(classes)) ? false : null;
}

/** A widget may keep its state in `aria-checked` alone, or leave a stale one. The drawing then decides. */
function isTicked(/** @type {AnyElement} */ input) {
  const block = input.parentElement;
  if (input.ariaChecked !== String(!input.checked) || !block || !isSwitchSized(block)) return input.checked;
  return stateOfParts([block, ...block.querySelectorAll("*")]) ?? input.checked;
}

const stateOfParts = (parts) => parts.map(stateOfPart).find((state) => state !== null) ?? null;

/** The drawing of an unseen tick box for which a label has the line. */
function drawsLabelledTick(/** @type {AnyElement} */ element) {
  if (element.textContent.trim()) return false;
  const block = [element, element.parentElement].find((each) => each?.querySelector(`:scope > ${TICK_INPUT}`));
  if (!block || block.textContent.trim() || !isSwitchSized(block)) return false;
  const input = /** @type {AnyElement} */ (block.querySelector(TICK_INPUT));
  return !isShown(input) && [...input.labels].some(isShown);
}

/** Whether a drawn switch is on, or null when the element is none. */
function drawnSwitchState(/** @type {AnyElement} */ element) {
  if (!(element instanceof HTMLElement) || element.hasAttribute("aria-expanded") || !isSwitchSized(element))
    return null;
  const input = tickInputBehind(element);
  if (input) return isTicked(input);
  if (element.querySelector("a, button, input, [role]")) return null;
  const parts = [element, ...element.querySelectorAll("*")];
  // A part that listens for itself is a control of its own.
  if (parts.slice(1).some((part) => listensFor(part, PRESS_EVENTS))) return null;
  return stateOfParts(parts);
}

/** After a click that seemed to change nothing: whether the same control is still there, and no question is open. */
function isLeftAsItWas({ ref }) {
  const target = targetsByRef.get(ref);
  if (!target) return false;
  const element = target.element.deref();
  if (element?.isConnected) {
    // A list may have given the element to its next row, and a closed menu need not keep its ticks up to date.
    if (!meansTheSame(element, target, meaningOf(element, target.role)) || !element.checkVisibility()) return false;
  }
  return !isQuestionOpen(element);
}

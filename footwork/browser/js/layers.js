// What is open on top of the page: what it hides behind it, and how much of it is listed beyond the screen.

const OPEN_PART = `${DIALOG}, [role=menu], [role=listbox], :popover-open, form, [role=form]`;
const MOST_ELEMENTS_IN_PART = 3000;
const MOST_CONTROLS_OFF_SCREEN = 80;
const MOST_TEXT_OFF_SCREEN = 2500;
const ENTRY_FIELD = "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [contenteditable=true]";

/** A form for filling in, and not one that a framework has put around a whole page or a table of records. */
function isEntryForm(/** @type {AnyElement} */ form) {
  if (form.querySelector("main, [role=main]")) return false;
  const drawn = (selector) => [...form.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const picksRow = (each) => each.matches("td:first-child > input, th > input") && each.matches(TICK_INPUT);
  const fields = drawn(ENTRY_FIELD).filter((each) => !picksRow(each));
  if (fields.length < 2 || drawn("a[href]").length > fields.length * 2 + 8) return false;
  const inFields = fields.reduce((sum, each) => sum + (each.innerText?.length ?? 0), 0);
  return form.innerText.length - inFields < 600 + fields.length * 250;
}

function isListedWhole(/** @type {AnyElement} */ element) {
  if (!element.matches(OPEN_PART) || element.getElementsByTagName("*")[MOST_ELEMENTS_IN_PART]) return false;
  return !element.matches("form, [role=form]") || isEntryForm(element);
}

/** A box that floats over the page with no role, such as a hand-made dialog or a list of choices. */
function isFloatingBox(/** @type {AnyElement} */ element, /** @type {Style} */ style, /** @type {DOMRect} */ box) {
  const floats = (each) => /fixed|absolute/.test(each.position) && each.zIndex !== "auto";
  if (!/auto|scroll/.test(style.overflowY) || element.getElementsByTagName("*")[MOST_ELEMENTS_IN_PART]) return false;
  if (fillsScreen(element)) return isSeeThrough(element);
  if (box.width > innerWidth * 0.8 || box.height >= innerHeight || element.closest(TABLE)) return false;
  const [, parent, grandparent] = lineage(element);
  const layer = [element, parent, grandparent].find((each) => each && floats(styleOf(each)));
  return Boolean(layer) && (!fillsScreen(layer) || isSeeThrough(layer)) && box.left > 0;
}

/** The dialog, menu or other floating box that the element is in. */
function layerAround(/** @type {AnyElement} */ element) {
  const placed = (position) => [...lineage(element)].findLast((each) => styleOf(each).position === position);
  return closest(element, (each) => each.matches(DIALOG)) ?? placed("fixed") ?? placed("absolute");
}

function isSeeThrough(/** @type {AnyElement} */ layer) {
  const { alpha } = colourOf(styleOf(layer).backgroundColor);
  return alpha > 0 && alpha < 1;
}

/** Inside a part that is listed whole, the area of the element's children that scrolling can reach. */
function extentInside(/** @type {AnyElement} */ element, /** @type {Style} */ style, box, /** @type {Box} */ extent) {
  if (!/auto|scroll/.test(style.overflow) || !overlap(box, extent))
    return clipInside(element, style, box, extent, false);
  const top = box.top - element.scrollTop;
  return { left: box.left, right: box.right, top, bottom: top + element.scrollHeight };
}

/** Keeps what comes next after the screen before what has been scrolled past. */
function withinBounds(/** @type {Entries} */ entries) {
  const isContent = ({ kind }) => kind === "control" || kind === "text";
  const first = entries.findIndex((entry) => entry.isInPart && isContent(entry) && !entry.isOffScreen);
  const nearestFirst = [...entries.slice(Math.max(first, 0)), ...entries.slice(0, Math.max(first, 0)).reverse()];
  const dropped = new Set();
  let [controls, length] = [0, 0];
  for (const entry of nearestFirst.filter((each) => each.isOffScreen)) {
    if (entry.kind === "control") controls += 1;
    else if (!entry.label && !entry.owner?.isOffScreen) length += entry.text.length;
    const isOver = controls > MOST_CONTROLS_OFF_SCREEN || (entry.kind !== "control" && length > MOST_TEXT_OFF_SCREEN);
    if (isOver) dropped.add(entry);
  }
  const kept = entries.filter((entry) => !dropped.has(entry));
  return Object.assign(kept, { hasOverlay: entries.hasOverlay, isCut: dropped.size > 0 });
}

function fillsScreen(/** @type {AnyElement} */ element) {
  const seen = /fixed|absolute/.test(styleOf(element).position) && overlap(boxOf(element), viewport());
  return Boolean(seen) && areaOf(seen) > innerWidth * innerHeight * 0.9;
}

/** What shuts off the whole page, given what the mouse meets in place of one of its controls. */
function backdropOver(/** @type {AnyElement} */ control, /** @type {AnyElement} */ cover) {
  const isPageShut = styleOf(document.body).pointerEvents === "none";
  const layer =
    closest(cover, (each) => each.matches("dialog:modal") || (!isPage(each) && fillsScreen(each))) ??
    [...document.querySelectorAll("[aria-modal=true]")].findLast(isShown) ??
    (isPageShut ? document.head : null);
  return layer && !isWithin(control, layer) ? layer : null;
}

/** In front is what shares a branch of the tree, apart from the backdrop's ancestors, with what the mouse meets. */
function isBehind(/** @type {Partial<Entry>} */ { element, box }, /** @type {AnyElement} */ backdrop) {
  if (isWithin(element, backdrop) || (element.matches(DIALOG) && isWithin(backdrop, element))) return false;
  const hit = elementAt(...centreOf(box));
  const shared = closest(hit, (each) => isWithin(element, each));
  return isPage(hit) || (hit !== element && (!shared || isWithin(backdrop, shared)));
}

/** Whether the page has put a dialog of its own in front of the control, or beside it, since the action began. */
function isQuestionOpen(/** @type {AnyElement} */ control) {
  const isNew = (each) => isShown(each) && !isWithin(control, each) && !dialogsInLastView.has(each);
  if (dialogsIn(document).some(isNew)) return true;
  const { point, cover } = control?.isConnected ? reach(control) : { point: true, cover: null };
  return !point && Boolean(backdropOver(control, cover));
}

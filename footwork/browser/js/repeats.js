// One thing to click has one line. Saved routines may name any layer of it, so the walk itself keeps them all.

const WRAPPER_ROLES = /^(menuitem|treeitem|tab|option)$/;
const PRESSED_ROLES = /^(clickable|hoverable)$/;
const LARGEST_WIDGET = 200;
const MANY_CONTROLS = 6;
const THICKEST_SCROLL_BAR = 20;
const TALLEST_FIELD_FRAME = 100;

const shareOf = (/** @type {Entry} */ inner, /** @type {Entry} */ outer) => areaOf(inner.box) / areaOf(outer.box);
const isTableCell = (/** @type {AnyElement} */ element) => element.localName === "td" || CELL_ROLES.has(element.role);
const wordsShownBy = (/** @type {Entry} */ { element }) => textOf(element, LONGEST_NAME);

/** The nearest layer around that is still listed. */
function listedOwner(/** @type {Entry} */ entry, /** @type {Map<Entry, Entry>} */ repeats) {
  let owner = entry.owner;
  while (repeats.has(owner)) owner = owner.owner;
  return owner;
}

/** A part of a control that does what the control does, such as its caption. */
function isPartOf(/** @type {Entry} */ part, /** @type {Entry} */ whole) {
  const { element, role } = part;
  if (whole.role === "combobox") {
    if (role === "textbox") return element.ariaReadOnly === "true" && !isNativeField(element);
    if (role === "searchbox" || element.localName === "select") return true;
    if (/^(listbox|option)$/.test(role)) return whole.element.ariaExpanded === "false";
  }
  if (!PRESSED_ROLES.test(role) || scrollRoom(element, styleOf(element))) return false;
  if (GUESSED_ROLES.has(whole.role) && listensFor(element, PRESS_EVENTS)) return false;
  if (/^(scrollable|dropzone|canvas|listbox)$/.test(whole.role)) return false;
  const words = wordsShownBy(part);
  if (!words && /^(switch|checkbox|radio|slider)$/.test(whole.role)) return true;
  const isBareInsideLink = !GUESSED_ROLES.has(whole.role) && !listensFor(element, PRESS_EVENTS) && !iconName(element);
  if (words) return words === wordsShownBy(whole);
  return shareOf(part, whole) > 0.7 || (isBareInsideLink && /^(link|button)$/.test(whole.role));
}

/** A small widget that listens may be a target in itself, unless it is plainly one button with the control in it. */
function mayActByItself(/** @type {Entry} */ wrapper, /** @type {Entry[]} */ [first, another]) {
  const { element, role, box } = wrapper;
  const isSmall = Math.max(box.right - box.left, box.bottom - box.top) <= LARGEST_WIDGET;
  if (!isSmall || !listensFor(element, [...MOUSE_EVENTS])) return false;
  if (another || !GUESSED_ROLES.has(role)) return true;
  if (GUESSED_ROLES.has(first.role) && !listensFor(element, PRESS_EVENTS)) return true;
  const isFilled = /^(link|button)$/.test(first.role) && shareOf(first, wrapper) > 0.8;
  return !isFilled && !element.onclick && styleOf(element).cursor !== "pointer";
}

/** A layer whose clicks all land on, or bubble up from, the controls in it. */
function onlyWraps(/** @type {Entry} */ wrapper, /** @type {Entry[]} */ inner, hasOwnWords) {
  const { element, role, box } = wrapper;
  if (scrollRoom(element, styleOf(element)) || mayActByItself(wrapper, inner)) return false;
  const [first] = inner;
  const isSame = () => {
    if (!hasOwnWords && shareOf(first, wrapper) > 0.6) return true;
    const words = wordsShownBy(wrapper);
    if (words) return words === wordsShownBy(first) && box.bottom - box.top <= boxOf(first.element).height + 60;
    return shareOf(first, wrapper) > 0.25;
  };
  if (WRAPPER_ROLES.test(role)) return inner.length === 1 && /^(link|button)$/.test(first.role) && isSame();
  if (!PRESSED_ROLES.test(role)) return false;
  const dialog = element.closest(DIALOG) ?? element.querySelector(DIALOG);
  if (dialog?.textContent.trim() === element.textContent.trim()) return true;
  const declared = inner.filter((each) => !GUESSED_ROLES.has(each.role)).length;
  const looksIdle = /^(auto|default|text)$/.test(styleOf(element).cursor) && !element.hasAttribute("onclick");
  if (looksIdle && declared >= MANY_CONTROLS && box.bottom - box.top > TALLEST_CARD) return true;
  if (givenName(element) || hasOwnWords) return false;
  if (inner.length === 1 && isSame()) return true;
  // A click on any cell reaches the row too.
  const isCaption = (each) => each.role === "clickable" && wordsShownBy(each) === wordsShownBy(wrapper);
  if (element.matches("tr, [role=row]"))
    return (
      inner.filter((each) => isTableCell(each.element)).length > 1 || (wordsShownBy(wrapper) && inner.some(isCaption))
    );
  if (element.ownerSVGElement || element.localName === "svg") return false;
  const holdsField = inner.some((each) => FIELD_ROLES.has(each.role));
  if (holdsField && box.bottom - box.top <= TALLEST_FIELD_FRAME) return true;
  return declared > 1 && looksIdle;
}

/** Grids draw scroll bars of their own, beside the pane that they move. */
function isScrollBar(/** @type {Entry} */ { element, role, box }) {
  const isThin = Math.min(box.right - box.left, box.bottom - box.top) <= THICKEST_SCROLL_BAR;
  if (!isThin || !/^(scrollable|clickable)$/.test(role) || element.textContent.trim()) return false;
  return [element, ...elementsIn(element)].some((each) => scrollRoom(each, styleOf(each)));
}

/** A dialog is listed whole, so there is no need to resize it. */
function isEdgeOfDialog(/** @type {Entry} */ { element, role }) {
  if (!GUESSED_ROLES.has(role) || !/^[nsew]+-resize$/.test(styleOf(element).cursor)) return false;
  return element.parentElement?.matches(DIALOG) && boxOf(element.parentElement).width > LARGEST_WIDGET;
}

/** The controls that need no line, each with the one that stands for it, if one does. */
function repeatsAmong(/** @type {Entries} */ entries) {
  const repeats = /** @type {Map<Entry, Entry>} */ (new Map());
  const controls = entries.filter(({ kind }) => kind === "control");
  const lists = new Map(
    controls.filter(({ role }) => role === "combobox").map((entry) => [holderOf(entry.element), entry]),
  );
  for (const entry of controls) {
    const owner = listedOwner(entry, repeats);
    const labelled = PRESSED_ROLES.test(entry.role) && lists.get(labelledBy(entry.element));
    if (labelled || isScrollBar(entry) || isEdgeOfDialog(entry)) repeats.set(entry, labelled || null);
    else if (owner && isPartOf(entry, owner)) repeats.set(entry, owner);
  }
  const withWords = new Set();
  for (const entry of entries) {
    if (entry.kind === "text" && !entry.label && !SEPARATORS.test(entry.text))
      withWords.add(listedOwner(entry, repeats));
  }
  // From the inside out, so that a wrapper of a wrapper is judged by what is left.
  const held = /** @type {Map<Entry, Entry[]>} */ (new Map());
  for (const entry of controls.reverse()) {
    if (repeats.has(entry)) continue;
    const inner = held.get(entry) ?? [];
    const isRepeat = inner.length > 0 && onlyWraps(entry, inner, withWords.has(entry));
    const owner = listedOwner(entry, repeats);
    if (isRepeat) repeats.set(entry, inner.length === 1 ? inner[0] : null);
    if (owner) held.set(owner, [...(isRepeat ? inner : [entry]), ...(held.get(owner) ?? [])]);
  }
  return repeats;
}

/** The scripted list of which the element is the label. */
function labelledBy(/** @type {AnyElement} */ element) {
  const root = element.getRootNode();
  if (element.hasAttribute("for")) return root.getElementById(element.getAttribute("for"));
  return element.id && root.querySelector(`[role=combobox][aria-labelledby~="${CSS.escape(element.id)}"]`);
}

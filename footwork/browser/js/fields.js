// Putting values into fields.

/** How a value gets into the element. */
function entryOf(/** @type {AnyElement} */ element) {
  if (element instanceof HTMLSelectElement) return "options";
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return "file";
    return PICKED_TYPES.test(element.type) ? "picked" : BUTTON_TYPES.test(element.type) ? "none" : "line";
  }
  if (element instanceof HTMLTextAreaElement || element.isContentEditable) return "lines";
  return element.role === "slider" ? "arrows" : "none";
}

const holderElement = ({ ref }) => holderOf(resolve(ref));

function announceChange(/** @type {AnyElement} */ element) {
  editedFields.add(element);
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function focusOn({ ref }) {
  holderElement({ ref }).focus({ preventScroll: true });
}

/** Focuses a field and selects what it holds, so that typing replaces it. Returns whether it holds anything. */
function selectContent({ ref }) {
  const element = holderElement({ ref });
  if (element.readOnly) throw new Refusal("readonly");
  element.focus({ preventScroll: true });
  // Keys go to whatever has the focus, which must not be some other field.
  if (!isWithin(focusedElement(), element)) throw new Refusal("unfocused");
  editedFields.add(element);
  if (element.isContentEditable) getSelection().selectAllChildren(element);
  else element.select();
  return Boolean(valueIn(element)) || Boolean(element.validity?.badInput);
}

/** The field that a click on a wrapper or a placeholder has put the cursor in. */
function focusedField() {
  const element = focusedElement();
  return element && /^line/.test(entryOf(element)) ? refFor(element, declaredRole(element) ?? "textbox") : null;
}

/** Compared here so that a secret is never read out. Masks add and drop punctuation, so that does not count. */
function holdsText({ ref, text }) {
  const element = targetsByRef.get(ref)?.element.deref();
  if (!element?.isConnected) return true;
  const bare = (each) => each.toLowerCase().replace(/[\s\p{P}+]/gu, "");
  return bare(valueIn(holderOf(element)) ?? "") === bare(text);
}

const PICKED_FORMATS = {
  date: "2031-03-24",
  time: "14:30",
  "datetime-local": "2031-03-24T14:30",
  month: "2031-03",
  week: "2031-W12",
  color: "#ff8800",
  range: "5",
};

function setPicked({ ref, text }) {
  const element = resolve(ref);
  if (element.readOnly) throw new Refusal("readonly");
  // The browser empties a field that is given a malformed value, so a spare one is tried first.
  const spare = Object.assign(document.createElement("input"), { type: element.type });
  spare.value = text;
  const accepted =
    { range: text !== "" && Number.isFinite(Number(text)), color: /^#[0-9a-f]{6}$/i.test(text) }[element.type] ??
    (spare.value || !text);
  if (!accepted) throw new Refusal("format", PICKED_FORMATS[element.type]);
  element.focus({ preventScroll: true });
  // React watches the element's own `value` property, and ignores an event for a value that it saw being set.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(element, text);
  announceChange(element);
}

const sliderValue = ({ ref }) => Number(targetsByRef.get(ref).element.deref()?.getAttribute("aria-valuenow"));

function submitsForm({ ref }) {
  const element = resolve(ref);
  return Boolean(element.form) && element.type === "submit" && element.hasAttribute("type");
}

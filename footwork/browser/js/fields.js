// Putting values into fields.

/** How a value gets into the element. */
function entryOf(/** @type {AnyElement} */ element) {
  if (element instanceof HTMLSelectElement) return "options";
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return "file";
    return PICKED_TYPES.test(element.type) ? "picked" : BUTTON_TYPES.test(element.type) ? "none" : "line";
  }
  if (element instanceof HTMLTextAreaElement || element.isContentEditable || codeEditorAround(element)) return "lines";
  return element.role === "slider" ? "arrows" : "none";
}

// The browser takes seconds to type this many lines into a field.
const MOST_TYPED_LINES = 200;

function holderElement({ ref }) {
  const element = holderOf(resolve(ref));
  return codeEditorAround(element) ?? element;
}

/** What the field that was last filled in should hold. */
let lastAsked = /** @type {Asked} */ (null);

function announceChange(/** @type {AnyElement} */ element) {
  editedFields.add(element);
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function focusOn({ ref }) {
  holderElement({ ref }).focus({ preventScroll: true });
}

/** @returns {TextModel} */
function nativeModel(/** @type {AnyElement} */ field) {
  return {
    text: () => field.value,
    isReadOnly: field.readOnly,
    focus: () => field.focus({ preventScroll: true }),
    selection: () => [field.selectionStart ?? field.value.length, field.selectionEnd ?? field.value.length],
    replace(start, end, added) {
      // A mask needs the whole of its value, and fields for numbers and email addresses cannot select a part.
      const isWhole = field instanceof HTMLInputElement;
      const data = isWhole ? field.value.slice(0, start) + added + field.value.slice(end) : added;
      if (isWhole) field.select();
      else field.setSelectionRange(start, end);
      insertInField(field, data);
      if (isWhole && field.value === data && field.selectionStart !== null && start + added.length < data.length)
        field.setSelectionRange(start + added.length, start + added.length);
    },
  };
}

/** Replaces the selection as typing does. Unlike a key, this cannot land in another frame that takes the focus. */
function insertInField(/** @type {AnyElement} */ field, /** @type {string} */ data) {
  if (!data && !field.value && !field.validity.badInput) return;
  const given = { bubbles: true, composed: true, cancelable: true };
  const input = data ? { inputType: "insertText", data } : { inputType: "deleteContentBackward" };
  if (!field.dispatchEvent(new InputEvent("beforeinput", { ...given, ...input }))) return;
  if (data.split("\n").length <= MOST_TYPED_LINES || field.maxLength >= 0) {
    document.execCommand(data ? "insertText" : "delete", false, data);
    return;
  }
  field.setRangeText(data, field.selectionStart, field.selectionEnd, "end");
  announceChange(field);
}

/** For the suggestion lists and counters that listen only for keys. A mask would type a key that went down by name. */
function echoKey(/** @type {AnyElement} */ field, /** @type {string} */ text) {
  const key = [...text.trimEnd()].at(-1) ?? "Backspace";
  const keyCode = /^[a-z\d]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
  const spreads = { bubbles: true, composed: true, cancelable: true };
  field.dispatchEvent(new KeyboardEvent("keydown", { ...spreads, key: "Unidentified" }));
  field.dispatchEvent(new KeyboardEvent("keyup", { ...spreads, key, keyCode, which: keyCode }));
}

const echoKeyIn = ({ text }) => echoKey(focusedElement(), text);

/** A mask that sees to keys and pastes itself may show other input, and still keep the value that it had. */
const takesOnlyKeys = (/** @type {AnyElement} */ field) =>
  ["keypress", "paste"].every((type) => textListeners.get(field)?.has(type));

const modelOf = (/** @type {AnyElement} */ element) => codeModelOf(element) ?? nativeModel(element);

/** Brings a field into view and puts the cursor in it. */
async function enterField(ref) {
  const element = holderElement({ ref });
  watchedFields.delete(element);
  await aim({ ref });
  const model = modelOf(element);
  if (model.isReadOnly) throw new Refusal("readonly");
  // The body of a frame counts as focused even while its frame is not.
  if (!isWithin(focusedElement(), element) || !document.hasFocus()) model.focus();
  // Lets the page's framework draw what leaving the last field did.
  await null;
  refuseIfAltered();
  // Keys go to whatever has the focus, which must not be some other field.
  if (!isWithin(focusedElement(), element)) throw new Refusal("unfocused");
  editedFields.add(element);
  return element;
}

/**
 * Puts text over all that a field holds, over a `span` of it, or at the caret. Returns whether it then holds what it
 * should, or null for rich text, which is left as it is. So is a field that takes only keys, when `mayPressKeys`.
 */
async function putText({ ref, text, span = null, atCaret = false, mayPressKeys = false }) {
  if (isRichText(holderElement({ ref }))) return null;
  const hadCaret = isWithin(focusedElement(), holderElement({ ref }));
  const element = await enterField(ref);
  const model = modelOf(element);
  const held = model.text();
  const caret = atCaret && (hadCaret || model.selection()[1] ? model.selection() : [held.length, held.length]);
  const [start, end] = span ?? (caret || [0, held.length]);
  const whole = held.slice(0, start) + text + held.slice(end);
  const asked = (lastAsked = { text: whole, isExact: Boolean(span || atCaret), beside: wordsBeside(element) });
  if (mayPressKeys && takesOnlyKeys(element)) return "keys";
  model.replace(start, end, text);
  await null;
  const holds = holdsAsked(element, asked);
  if (holds && isNativeField(element)) echoKey(element, text);
  return holds;
}

/** Focuses a field and selects what it holds, so that a key replaces it. Returns whether it holds anything. */
async function selectContent({ ref }) {
  const element = await enterField(ref);
  element.select();
  return Boolean(element.value) || element.validity.badInput;
}

/** A later box of a split code may be full already, and would then take no key. */
function selectFullBox({ ref }) {
  const box = focusedElement();
  const isFull = box instanceof HTMLInputElement && box.value.length === box.maxLength;
  if (isFull && box !== targetsByRef.get(ref)?.element.deref()) box.select();
}

/** The block editor's "Add default block" is a button that turns into an empty paragraph. */
const opensField = ({ ref }) => resolve(ref).matches(".block-editor-default-block-appender__content");

/** The field that a click on a wrapper or a placeholder has put the cursor in. */
function focusedField() {
  const element = focusedElement();
  return element && /^line/.test(entryOf(element)) ? refFor(element, declaredRole(element) ?? "textbox") : null;
}

/** The field as it is after typing, and whether it holds `text`, or else what was last put in. */
function checkField({ ref, text = null, watches = false }) {
  const control = readBack({ ref });
  if (!control) return null;
  const asked = text === null ? lastAsked : { text };
  const element = targetsByRef.get(ref).element.deref();
  if (!element?.isConnected) {
    // The page has drawn the field anew.
    const isWhole = !control.secret && !control.is_cut;
    return { control, holds: isWhole ? isSameValue(asked.text, control.value ?? "") : control.filled };
  }
  const field = codeEditorAround(element) ?? holderOf(element);
  const holds = holdsAsked(field, asked);
  if (holds && watches && isNativeField(field)) watchedFields.set(field, { ...asked, page: location.href });
  const is_only_change = stir.rebuiltIn !== action.number && !seenMessages.size;
  return { control, holds, is_only_change, is_at_rest: isUnmoved() && !isWorking() };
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

async function setPicked({ ref, text }) {
  const element = resolve(ref);
  watchedFields.delete(element);
  await aim({ ref });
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

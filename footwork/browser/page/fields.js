// Putting values into fields and lists.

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

/** The options that fit best: by exact words, then by value, then in any case, then by a part of the words. */
function bestMatches(options, wanted, labelOf, exactly) {
  const [exact, lower] = [squeeze(wanted), squeeze(wanted).toLowerCase()];
  const tests = [
    (each) => labelOf(each) === exact,
    (each) => labelOf(each).toLowerCase() === lower,
    (each) => each.value === wanted,
    (each) =>
      lower &&
      ` ${labelOf(each)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, " ")} `.includes(` ${lower} `),
    (each) => lower.endsWith("…") && labelOf(each).toLowerCase().startsWith(lower.slice(0, -1)),
  ];
  const tried = exactly ? tests.slice(0, 2) : tests;
  const matches = tried.map((test) => options.filter(test)).find((found) => found.length) ?? [];
  if (new Set(matches.map(labelOf)).size > 1) throw new Refusal("many_options", listOptions(matches, labelOf));
  return matches;
}

const listOptions = (options, labelOf) => shorten(options.map((each) => `'${labelOf(each)}'`).join(", "), 600);

function chooseOptions({ ref, wanted, exactly }) {
  const select = resolve(ref);
  if (wanted.length > 1 && !select.multiple) throw new Refusal("one_option");
  const labelOf = (option) => squeeze(option.label);
  const options = [...select.options].filter((each) => !each.hidden);
  const chosen = wanted.map((each) => bestMatches(options, each, labelOf, exactly)[0]);
  if (chosen.includes(undefined)) throw new Refusal("no_option", listOptions(options, labelOf));
  if (chosen.some((option) => option.matches(":disabled"))) throw new Refusal("disabled_option");
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0].index;
  announceChange(select);
  return chosen.map(labelOf);
}

let controlsBeforeOpening = new WeakSet();
const controlsOnPage = () => walk(true).filter((entry) => entry.kind === "control");

function noteControls() {
  controlsBeforeOpening = new WeakSet(controlsOnPage().map((entry) => entry.element));
}

/** Looks for an option of a scripted list among what belongs to the list or appeared when it was opened. */
function findOption({ ref, wanted, exactly }) {
  const list = targetsByRef.get(ref)?.element.deref();
  const holder = list && holderOf(list);
  const ids = `${holder?.getAttribute("aria-controls")} ${holder?.getAttribute("aria-owns")}`.split(" ");
  const isOwned = (element) => closest(parentOf(element), (each) => each.id && ids.includes(each.id));
  const isOffered = (element) => isOwned(element) || isWithin(element, list) || !controlsBeforeOpening.has(element);
  // A button is an option only in a list that says it is this control's.
  const options = controlsOnPage().filter(({ role, element }) =>
    /^(option|menuitem|treeitem|clickable)/.test(role)
      ? element !== list && isOffered(element)
      : role === "button" && isOwned(element),
  );
  const labelOf = ({ element, role }) => nameOf(element, role);
  // A wrapper can have the same words as the option in it, and comes first.
  const match = bestMatches(options, wanted, labelOf, exactly).at(-1);
  const scroller = options.length ? scrollerAround(options.at(-1).element, "below") : null;
  return {
    ref: match && refFor(match.element, match.role),
    offered: listOptions(options, labelOf),
    scroller: scroller && !isPage(scroller) ? refFor(scroller, "scrollable") : null,
  };
}

function submitsForm({ ref }) {
  const element = resolve(ref);
  return Boolean(element.form) && element.type === "submit" && element.hasAttribute("type");
}

// A ref names one control for as long as it means the same thing. Python hands out the numbers, so none is used twice.

const refsByElement = new WeakMap();
const targetsByRef = /** @type {Map<string, Target>} */ (new Map());
let nextRefNumber = 1;

/** Lists recycle their rows, so the same element can come to stand for something else. */
function meaningOf(/** @type {AnyElement} */ element, role, name = nameOf(element, role)) {
  const isField = FIELD_ROLES.has(role) || role === "scrollable" || role === "text";
  const inRow = closest(element, (each) => each.matches("tr, [role=row]"));
  const { words, isRepeated } = isField && !inRow ? { words: "" } : rowOf(element);
  return {
    address: element.getAttribute("href"),
    name: (isField ? element.getAttribute("name") : name) ?? "",
    rowWords: words,
    isRepeated,
  };
}

const recordAround = (element) => closest(element, (each) => each.matches(ROW)) ?? rowOf(element).row;

function setContext(ref, /** @type {string} */ context) {
  const target = targetsByRef.get(ref);
  Object.assign(target, { context, rowText: context && recordAround(target.element.deref())?.textContent });
}

/** A row may begin as it did, with a running number or a status, and no longer say what told it from the others. */
function hasLostItsContext(element, /** @type {Target} */ { context, rowText }) {
  const row = context && rowText && recordAround(element);
  if (!row || row.textContent === rowText) return false;
  const [before, text] = [squeeze(rowText), squeeze(row.textContent)];
  const pieces = `, ${wordsIn(row, () => false, Infinity, [], LONGEST_VALUE).join(", ")}, `;
  const isThere = (part) => (context.includes("…") ? text.includes(part) : pieces.includes(`, ${part}, `));
  return context.split(/, |…/).some((part) => before.includes(part) && !isThere(part));
}

function meansTheSame(element, /** @type {Target} */ target, after) {
  const { meaning: before, hasTwins } = target;
  if (before.address !== after.address) return false;
  // A control that is the only one of its kind stays itself, whatever is written near it.
  const goesByRow = hasTwins || before.isRepeated || after.isRepeated;
  const wordsOf = ({ name, rowWords }) => stringify([name, goesByRow ? rowWords : ""]);
  if (wordsOf(before) === wordsOf(after)) return !hasLostItsContext(element, target);
  // A countdown on a button, or beside it, does not make it another button.
  const withoutNumbers = (meaning) => wordsOf(meaning).replace(/\d+/g, "");
  const row = closest(element, (each) => each.matches(ROW)) ?? element;
  return withoutNumbers(before) === withoutNumbers(after) && restlessElements().some((each) => isWithin(each, row));
}

function refFor(/** @type {AnyElement} */ element, role, name = nameOf(element, role)) {
  const meaning = meaningOf(element, role, name);
  const known = targetsByRef.get(refsByElement.get(element));
  if (known?.role === role && meansTheSame(element, known, meaning)) return refsByElement.get(element);
  const ref = `e${nextRefNumber++}`;
  if (role !== "text" || !known) refsByElement.set(element, ref);
  targetsByRef.set(ref, {
    element: new WeakRef(element),
    role,
    meaning,
    likeness: likenessOf(element, role, name),
    tag: element.localName,
    id: element.id,
    name: element.getAttribute("name"),
  });
  return ref;
}

function resolve(ref) {
  const target = targetsByRef.get(ref);
  const element = target?.element.deref();
  if (element?.isConnected && meansTheSame(element, target, meaningOf(element, target.role))) return element;
  const successor = target && successorOf(target);
  if (!successor) throw new Refusal("stale");
  Object.assign(target, { element: new WeakRef(successor), meaning: meaningOf(successor, target.role) });
  refsByElement.set(successor, ref);
  return successor;
}

const stateOf = (/** @type {Control} */ { value, filled, flags, error }) => stringify([value, filled, flags, error]);

function controlFor(element, role) {
  const control = describe(element, role);
  const ref = refFor(element, role, control.name);
  const target = targetsByRef.get(ref);
  if (target.reportedState !== stateOf(control)) target.reportedState = null;
  return { kind: "control", ...control, ref, is_reported: Boolean(target.reportedState) };
}

function inspect({ ref }) {
  const element = resolve(ref);
  const link = closest(element, (each) => each.matches("a[href], area[href]"));
  const address = link ? URL.parse?.(link.getAttribute("href"), document.baseURI)?.href : element.currentSrc;
  return {
    kind: "control",
    ...describe(element, targetsByRef.get(ref).role),
    ref,
    context: targetsByRef.get(ref).context ?? "",
    address: address ?? "",
    entry: entryOf(holderOf(element)),
  };
}

/** The control as it is after an action. A page that redrew it is read from the replacement, which is never acted on. */
function readBack({ ref }) {
  const target = targetsByRef.get(ref);
  if (!target) return null;
  let element = target.element.deref();
  if (!element?.isConnected) {
    const isSame = (/** @type {AnyElement} */ each) =>
      target.id ? each.id === target.id : target.name && each.getAttribute("name") === target.name;
    const twins = [...document.getElementsByTagName(target.tag)].filter(isSame);
    element = twins.length === 1 && twins[0];
  }
  if (!element) return null;
  const box = overlap(boxOf(element), viewport());
  const control = describe(element, target.role);
  target.reportedState = stateOf(control);
  return { kind: "control", ...control, ref, context: target.context ?? "", box: box && boxList(box) };
}

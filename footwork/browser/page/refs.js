// A ref names one element for as long as it means the same thing. Python hands out the numbers, so none is used twice.

const refsByElement = new WeakMap();
const targetsByRef = new Map();
let nextRefNumber = 1;

/** Lists recycle their rows, so the same element can come to stand for something else. */
function meaningOf(element, role, name = nameOf(element, role)) {
  const isField = FIELD_ROLES.has(role) || role === "scrollable" || role === "text";
  const inRow = closest(element, (each) => each.matches("tr, [role=row]"));
  return {
    address: element.getAttribute("href"),
    words: stringify([isField ? element.getAttribute("name") : name, isField && !inRow ? "" : contextOf(element)]),
  };
}

function meansTheSame(element, before, after) {
  if (before.address !== after.address) return false;
  if (before.words === after.words) return true;
  // A countdown on a button, or beside it, does not make it another button.
  const withoutNumbers = ({ words }) => words.replace(/\d+/g, "");
  const row = closest(element, (each) => each.matches(ROW)) ?? element;
  return withoutNumbers(before) === withoutNumbers(after) && restlessElements().some((each) => isWithin(each, row));
}

function refFor(element, role, name) {
  const meaning = meaningOf(element, role, name);
  const known = targetsByRef.get(refsByElement.get(element));
  if (known?.role === role && meansTheSame(element, known.meaning, meaning)) return refsByElement.get(element);
  const ref = `e${nextRefNumber++}`;
  if (role !== "text" || !known) refsByElement.set(element, ref);
  targetsByRef.set(ref, {
    element: new WeakRef(element),
    role,
    meaning,
    tag: element.localName,
    id: element.id,
    name: element.getAttribute("name"),
  });
  return ref;
}

function resolve(ref) {
  const target = targetsByRef.get(ref);
  const element = target?.element.deref();
  if (!element?.isConnected || !meansTheSame(element, target.meaning, meaningOf(element, target.role)))
    throw new Refusal("stale");
  return element;
}

function controlFor(element, role) {
  const control = describe(element, role);
  return { kind: "control", ...control, ref: refFor(element, role, control.name) };
}

function inspect({ ref }) {
  const element = resolve(ref);
  const link = closest(element, (each) => each.matches("a[href], area[href]"));
  const address = link ? URL.parse?.(link.getAttribute("href"), document.baseURI)?.href : element.currentSrc;
  return {
    kind: "control",
    ...describe(element, targetsByRef.get(ref).role),
    ref,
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
    const isSame = (each) =>
      target.id ? each.id === target.id : target.name && each.getAttribute("name") === target.name;
    const twins = [...document.getElementsByTagName(target.tag)].filter(isSame);
    element = twins.length === 1 && twins[0];
  }
  if (!element) return null;
  const box = overlap(boxOf(element), viewport());
  return { kind: "control", ...describe(element, target.role), ref, box: box && boxList(box) };
}

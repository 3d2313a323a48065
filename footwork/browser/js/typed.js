// Many pages correct a field only as it is left. Leaving it to find out could save it or close its suggestions, so
// typed fields are watched instead, and a press that would send a changed one is stopped.

const watchedFields = /** @type {Map<AnyElement, Asked>} */ (new Map());
/** The field that had the focus as a press began. What the press itself does to it, such as choosing, is meant. */
let pressedFrom = /** @type {[AnyElement, Asked]} */ (null);
let mayStopPress = false;

function alteredField() {
  return [...watchedFields].find(([field, asked]) => field.isConnected && !holdsAsked(field, asked) && isShown(field))?.[0];
}

/** Tells of each field once, so that the action can be tried again if the page's value is right. */
function refuseIfAltered() {
  const field = alteredField();
  if (!field) return;
  watchedFields.delete(field);
  const { name, value, secret } = describe(field, declaredRole(field));
  throw new Refusal("altered", `'${name || "A field"}' now holds ${secret ? "something else" : `'${squeeze(value)}'`}`);
}

function stopIfAltered(/** @type {Event} */ event) {
  if (!mayStopPress || !alteredField()) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}

function watchPress(/** @type {Event & Partial<KeyboardEvent>} */ event) {
  const target = /** @type {AnyElement} */ (event.composedPath()[0]);
  if (event.type === "keydown" || event.type === "pointerdown") {
    mayStopPress = event.type === "keydown" ? event.key === "Enter" && action.underWay : Boolean(guard);
    if (event.key === "Enter" && stopIfAltered(event)) return;
    const field = focusedElement();
    pressedFrom = watchedFields.has(field) ? [field, watchedFields.get(field)] : null;
    watchedFields.delete(field);
    // A key may do anything to the other fields, and so may a person's own press.
    if (event.key !== "Tab" && !(event.type === "pointerdown" && guard)) watchedFields.clear();
  } else if (event.type === "change" || event.type === "blur") {
    if (pressedFrom?.[0] === target && holdsAsked(...pressedFrom)) watchedFields.set(...pressedFrom);
    pressedFrom = null;
  } else {
    const control = closest(target, declaredRole);
    const isSuggestion = control?.closest("[role=listbox], [role=option]");
    const maySend = event.type === "submit" || (control && declaredRole(control) === "button" && !isSuggestion);
    if (maySend && stopIfAltered(event)) return;
    if (!control || !/^line/.test(entryOf(control))) watchedFields.clear();
    pressedFrom = null;
  }
}

for (const type of ["keydown", "pointerdown", "change", "blur", "click", "submit"]) {
  addListener.call(window, type, (event) => event.isTrusted && (watchedFields.size || pressedFrom) && watchPress(event), true);
}

// Many pages correct a field only as it is left. Leaving it to find out could save it or close its suggestions, so
// typed fields are watched instead, and a press that would send a changed one is stopped.

const watchedFields = /** @type {Map<AnyElement, Asked>} */ (new Map());
/** The field that had the focus as a press began. What the press itself does to it, such as choosing, is meant. */
let pressedFrom = /** @type {[AnyElement, Asked]} */ (null);
let mayStopPress = false;
let wasPressStopped = false;

function alteredField(isSent = false) {
  for (const [field, asked] of watchedFields) {
    // An app of one page may show another record in the same fields.
    if (!field.isConnected || asked.page !== location.href) watchedFields.delete(field);
    else if (!holdsAsked(field, asked, isSent) && isShown(field)) return field;
  }
  return null;
}

/** Tells of each field once, so that the action can be tried again if the page's value is right. */
function refuseIfAltered(isSent = false) {
  const field = alteredField(isSent);
  if (!field) return;
  watchedFields.delete(field);
  const { name, value, secret } = describe(field, declaredRole(field));
  const isHidden = secret || value.match(/\d(?:[ -]?\d)+/g)?.some(isCardNumber);
  throw new Refusal(
    "altered",
    `'${name || "A field"}' now holds ${isHidden ? "something else" : `'${squeeze(value)}'`}`,
  );
}

function refuseIfStopped() {
  if (!wasPressStopped) return;
  wasPressStopped = false;
  refuseIfAltered(true);
}

function stopIfAltered(/** @type {Event} */ event) {
  // In a list's box, Enter takes what is suggested.
  const isSent = event.type !== "keydown" || focusedElement()?.role !== "combobox";
  wasPressStopped = mayStopPress && Boolean(alteredField(isSent));
  if (wasPressStopped) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  return wasPressStopped;
}

/** Whether a press only moves on to another field, picks something for this one, or may send the form. */
function kindOfPress(/** @type {AnyElement} */ target) {
  const control = closest(target, declaredRole) ?? target.closest?.("label")?.control;
  if (!control)
    return closest(target, (each) => each.matches("li, td")) || mayBelongToField(target) ? "picks" : "sends";
  if (control.closest("[role=listbox], [role=option]")) return "picks";
  return FIELD_ROLES.has(declaredRole(control)) ? "moves" : "sends";
}

/** A picker or a list of suggestions floats apart from its field, and a stepper or a cross touches it. */
function mayBelongToField(/** @type {AnyElement} */ target) {
  const field = [...watchedFields.keys()].at(-1) ?? pressedFrom?.[0];
  const floating = closest(target, (each) => /absolute|fixed/.test(styleOf(each).position));
  if (!field || (floating && !isWithin(field, floating))) return true;
  const [{ left, top, right, bottom }, box] = [boxOf(field), boxOf(target)];
  return box.width <= box.height * 2 && touches(box, { left: left - 16, right: right + 16, top, bottom });
}

function beginPress(/** @type {Event & { key?: string }} */ event, target) {
  const isKey = event.type === "keydown";
  // A person's own presses are never stopped.
  mayStopPress = isKey ? action.underWay && /^(Enter| )$/.test(event.key) : Boolean(guard);
  wasPressStopped = false;
  if (isKey && (stopIfAltered(event) || event.key === "Shift")) return;
  // Some pickers rework their field at the first press elsewhere, before it is left.
  if (!isKey && mayStopPress && kindOfPress(target) !== "picks" && !mayBelongToField(target)) return;
  const keepsWatch = isKey ? event.key === "Tab" : mayStopPress && kindOfPress(target) !== "picks";
  const field = focusedElement();
  pressedFrom =
    watchedFields.has(field) && (keepsWatch || (mayStopPress && isKey)) ? [field, watchedFields.get(field)] : null;
  if (keepsWatch) watchedFields.delete(field);
  else watchedFields.clear();
}

function watchPress(/** @type {Event} */ event) {
  if (!event.isTrusted || !(watchedFields.size || pressedFrom)) return;
  const target = /** @type {AnyElement} */ (event.composedPath()[0]);
  if (event.type === "keydown" || event.type === "pointerdown") return beginPress(event, target);
  if (event.type === "change" || event.type === "blur") {
    if (pressedFrom?.[0] === target && holdsAsked(...pressedFrom)) watchedFields.set(...pressedFrom);
  } else if ((event.type === "submit" || kindOfPress(target) !== "moves") && !stopIfAltered(event))
    watchedFields.clear();
  pressedFrom = null;
}

for (const type of ["keydown", "pointerdown", "change", "blur", "click", "submit"]) {
  addListener.call(window, type, watchPress, true);
}

// A control's value and state. What a password or card field holds is left out.

const LONGEST_VALUE = 200;
const OPTIONS_SHOWN = 12;
const SECRET_AUTOCOMPLETE = /cc-(number|csc|exp)|password|one-time-code/;
const SECRET_NAME =
  /passw(or)?d|passcode|\b(cvv|cvc|csc)2?\b|\bpin\b(?! ?code)|security.?code|(card|\bcc).?(num|no\b)/i;
const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const BUTTON_TYPES = /^(button|submit|reset|image|checkbox|radio|file)$/;

// A "show password" button turns the field into a plain one.
const secretFields = new WeakSet();

function isCardNumber(/** @type {string} */ text) {
  const digits = text.replace(/[ -]/g, "");
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const doubled = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return doubled.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

/** @param {AnyElement} field */
const isMasked = (field) => field.type === "password" || (styleOf(field).webkitTextSecurity ?? "none") !== "none";

/** A list's box may call itself a new password, only to keep the browser's suggestions away. */
function purposeOf(/** @type {AnyElement} */ field) {
  const purpose = field.getAttribute("autocomplete") ?? "";
  return field.role === "combobox" && purpose === "new-password" ? "" : purpose;
}

function isSecret(/** @type {AnyElement} */ element) {
  if (!element.matches("input, textarea") || BUTTON_TYPES.test(element.type)) return false;
  const words = [element.name, element.id, element.placeholder, givenName(element)].join(" ").replaceAll("_", " ");
  if (isMasked(element) || SECRET_AUTOCOMPLETE.test(purposeOf(element)) || SECRET_NAME.test(words))
    secretFields.add(element);
  return secretFields.has(element) || isCardNumber(element.value);
}

/** The choice that a scripted list shows beside its sliver of an input. */
function choiceShownIn(box, /** @type {AnyElement} */ input) {
  if (box === input || input.role !== "combobox") return "";
  const hints = input.getAttribute("aria-describedby")?.split(" ") ?? [];
  const name = givenName(input);
  /** @param {AnyElement} each */
  const isAside = (each) =>
    hints.includes(each.id) ||
    each.matches("label, button, [role=button], [role=listbox], [aria-hidden=true], kbd") ||
    (!each.firstElementChild && squeeze(each.textContent) === name);
  return textOf(box, LONGEST_VALUE, isAside);
}

function valueIn(/** @type {AnyElement} */ element, role = "") {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((each) => each.label).join(", ");
  if (element.type === "file") return [...element.files].map((file) => file.name).join(", ");
  if (isNativeField(element)) return BUTTON_TYPES.test(element.type) ? null : element.value;
  if (element.isContentEditable || isEditingHost(element)) return editorText(element);
  const kept = role === "combobox" && element.querySelector("select");
  if (kept) return valueIn(kept);
  const spoken =
    element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undeclaredSlider(element)?.value;
  return (
    spoken ??
    (role === "combobox" || role === "textbox"
      ? textOf(element, LONGEST_VALUE, (each) => each.role === "listbox" || each.matches("button, [aria-hidden=true]"))
      : null)
  );
}

const isDisabled = (element) =>
  holderOf(element).matches(":disabled") ||
  Boolean(closest(element, (each) => each.getAttribute("aria-disabled") === "true"));

/** jQuery UI's slider declares nothing, and keeps its numbers in its own data. */
function undeclaredSlider(/** @type {AnyElement} */ handle) {
  if (!handle.matches(".ui-slider-handle:not([aria-valuenow])")) return null;
  try {
    const { min, max, value, values } = window.jQuery.data(handle.parentNode, "uiSlider").options;
    const at = window.jQuery.data(handle, "uiSliderHandleIndex");
    return { min, max, value: String(values?.[at] ?? value) };
  } catch {
    return null; // The page keeps its jQuery to itself.
  }
}

function flagsOf(/** @type {AnyElement} */ element, role = "") {
  const aria = (name) => element.getAttribute(`aria-${name}`);
  const isNative = element.matches("input:is([type=checkbox], [type=radio])");
  const mayBeSwitch = /^(clickable|button|switch|checkbox|radio)$/.test(role) && !aria("pressed");
  const drawn = () => (mayBeSwitch ? String(drawnSwitchState(element)) : null);
  const checked = isNative
    ? element.indeterminate
      ? "mixed"
      : String(isTicked(element))
    : (aria("checked") ?? drawn());
  const expanded =
    element.localName === "summary" ? String(/** @type {AnyElement} */ (element.parentNode).open) : aria("expanded");
  const isTyped = element instanceof HTMLInputElement && element.type !== "range";
  const flags = [
    isTyped && (PICKED_TYPES.test(element.type) || /^(file|password)$/.test(element.type)) && element.type,
    { true: "checked", false: "unchecked", mixed: "partly checked" }[checked],
    { true: "expanded", false: "collapsed" }[expanded],
    aria("selected") === "true" && "selected",
    aria("pressed") === "true" && "pressed",
    /^(ascending|descending)$/.test(aria("sort")) && `sorted ${aria("sort")}`,
    aria("current") && aria("current") !== "false" && "current",
    (element.multiple === true || aria("multiselectable") === "true") && "multiple",
    (element.required === true || aria("required") === "true") && "required",
    (element.readOnly === true || aria("readonly") === "true") && "readonly",
    isDisabled(element) && "disabled",
  ];
  const slider = role === "slider" ? element : undeclaredSlider(element);
  if (slider) {
    const [low, high] = [slider.min || aria("valuemin") || 0, slider.max || aria("valuemax") || 100].map(Number);
    flags.push(`from ${low} to ${high}`, styleOf(element).direction === "rtl" && "(right to left)");
  }
  if (role === "scrollable" || role === "listbox" || GUESSED_ROLES.has(role)) {
    const room = scrollRoom(element, styleOf(element)) ?? {};
    const sides = Object.keys(room).filter((side) => room[side] > 1);
    const inPanes = (side) => {
      const isAcross = side === "left" || side === "right";
      const count = room[side] / ((isAcross ? element.clientWidth : element.clientHeight) || 1);
      return `${Math.max(count, 0.1).toFixed(1)} panes ${isAcross ? "to the " : ""}${side}`;
    };
    if (sides.length) flags.push(`(${sides.map(inPanes).join(", ")})`);
  }
  return flags.filter(Boolean);
}

const UNREAD_CLASS = /(^|\s|--|__|\b(is|status|state)[-_])(unread|unseen)($|\s)/i;
const isUnread = (/** @type {AnyElement} */ row) =>
  UNREAD_CLASS.test(row.getAttribute("class") ?? "") ||
  /^(true|1|)$/.test(row.getAttribute("data-unread")) ||
  row.getAttribute("data-read") === "false";

/** What only their looks say about rows: that they are unread, or are bold where their neighbours are not. */
function rowMarks(/** @type {Entries} */ entries) {
  const lengths = /** @type {Map<AnyElement, { all: number, bold: number }>} */ (new Map());
  for (const { kind, listRow, element, text, heading } of entries) {
    if (kind !== "text" || !listRow) continue;
    if (!lengths.has(listRow)) lengths.set(listRow, { all: 0, bold: 0 });
    lengths.get(listRow).all += text.length;
    if (!heading && Number(styleOf(element).fontWeight) >= 600 && !element.closest("th"))
      lengths.get(listRow).bold += text.length;
  }
  const marks = /** @type {Map<AnyElement, string>} */ (new Map());
  const listsWithPlainRows = new Set();
  for (const [row, { bold }] of lengths) if (!bold && !row.querySelector("th")) listsWithPlainRows.add(row.parentNode);
  for (const [row, { all, bold }] of lengths) {
    if (isUnread(row)) marks.set(row, "unread");
    else if (bold > all * 0.3 && listsWithPlainRows.has(row.parentNode) && !areaAround(row)) marks.set(row, "bold");
  }
  return marks;
}

const areaAround = (/** @type {AnyElement} */ row) => row.closest("nav, [role=navigation], [role=tablist]");

const editedFields = new WeakSet();
const faultedFields = new WeakSet();
for (const kind of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
  intercept(kind.prototype, "reportValidity", (proceed, args, checked) => {
    for (const field of /** @type {Iterable<AnyElement>} */ (kind === HTMLFormElement ? checked : [checked])) {
      if (field.validity?.valid === false) faultedFields.add(field);
      else faultedFields.delete(field);
    }
    return proceed(...args);
  });
}

function errorOf(/** @type {AnyElement} */ element) {
  if (element.getAttribute("aria-invalid") === "true") {
    return (
      squeeze(textOfIds(element, "aria-errormessage") || textOfIds(element, "aria-describedby")) ||
      element.validationMessage ||
      "invalid"
    );
  }
  if (!element.willValidate || element.validity.valid) return "";
  // The browser finds fault with a fresh form too, but says so only after an edit or a blocked submit.
  const wasEdited = editedFields.has(element) && !element.validity.valueMissing;
  const wasBlocked = element.matches(":user-invalid") && !element.form?.noValidate;
  return wasEdited || wasBlocked || faultedFields.has(element) ? element.validationMessage : "";
}

/** The host that a link leads to, when it is not this site's. */
function otherSiteOf(/** @type {AnyElement} */ link) {
  const siteOf = (address) => URL.parse?.(address, document.baseURI)?.host.replace(/^www\./, "");
  const there = siteOf(link.getAttribute("href") ?? "");
  return there && there !== siteOf(origin) ? there : "";
}

/** What tells a nameless icon from its neighbours. */
function hintOf(/** @type {AnyElement} */ element, role) {
  if (role === "link") return shorten(element.getAttribute("href") ?? "", 60);
  const picture = element.matches("img") ? element : element.querySelector(":scope > img");
  const file = picture?.src.startsWith("http") && picture.src.split("?")[0].split("/").pop();
  const classes = element.getAttribute("class") || element.firstElementChild?.getAttribute("class");
  const shape = element instanceof SVGElement && `${element.localName} ${element.getAttribute("fill") ?? ""}`;
  const lasting = classes?.replace(/\S*(focus|hover)\S*/gi, "");
  return shorten(squeeze(file || element.getAttribute("id") || shape || lasting), 30);
}

function describe(/** @type {AnyElement} */ element, role) {
  const holder = holderOf(element);
  const name = nameOf(element, role);
  const secret = isSecret(holder);
  const value = (!holder.value && choiceShownIn(element, holder)) || valueIn(holder, role);
  /** @type {Control} */
  const control = { role, name, secret, flags: flagsOf(holder, role), filled: Boolean(value) };
  // A list's input is read-only so that it takes no typing. The list still takes a choice.
  if (role === "combobox" && holder !== element && holder.ariaReadOnly !== "true")
    control.flags = control.flags.filter((flag) => flag !== "readonly");
  if (purposeOf(holder)) control.purpose = purposeOf(holder);
  if (value !== null && !secret) control.value = shorten(value, LONGEST_VALUE);
  if (control.value && value.length > LONGEST_VALUE) control.is_cut = isNativeField(holder) || isEditingHost(holder);
  if (!name && element.ownerSVGElement) control.needs_place = true;
  // The browser's own messages quote the value.
  control.error =
    errorOf(holder) && (secret && !holder.hasAttribute("aria-invalid") ? "invalid" : shorten(errorOf(holder), 150));
  const options = holder instanceof HTMLSelectElement ? holder.options : holder.list?.options;
  if (options) {
    control.options = [...options]
      .slice(0, OPTIONS_SHOWN)
      .map((each) => shorten(squeeze(each.label || each.value), 40));
    control.more_options = options.length - control.options.length;
  }
  const placeholder = squeeze(holder.getAttribute("placeholder"));
  if (role === "gridcell") control.hint = columnOf(element);
  else if (!name) control.hint = hintOf(element, role);
  else if (role === "link") control.hint = otherSiteOf(element);
  else if (!value && placeholder !== name) control.hint = shorten(placeholder, 60);
  return control;
}

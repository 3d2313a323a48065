// Controls that write straight into an object, such as a team, each with a place for its mistake.
import { element, hint } from "../lib/dom.js";

const numbers = new WeakMap();
let made = 0;

/** The same each time the form is drawn, so that the keyboard keeps its place. */
export function idOf(holder, field) {
  if (!numbers.has(holder)) numbers.set(holder, ++made);
  return `editor-${numbers.get(holder)}-${field}`;
}

export const mistakeAt = (id) => element("p", { id: `${id}-mistake`, className: "mistake" });

function labelled(holder, field, label, about, control) {
  const id = (control.id = idOf(holder, field));
  const help = about && element("p", { id: `${id}-hint`, className: "hint" }, about);
  control.setAttribute("aria-describedby", `${id}-mistake ${id}-hint`);
  return element("div", { className: "field" }, element("label", { htmlFor: id }, label), control, mistakeAt(id), help);
}

export function text(holder, field, label, /** @type {TextOptions} */ { about, rows, list, ...more } = {}) {
  const control = element(rows ? "textarea" : "input", { value: holder[field] ?? "", autocomplete: "off", ...more });
  if (control instanceof HTMLTextAreaElement) control.rows = rows;
  if (list) control.setAttribute("list", list);
  control.oninput = () => {
    holder[field] = control.value;
  };
  return labelled(holder, field, label, about, control);
}

// Not type="number", which would pass off a typing mistake as an empty field.
export const count = (holder, field, label, about) => text(holder, field, label, { about, inputMode: "numeric" });

export function choice(holder, field, label, options, about, then) {
  const control = element("select", {}, ...Object.entries(options).map(([value, words]) => new Option(words, value)));
  control.value = holder[field];
  control.oninput = () => {
    holder[field] = control.value;
    then?.();
  };
  return labelled(holder, field, label, about, control);
}

export function tick(label, checked, set, about) {
  const box = element("input", { type: "checkbox", checked, oninput: () => set(box.checked) });
  return element("label", { className: "tick" }, box, element("span", {}, label, about && element("small", {}, about)));
}

export const flag = (holder, field, label, about) => tick(label, holder[field], (on) => (holder[field] = on), about);

/** Each option is [value, label, about]. */
export function ticks(holder, field, legend, about, options) {
  const id = idOf(holder, field);
  const set = (value) => (on) =>
    (holder[field] = [...holder[field].filter((v) => v !== value), ...(on ? [value] : [])]);
  const boxes = options.map(([value, label, more]) => tick(label, holder[field].includes(value), set(value), more));
  const title = element("legend", {}, legend);
  return element("fieldset", { id, tabIndex: -1, className: "field" }, title, hint(about), ...boxes, mistakeAt(id));
}

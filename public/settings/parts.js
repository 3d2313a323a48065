// What the pages of Settings are built from.
import { button, buttonRow, element, hint } from "../lib/dom.js";
import { NO_ANSWER, request } from "../lib/requests.js";

export const paragraph = (...parts) => element("p", {}, ...parts);

export const heading = (words) => element("h3", {}, words);

export const mark = (words) => element("span", { className: "mark" }, words);

export const when = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const day = (moment) => new Date(moment).toLocaleDateString([], { dateStyle: "long" });

export const link = (words, href) => element("a", { href, target: "_blank", rel: "noreferrer" }, words);

/** Says why something cannot be changed here, or what to do first. */
export const note = (...parts) => element("div", { className: "notes" }, paragraph(...parts));

export const problemNote = (words) => words && element("p", { className: "mistake" }, words);

/** A page's content. */
export const page = (...parts) => [element("div", { className: "page" }, ...parts)];

export const rows = (items) => element("ul", { className: "teams" }, ...items);

export const named = (words) => element("strong", { dir: "auto" }, words);

/** `about` is a line of text, or several. */
export function row(title, about, ...buttons) {
  const lines = [about].flat().map((each) => (typeof each === "string" ? hint(each) : each));
  return element("li", {}, element("div", {}, paragraph(...title), ...lines), buttonRow(...buttons));
}

export const section = (title, about, items) => [
  heading(title),
  hint(about),
  items.length ? rows(items) : paragraph("None."),
];

export const folded = (summary, ...parts) =>
  element("details", {}, element("summary", {}, summary), element("div", { className: "form" }, ...parts));

/**
 * `subject` tells a screen reader which row's button it is.
 * @param {PagedDialog} dialog
 */
export function action(dialog, words, act, { subject = "", className = "", ariaLabel = "" } = {}) {
  const label = ariaLabel || (subject && `${words}: ${subject}`);
  // The second half of a double click would land on whatever has taken this button's place.
  const press = ({ detail }) => detail < 2 && dialog.attempt(act);
  return button(words, press, { className, ...(label && { ariaLabel: label }) });
}

/**
 * Draws a page. If it is the one that is open, the reader keeps their place in it.
 * @param {PagedDialog} dialog
 */
export function draw(dialog, title, parts, buttons = [], news = "") {
  const body = dialog.root.querySelector(".scroll");
  const place = dialog.root.querySelector("h2").textContent === title ? body.scrollTop : 0;
  dialog.show(title, page(...parts), buttons);
  body.scrollTop = place;
  dialog.say(news);
}

/**
 * Fields that Enter sends. The button that is returned may stand outside them.
 * @param {PagedDialog} dialog
 */
export function form(dialog, fields, words, send, className = "primary") {
  const root = element("form", { className: "form", id: "footwork-settings-form" }, ...fields);
  root.onsubmit = (event) => {
    event.preventDefault();
    dialog.attempt(send);
  };
  const submit = element("button", { className }, words);
  submit.setAttribute("form", root.id);
  return { root, submit };
}

/**
 * A page that asks for one thing, and then goes on or back.
 * @param {PagedDialog} dialog
 */
export function showForm(dialog, { title, fields, words, send, back, isDangerous = false }) {
  const { root, submit } = form(dialog, fields, words, send, isDangerous ? "danger" : "primary");
  dialog.show(title, page(root), [action(dialog, "Cancel", back), submit]);
  /** @type {HTMLElement} */ (root.querySelector("input:not([type=checkbox]), select"))?.focus();
}

/**
 * For a secret of another service. It is no password field, or the browser would offer to save it as Footwork's own.
 * @type {TextOptions}
 */
export const MASKED = { className: "masked", spellcheck: false, autocapitalize: "none" };

/**
 * @param {PagedDialog} dialog
 * @param {HTMLElement} field Holds the text that is to be copied.
 */
export function copyButton(dialog, words, field, className = "") {
  function copy() {
    const box = /** @type {HTMLInputElement} */ (field.querySelector("input, textarea"));
    box.focus();
    box.select();
    // The newer way needs HTTPS and a permission, which a Footwork on an office network may lack.
    dialog.say(document.execCommand("copy") ? "Copied." : "It is selected; copy it with your keyboard or menu.");
  }
  return action(dialog, words, copy, { className });
}

/** Saves what the server answers as a file. Returns its size, and the answer's headers. */
export async function download(path, values, name) {
  const response = await request(path, { method: "POST", body: JSON.stringify(values) });
  if (!response?.ok) throw new Error((await response?.json().catch(() => null))?.error ?? NO_ANSWER);
  const file = await response.blob().catch(() => null);
  if (!file) throw new Error("The download broke off, or is too large for this browser. Nothing was saved.");
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return { bytes: file.size, headers: response.headers };
}

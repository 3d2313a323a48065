// What the admin's pages are built from.
import { button, buttonRow, element, hint } from "../../lib/dom.js";
import { NO_ANSWER, post, request } from "../../lib/requests.js";

export const ask = (path, values) => post(`/footwork/admin/${path}`, values);

export const paragraph = (...parts) => element("p", {}, ...parts);

export const heading = (words) => element("h3", {}, words);

export const mark = (words) => element("span", { className: "mark" }, words);

export const when = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** A page's content. */
export const page = (...parts) => [element("div", { className: "admin" }, ...parts)];

export const rows = (items) => element("ul", { className: "teams" }, ...items);

export const row = (title, about, ...buttons) =>
  element("li", {}, element("div", {}, paragraph(...title), hint(about)), buttonRow(...buttons));

/**
 * `subject` tells a screen reader which row's button it is.
 * @param {PagedDialog} dialog
 */
export const action = (dialog, words, act, { subject = "", className = "" } = {}) =>
  button(words, () => dialog.attempt(act), { className, ...(subject && { ariaLabel: `${words}: ${subject}` }) });

/**
 * Fields that Enter sends. The button that is returned may stand outside them.
 * @param {PagedDialog} dialog
 */
export function form(dialog, fields, words, send, className = "primary") {
  const root = element("form", { className: "form", id: "footwork-admin-form" }, ...fields);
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

/** @param {PagedDialog} dialog */
export const csvButton = (dialog, path, file, values = () => ({})) =>
  action(dialog, "Download CSV", async () => {
    dialog.say("Making the file…");
    const response = await request(`/footwork/admin/${path}/csv`, { method: "POST", body: JSON.stringify(values()) });
    if (!response?.ok) throw new Error((await response?.json().catch(() => null))?.error ?? NO_ANSWER);
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    dialog.say(`Look for ${file} in your downloads. It opens in a spreadsheet.`);
  });

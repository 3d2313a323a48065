// The page on which a team or a routine is shared: who gets it, and all that they get, in plain words.
import { addStyleSheet, bullets, element, hint } from "../lib/dom.js";
import { tick } from "./fields.js";

const styled = addStyleSheet(new URL("publishing.css", import.meta.url));
const WHAT_IT_MEANS =
  "They can run and copy what you see below, and cannot change it. " +
  "Your later changes stay yours until you share it again. Read it through for anything private.";

/** @typedef {{ heading: string, facts: [string, string][], code: [string, string][] }} Part */

/** @param {Part} part */
function section({ heading, facts, code }) {
  const rows = facts.flatMap(([label, value]) => [element("dt", {}, label), element("dd", { dir: "auto" }, value)]);
  const folded = code.map(([label, text]) =>
    element("details", {}, element("summary", {}, label), element("pre", {}, text)),
  );
  const title = element("h4", { dir: "auto" }, heading);
  return element("section", { className: "snapshot" }, title, rows.length && element("dl", {}, ...rows), ...folded);
}

/** @param {{ parts: Part[], notes: string[], people: { id: string, name: string }[], chosen: string[] }} shown */
export async function previewPage({ parts, notes, people, chosen }) {
  await styled;
  const ticked = new Set(chosen);
  const boxes = people.map(({ id, name }) =>
    tick(name, ticked.has(id), (on) => (on ? ticked.add(id) : ticked.delete(id))),
  );
  const nobody = !boxes.length && hint("Nobody else has an account yet.");
  const some = element("div", { className: "people", hidden: !chosen }, ...boxes, nobody);
  const option = (words, isAll) => {
    const oninput = () => (some.hidden = isAll);
    const radio = element("input", { type: "radio", name: "audience", checked: isAll === !chosen, oninput });
    return element("label", { className: "tick" }, radio, element("span", {}, words));
  };
  const who = element(
    "fieldset",
    { className: "field audience" },
    element("legend", {}, "Who gets it"),
    option("Everybody with an account, now or later", true),
    option("Only the people I choose", false),
    some,
  );
  const names = () => people.filter(({ id }) => ticked.has(id)).map(({ name }) => name);
  return {
    content: [
      who,
      element("h3", {}, "What they get"),
      hint(WHAT_IT_MEANS),
      notes.length && element("div", { className: "notes snapshot" }, bullets(notes)),
      ...parts.map(section),
    ],
    chosen: () => (some.hidden ? null : [...ticked]),
    whom: () => (some.hidden ? "everybody" : new Intl.ListFormat("en-GB").format(names())),
  };
}

// The Limits page: when a chore pauses, and what the person has spent this month.
import { text } from "../dialogs/fields.js";
import { element, hint } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import { form, heading, named, note, page, paragraph, problemNote, row, rows } from "./parts.js";

const LIMITS = {
  max_dollars: ["Dollars", "What the AI may cost. Summing up can go a little over."],
  max_minutes: ["Minutes", "Time spent waiting for you does not count."],
  max_steps: ["Steps", "A step is one action, such as a click."],
  max_turns: ["Turns", "A turn is one team member's go at the work."],
};
const dollars = (amount) => amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
const fixedBy = (variable) => `Set where Footwork was started, by ${variable}, so it cannot be changed here.`;

/** @param {PagedDialog} dialog */
export async function show(dialog, path = "", values = {}, news = "") {
  const [{ limits, mayChange, problem }, spend] = await Promise.all([
    post(`/footwork/limits${path}`, values),
    post("/footwork/own-spend"),
  ]);
  const open = Object.keys(LIMITS).filter((name) => mayChange && !limits[name].variable);
  const typed = Object.fromEntries(open.map((name) => [name, String(limits[name].value)]));

  const fields = open.map((name) => {
    const [label, about] = LIMITS[name];
    const { usual } = limits[name];
    return text(typed, name, label, { about: `${about} Usually ${usual}.`, placeholder: usual, inputMode: "decimal" });
  });
  const shown = Object.entries(LIMITS)
    .filter(([name]) => !open.includes(name))
    .map(([name, [label, about]]) => {
      const { value, variable } = limits[name];
      return row([named(`${label}: ${value}`)], [about, variable && fixedBy(variable)]);
    });
  // Only these are sent, so that the others stay the usual ones, or as another admin has just set them.
  const changed = () => Object.entries(typed).filter(([name, value]) => value !== String(limits[name].value));
  const save = () =>
    show(dialog, "/save", { limits: Object.fromEntries(changed()) }, "Saved. The new limits hold from now on.");
  const { root, submit } = form(dialog, [element("div", { className: "two" }, ...fields)], "Save", save);
  const content = page(
    heading("For each chore"),
    paragraph("A chore pauses when it reaches one of these. Press Continue in its chat to let it use as much again."),
    problemNote(problem),
    open.length && root,
    shown.length && rows(shown),
    !mayChange && note("These hold for everybody, and only an admin can change them."),
    ...spendParts(spend, mayChange),
  );
  dialog.show("Limits", content, [open.length && submit], () => changed().length > 0);
  dialog.say(news);
}

function spendParts({ dollars: spent, budget }, isAdmin) {
  const outOf = budget === null ? ", and have no monthly budget." : ` of your budget of ${dollars(budget)}.`;
  const who = isAdmin ? "Budgets are set in Settings, under Budgets and spend." : "Only an admin can set a budget.";
  return [
    heading("This month"),
    paragraph("You have spent ", named(dollars(spent)), outOf),
    hint(budget === null ? who : `At your budget, chores pause until the 1st. ${who}`),
  ];
}

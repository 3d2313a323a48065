// The list of approvals, newest first, a page at a time.
import { choice, text } from "../../dialogs/fields.js";
import { buttonRow, element, hint, present } from "../../lib/dom.js";
import { action, ask, csvButton, form, page, paragraph, rows, when } from "./parts.js";

const EVERYBODY = "*";
const HOW = {
  card: "pressed Approve",
  harmless: "said that it changes nothing",
  site: "had allowed this site for the task",
  standing: "had approved it for many rows or runs",
  "option --yes": "had approved everything beforehand, in a command",
  program: "let a program approve it",
};

/** @param {PagedDialog} dialog */
export async function show(dialog) {
  const first = await ask("approvals");
  const typed = { user: EVERYBODY, site: "", from: "", to: "" };
  const results = element("div", { className: "admin", tabIndex: -1 });
  let search = {};

  /** `trail` has the last entry of each earlier page. */
  function draw({ entries, hasOlder }, trail) {
    const turn = (words, to) =>
      action(dialog, words, async () => {
        await load(to);
        results.focus();
        results.scrollIntoView();
      });
    const none = Object.values(search).some((each) => each !== undefined)
      ? "No approval matches."
      : "Nothing has been approved yet.";
    results.replaceChildren(
      ...present([
        entries.length ? rows(entries.map((each) => entry(each, first.hasAccounts))) : paragraph(none),
        buttonRow(
          trail.length > 0 && turn("Newer", trail.slice(0, -1)),
          hasOlder && turn("Older", [...trail, entries.at(-1).id]),
        ),
      ]),
    );
    dialog.say(
      entries.length ? `Page ${trail.length + 1}${hasOlder ? "" : ` of ${trail.length + 1}`}, newest first.` : none,
    );
  }
  const load = async (trail) => draw(await ask("approvals", { ...search, older_than: trail.at(-1) }), trail);
  const applyFilter = () => {
    search = searchFor(typed);
    return load([]);
  };

  const people = { [EVERYBODY]: "Everybody", ...Object.fromEntries(first.people.map((each) => [each.id, each.name])) };
  const day = /** @type {TextOptions} */ ({ type: "date", min: "2000-01-01", max: "2999-12-31" });
  const fields = [
    first.hasAccounts && choice(typed, "user", "Person", people, "", () => root.requestSubmit()),
    text(typed, "site", "Site"),
    text(typed, "from", "From", day),
    text(typed, "to", "To", day),
  ];
  const { root, submit } = form(dialog, fields, "Filter", applyFilter, "");
  root.classList.add("filters");
  root.append(submit);
  const about = hint(
    "An entry shows what was allowed, and not that it arrived. The download has every entry that matches.",
  );
  const download = csvButton(dialog, "approvals", "approvals.csv", () => searchFor(typed));
  dialog.show("Approvals", page(root, about, results), [download]);
  draw(first, []);
}

function searchFor({ user, site, from, to }) {
  if (from && to && from > to) throw new Error("The From day comes after the To day.");
  const midnight = (day, daysLater) => {
    const moment = new Date(`${day}T00:00`);
    moment.setDate(moment.getDate() + daysLater);
    return moment.toISOString();
  };
  return {
    user: user === EVERYBODY ? undefined : user,
    site: site.trim() || undefined,
    since: from ? midnight(from, 0) : undefined,
    before: to ? midnight(to, 1) : undefined,
  };
}

function entry({ at, name, how, where, what, values }, hasAccounts) {
  const pairs = values.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
  return element(
    "li",
    {},
    element(
      "div",
      {},
      paragraph(element("strong", {}, what || (where ? "" : "Erased with the account")), what && where && " · ", where),
      hint(`${when(at)} · ${hasAccounts ? name : "You"} ${HOW[how] ?? how}`),
      values.length > 0 && element("details", {}, element("summary", {}, "Values"), element("dl", {}, ...pairs)),
    ),
  );
}

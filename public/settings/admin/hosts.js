// The Private hosts page: the sites on the own network that those who are no admin may open.
import { text } from "../../dialogs/fields.js";
import { buttonRow, hint } from "../../lib/dom.js";
import { action, ask, form, heading, page, paragraph, row, rows } from "./parts.js";

/** @param {PagedDialog} dialog */
export async function show(dialog, change = {}, news = "") {
  const { hosts, hasAccounts } = await ask("hosts", change);
  const typed = { allow: "" };
  const about =
    "Such as wiki.corp, or 10.0.0.5:8080 with its port, or 10.1.0.0/16 for a range. You can paste a page's address.";
  const field = text(typed, "allow", "Host to allow", { about, required: true, autocapitalize: "none" });
  const { root, submit } = form(dialog, [field], "Allow", () => {
    const allow = hostOf(typed.allow.trim());
    return show(dialog, { allow }, `Allowed ${allow}.`);
  });
  const entry = (remove) => {
    const takeOff = () => show(dialog, { remove }, `Removed ${remove}. A page that is open there may stay connected.`);
    return row([remove], "", action(dialog, "Remove", takeOff, { subject: remove, className: "danger" }));
  };
  const content = page(
    paragraph(
      "A private host is a site on this computer or inside your own network, such as an intranet. " +
        "Admins can open any. Everybody else can open only those that you allow here.",
    ),
    !hasAccounts && hint("You have no colleagues here yet, so this list matters only once you turn on accounts."),
    heading("Allowed for everybody"),
    hosts.length ? rows(hosts.map(entry)) : hint("None yet."),
    root,
    buttonRow(submit),
  );
  dialog.show("Private hosts", content, []);
  dialog.say(news);
}

const hostOf = (typed) => (/^https?:\/\/\S+$/i.test(typed) && URL.canParse(typed) ? new URL(typed).host : typed);

// The Accounts page: who can sign in, the links that are open, and who was removed.
import { choice, flag, text } from "../../dialogs/fields.js";
import { bullets, element, hint } from "../../lib/dom.js";
import { post } from "../../lib/requests.js";
import { action, ask, heading, mark, page, paragraph, row, rows, showForm, when } from "./parts.js";
import { reachNote, showLink } from "./reach.js";
import { showTurnOn } from "./turn-on.js";

const ADMIN_RIGHTS = "An admin manages accounts, budgets and the model, and sees everybody's spend and approvals.";

/** @param {PagedDialog} dialog */
export const show = (dialog) => new AccountsPage(dialog).list();

class AccountsPage {
  /** @param {PagedDialog} dialog */
  constructor(dialog) {
    this.dialog = dialog;
    this.ways = { address: "", thisComputerOnly: true, isGuess: false, providers: {} };
    this.adminCount = 0;
    this.invited = [];
    this.hasRemoved = false;
  }

  async list(news = "") {
    const [{ accounts, links, removed }, ways] = await Promise.all([ask("accounts"), post("/account/ways-in")]);
    if (!accounts.length) return showTurnOn(this.dialog, ways);
    this.ways = ways;
    this.adminCount = accounts.filter((each) => each.isAdmin).length;
    this.invited = links.filter((each) => each.isNew).map((each) => each.name);
    this.hasRemoved = removed.length > 0;
    const section = (title, items) => (items.length ? [heading(title), rows(items)] : []);
    const content = page(
      ...section(
        "People",
        accounts.map((each) => this.personRow(each)),
      ),
      this.adminCount === 1 &&
        accounts.length > 1 &&
        hint("Make a second admin, so that somebody can reset your password if you forget it."),
      ...section(
        "Links that have not been used",
        links.map((each) => this.linkRow(each)),
      ),
      ...section(
        "Removed",
        removed.map((each) => this.removedRow(each)),
      ),
      heading("How colleagues reach Footwork"),
      reachNote(ways),
    );
    const invite = action(this.dialog, "Invite someone", () => this.invite(), { className: "primary" });
    this.dialog.show("Accounts", content, [invite]);
    this.dialog.say(news);
  }

  buttonFor(person, words, act, className = "") {
    return action(this.dialog, words, act, { subject: person.name, className });
  }

  personRow(person) {
    const canStepDown = !person.isAdmin || this.adminCount > 1;
    return row(
      [element("strong", {}, person.name), person.isAdmin && mark("Admin"), person.isYou && mark("You")],
      this.wayIn(person) + (canStepDown ? "" : " The only admin cannot be removed."),
      this.buttonFor(person, person.identity ? "Change sign-in" : "Reset password", () => this.reset(person)),
      canStepDown &&
        this.buttonFor(person, person.isAdmin ? "End admin rights" : "Make admin", () => this.role(person)),
      canStepDown && this.buttonFor(person, "Remove", () => this.remove(person), "danger"),
    );
  }

  wayIn({ identity, canSignIn }) {
    if (!identity) return canSignIn ? "Signs in with a password." : "Has no password yet, and needs a link.";
    const [provider, ...name] = identity.split(":");
    return `Signs in with ${this.ways.providers[provider] ?? provider} as ${name.join(":")}.`;
  }

  linkRow(link) {
    const withdraw = async () => {
      await ask("accounts/withdraw", { name: link.name });
      await this.list(`The link for ${link.name} no longer works.`);
    };
    const anew = async () => this.finish(await ask("accounts/invite", { name: link.name, admin: link.isAdmin }));
    return row(
      [element("strong", {}, link.name), link.isAdmin && mark("Admin")],
      `${link.isNew ? "Invitation" : "For a new password"}, until ${when(link.endsAt)}.`,
      link.isNew && this.buttonFor(link, "New link", anew),
      this.buttonFor(link, "Withdraw", withdraw, "danger"),
    );
  }

  removedRow(person) {
    return row(
      [element("strong", {}, person.name)],
      "Cannot sign in. Their data is kept.",
      this.buttonFor(person, "Bring back", () => this.restore(person)),
      this.buttonFor(person, "Erase", () => this.erase(person), "danger"),
    );
  }

  form(title, fields, words, send, isDangerous = false) {
    showForm(this.dialog, { title, fields, words, send, isDangerous, back: () => this.list() });
  }

  finish({ link }, news = "") {
    return link ? showLink(this.dialog, link, this.ways, () => this.list()) : this.list(news);
  }

  /** There is a choice only if a provider such as Google is set up. */
  wayInFields(values, ...aboutLinks) {
    if (!Object.keys(this.ways.providers).length) return aboutLinks;
    const knownAs = text(values, "known_as", "Their address or name there", { about: "If it is not their name here." });
    const options = { "": "A password, which they choose by a link", ...this.ways.providers };
    const follow = () => {
      knownAs.hidden = !values.provider;
      for (const each of aboutLinks) each.hidden = !knownAs.hidden;
    };
    follow();
    return [choice(values, "provider", "They sign in with", options, "", follow), knownAs, ...aboutLinks];
  }

  nameField(values, about) {
    return text(values, "name", "Name", { about, required: true, autocapitalize: "none" });
  }

  invite() {
    const values = { name: "", admin: false, provider: "" };
    const fields = [
      this.nameField(values, "What they will sign in as: one word, or their email address. No email is sent."),
      ...this.wayInFields(values),
      flag(values, "admin", "Make them an admin", ADMIN_RIGHTS),
      this.hasRemoved && hint("This makes a new, empty account. For somebody who was removed, press Bring back."),
    ];
    this.form("Invite someone", fields, "Invite", async () => {
      const earlier = this.invited.find((name) => name.toLowerCase() === values.name.trim().toLowerCase());
      // A second link would end the first, which may have been sent already.
      if (earlier && !values.provider)
        throw new Error(`${earlier} is invited already. To replace that link, press New link in the list.`);
      await this.finish(
        await ask("accounts/invite", values),
        `${values.name} can now sign in at ${this.ways.address}.`,
      );
    });
  }

  reset(person) {
    const values = { id: person.id, provider: "", lock_out: false };
    const byLink = element(
      "div",
      { className: "page" },
      paragraph(
        `You get a link at which ${person.name} chooses a new password. ` +
          "Until it is used, they can sign in as before. Using it signs them out everywhere else, and ends their tokens.",
      ),
      !person.isYou &&
        flag(values, "lock_out", "Lock the account until the link is used", "If somebody else may have got in."),
    );
    const fields = person.isYou ? [byLink] : this.wayInFields(values, byLink);
    this.form(`New sign-in for ${person.name}`, fields, "Reset", async () =>
      this.finish(await ask("accounts/reset", values), `${person.name} is signed out, and has a new way to sign in.`),
    );
  }

  role({ id, name, isAdmin, isYou }) {
    const loses = `${isYou ? "You" : "They"} keep all chats, but lose the admin's pages. Unused links made by ${name} end.`;
    const gains = `${ADMIN_RIGHTS} They can reset anybody's password, yours too, and run programs on this computer.`;
    const [title, words] = isAdmin
      ? [`End the admin rights of ${name}?`, "End admin rights"]
      : [`Make ${name} an admin?`, "Make admin"];
    this.form(title, [paragraph(isAdmin ? loses : gains)], words, async () => {
      await ask("accounts/role", { id, admin: !isAdmin });
      await (isYou ? this.dialog.home() : this.list(`${name} is ${isAdmin ? "no longer" : "now"} an admin.`));
    });
  }

  remove({ id, name, isYou }) {
    const effects = bullets([
      "They are signed out, their runs are stopped, and their schedules are paused.",
      "Their chats, logins and routines are kept, and pass to nobody.",
      "Colleagues lose what this person shared with them, but keep their own copies.",
      "An admin can bring the account back, or erase it.",
    ]);
    const send = async () => {
      await ask("accounts/remove", { id });
      await (isYou ? location.assign("/") : this.list(`Removed ${name}.`));
    };
    const own = isYou && paragraph(element("strong", {}, "This is your own account."));
    this.form(`Remove ${name}?`, [own, effects], "Remove", send, true);
  }

  restore({ id, name }) {
    const values = { id, name, provider: "" };
    const fields = [
      paragraph(
        "They get their data back, and need a new way to sign in. They are no admin, and their schedules stay paused.",
      ),
      this.nameField(values, "Change it if somebody else has this name now."),
      ...this.wayInFields(values),
    ];
    this.form(`Bring back ${name}?`, fields, "Bring back", async () =>
      this.finish(await ask("accounts/restore", values), `${values.name} is back.`),
    );
  }

  erase({ id, name }) {
    const fields = [
      paragraph(element("strong", {}, "This cannot be undone.")),
      bullets([
        "Their chats, files, logins, memories, teams, routines and schedules are deleted.",
        "What stays is their name, what they spent, and when they approved something, but not what or where.",
        "Backups that were made earlier still hold their data.",
      ]),
      hint("Everybody else has to wait while it is erased, so pick a quiet time."),
    ];
    const send = async () => {
      this.dialog.say("Erasing…");
      await ask("accounts/erase", { id });
      await this.list(`Erased the data of ${name}.`);
    };
    this.form(`Erase the data of ${name}?`, fields, "Erase for good", send, true);
  }
}

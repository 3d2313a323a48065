// The list of saved logins, of the sites where Footwork stays signed in, and of the certificates that it trusts.
import { text } from "../dialogs/fields.js";
import { hint } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import { shownChat } from "../shell/status-bar.js";
import { action, draw, MASKED, named, problemNote, row, section, showForm } from "./parts.js";

const HOW_TO_ADD = "When a site wants you to sign in, Footwork asks you in the chat and offers to save the login.";

/** @param {PagedDialog} dialog */
export function show(dialog) {
  const ask = async (path, values = {}, news = "") =>
    drawLists(await post(`/footwork/logins${path}`, { chat: shownChat(), ...values }), news);

  const forget = (what, values) =>
    action(dialog, "Forget", () => ask("/forget", values, `Forgot ${what}.`), { ariaLabel: `Forget ${what}` });

  /** @param {Logins["logins"][number]} login */
  function loginRow({ origin, username, hasAuthenticator }) {
    const removeKey = () =>
      ask("/forget", { authenticator_of: origin }, `Removed the authenticator key for ${origin}.`);
    const words = `${hasAuthenticator ? "Remove" : "Add"} authenticator key`;
    const change = hasAuthenticator ? removeKey : () => askForKey(origin);
    return row(
      [named(origin)],
      username,
      action(dialog, words, change, { ariaLabel: `${words} for ${origin}` }),
      forget(`the login for ${origin}`, { login: origin }),
    );
  }

  function askForKey(login) {
    const values = { login, authenticator: "" };
    const about = "The letters and digits beside the site's QR code. Schedules then sign in here without asking.";
    showForm(dialog, {
      title: `Logins: ${login}`,
      fields: [
        text(values, "authenticator", "Authenticator key", { about, required: true, maxLength: 1000, ...MASKED }),
      ],
      words: "Save key",
      send: () => ask("/authenticator", values, `Footwork now makes the codes for ${login}.`),
      back: () => ask(""),
    });
  }

  /** @param {Logins["certificates"][number]} certificate */
  const certificateRow = ({ host, issuer, fingerprint }) =>
    row(
      [named(host)],
      `Issued by “${issuer}”. Fingerprint ${fingerprint}`,
      forget(`the certificate of ${host}`, { certificate: host }),
    );

  /** @param {Logins} answer */
  function drawLists({ logins, sites, certificates, open, problem }, news) {
    if (problem) {
      const erase = () => confirm("Forget all saved logins and sites?") && ask("/forget", { everything: true });
      const choices = [action(dialog, "Try again", () => ask("")), action(dialog, "Forget them all", erase)];
      return draw(dialog, "Logins", [problemNote(problem)], choices);
    }
    const kept = sites.map((site) => row([named(site)], "", forget(`the sign-in on ${site}`, { site })));
    if (open && !sites.includes(open.site)) {
      const stay = () => ask("/stay", { origin: open.origin }, `New chats will stay signed in on ${open.site}.`);
      kept.push(row([named(open.site)], "Open in this chat, and not kept", action(dialog, "Stay signed in", stay)));
    }
    const safe = "Footwork fills each in only on its own site. The AI model is not shown the password.";
    const trusted = certificates.map(certificateRow);
    const parts = [
      ...section("Saved logins", safe, logins.map(loginRow)),
      !logins.length && hint(HOW_TO_ADD),
      ...section(
        "Staying signed in",
        "New chats start signed in here. Forgetting does not sign an open chat out.",
        kept,
      ),
      ...(trusted.length ? section("Trusted certificates", "Each is accepted at its own address only.", trusted) : []),
    ];
    draw(dialog, "Logins", parts, [], news);
  }

  return ask("");
}

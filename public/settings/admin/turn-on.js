// The Accounts page of somebody who has no account yet.
import { becomeFirstAdmin } from "../../dialogs/account.js";
import { text } from "../../dialogs/fields.js";
import { bullets } from "../../lib/dom.js";
import { requestJson } from "../../lib/requests.js";
import { form, heading, page, paragraph } from "./parts.js";
import { reachNote } from "./reach.js";

/** @param {PagedDialog} dialog */
export async function showTurnOn(dialog, ways) {
  const shortest = (await requestJson("/account")).answer?.shortest;
  const typed = { name: "", password: "", again: "" };
  const secret = /** @type {TextOptions} */ ({ type: "password", autocomplete: "new-password", required: true });
  const fields = [
    text(typed, "name", "Your name", {
      about: "One word, or your email address.",
      autocomplete: "username",
      required: true,
    }),
    text(typed, "password", "Password", { ...secret, about: `At least ${shortest} characters.` }),
    text(typed, "again", "Password again", secret),
  ];
  const { root, submit } = form(dialog, fields, "Turn on accounts", () => {
    if (typed.password !== typed.again) throw new Error("The two passwords differ.");
    return becomeFirstAdmin(typed.name, typed.password);
  });
  const content = page(
    paragraph("You use Footwork by yourself. With accounts, each colleague gets their own chats, logins and routines."),
    bullets([
      "You become the admin, keep all your chats, and stay signed in here.",
      "Everybody signs in with a name and a password, and the link that Footwork printed no longer lets anyone in.",
      "Footwork can no longer copy sign-ins from your own browser, and its agents can no longer paste.",
      "This cannot be turned off again.",
    ]),
    heading("Your account"),
    root,
    heading("How colleagues reach Footwork"),
    reachNote(ways),
  );
  dialog.show("Accounts", content, [submit]);
}

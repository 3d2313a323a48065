// Telling an admin how colleagues get to this Footwork, and giving them a link to pass on.
import { bullets, element, hint } from "../../lib/dom.js";
import { action, page, paragraph, when } from "./parts.js";

/** @param {{address: string, thisComputerOnly: boolean, isGuess: boolean}} ways */
export function reachNote({ address, thisComputerOnly, isGuess }) {
  const unencrypted = "Passwords and chats then cross the network unencrypted, so use only a network that you trust.";
  if (!thisComputerOnly) {
    const warning = address.startsWith("https:") ? "" : ` ${unencrypted}`;
    const otherwise = isGuess ? ` If that name is not found, put this computer's network address in its place.` : "";
    return hint(`Colleagues open Footwork at ${address} while it is running.${warning}${otherwise}`);
  }
  return element(
    "div",
    { className: "notes" },
    paragraph(element("strong", {}, "For now, only this computer can open Footwork, or a link to it.")),
    bullets([
      "People who share this computer can sign in here.",
      "For colleagues at other computers, close Footwork once accounts are on, and start it again with " +
        `“--host 0.0.0.0” at the end of the command. Accounts will then show the address. ${unencrypted}`,
      "For a secure address, ask whoever looks after your network to follow “Running it for a team” in the manual.",
    ]),
  );
}

/** @param {PagedDialog} dialog */
export function showLink(dialog, link, ways, done) {
  const box = element("input", { id: "footwork-admin-link", readOnly: true, value: ways.address + link.path });
  box.onfocus = () => box.select();
  const copy = () => {
    box.focus();
    box.select();
    // The newer way needs HTTPS and a permission, which a Footwork on an office network may lack.
    const isCopied = document.execCommand("copy");
    dialog.say(isCopied ? "Copied." : "The link is selected; copy it with your keyboard or menu.");
  };
  dialog.show(
    `Link for ${link.name}`,
    page(
      paragraph(`Send this link to ${link.name} yourself. They open it, choose a password, and are signed in.`),
      element("div", { className: "field" }, element("label", { htmlFor: box.id }, "Link"), box),
      hint(
        `It works once, until ${when(link.ends_at)}. Whoever has it can sign in as ${link.name}, so give it to ` +
          "nobody else. It is shown only now; if it gets lost, make a new one.",
      ),
      (ways.thisComputerOnly || ways.isGuess) && reachNote(ways),
    ),
    [action(dialog, "Done", done), action(dialog, "Copy link", copy, { className: "primary" })],
  );
}

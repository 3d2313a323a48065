// Letting colleagues read the open chat, and taking that back.
import { bullets, button, element, hint } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import { listDialog, listRow } from "./list-dialog.js";

const WHAT_THEY_SEE = [
  "They see the whole chat, and everything that is added to it later.",
  "That includes pictures of the pages, also of sites where you are signed in, and the files that Footwork saved.",
  "Saved passwords are hidden. Files that you attached are shown by name, and steps may quote from them.",
  "They cannot write in it, approve anything, or use your browser or your logins.",
];
const MOST_WITHOUT_SEARCH = 8;

let chat = "";
let changed = () => {};
/** @type {{ id: string, name: string, reads: boolean }[]} */
let people = [];
const find = element("input", { type: "search", ariaLabel: "Find a colleague", placeholder: "Find a colleague" });
const list = element("ul");
const none = element("p", { className: "none" });
const link = element("input", { readOnly: true, ariaLabel: "This chat's link", onfocus: () => link.select() });
const sending = element(
  "section",
  {},
  hint("They find it under “Shared with you” in their side bar. Its link opens only for them and you."),
  link,
  button("Copy link", copyLink),
);
const dialog = listDialog(
  "footwork-share-chat",
  "Share this chat",
  element("h3", {}, "What your colleagues will see"),
  bullets(WHAT_THEY_SEE),
  element("section", {}, element("h3", {}, "Who can read it"), find, list, none),
  sending,
);
find.oninput = draw;

async function copyLink() {
  try {
    await navigator.clipboard.writeText(link.value);
    dialog.tell("", "Copied the link.");
  } catch {
    link.focus();
    dialog.tell("", "The link is selected, so that you can copy it.");
  }
}

async function change({ id, name, reads }) {
  try {
    people = await post(`/footwork/shared/${reads ? "remove" : "add"}`, { chat, reader: id });
  } catch (error) {
    return dialog.tell(error.message);
  }
  draw();
  changed();
  document.getElementById(`reader-${id}`)?.focus();
  dialog.tell("", reads ? `${name} can no longer read it. What they downloaded stays theirs.` : `Shared with ${name}.`);
}

function row(person) {
  const { id, name, reads } = person;
  const [words, ariaLabel] = reads ? ["Stop sharing", `Stop sharing with ${name}`] : ["Share", `Share with ${name}`];
  const action = button(words, () => change(person), { id: `reader-${id}`, ariaLabel });
  return listRow(name, reads ? "Can read this chat" : "", action);
}

function draw() {
  const found = people.filter(({ name }) => name.toLowerCase().includes(find.value.trim().toLowerCase()));
  list.replaceChildren(...found.map(row));
  find.hidden = people.length <= MOST_WITHOUT_SEARCH;
  none.hidden = found.length > 0;
  none.textContent = people.length ? "Nobody has that name." : "Nobody else has an account yet. An admin can add them.";
  sending.hidden = !people.some(({ reads }) => reads);
}

/** `then` is called after each change. */
export async function openShareChat(/** @type {string} */ id, /** @type {() => void} */ then) {
  [chat, changed, people, find.value, link.value] = [id, then, [], "", `${location.origin}/thread/${id}`];
  let trouble = "";
  try {
    people = await post("/footwork/shared/readers", { chat });
  } catch (error) {
    trouble = error.message;
  }
  draw();
  none.hidden ||= Boolean(trouble);
  dialog.open();
  dialog.tell(trouble);
}

// The page on storage and backup: what takes the room, deleting old screenshots, and a copy of everything.
import { choice, text, tick } from "../dialogs/fields.js";
import { buttonRow, element, hint } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import { action, download, draw, folded, heading, MASKED, named, note, paragraph, showForm } from "./parts.js";

const KINDS = {
  screenshots: "Screenshots and pages that were read",
  files: "Files in chats",
  database: "What was said and done",
  other: "Teams, routines and Footwork's own files",
};
const AGES = { 0: "Any age: delete them all", 7: "A week", 30: "A month", 90: "Three months", 365: "A year" };

function size(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.ceil(bytes / 1e3)} KB`;
}

const sizes = (lines) =>
  element(
    "ul",
    { className: "sizes" },
    ...lines.map(([what, bytes]) => element("li", {}, element("span", { dir: "auto" }, what), named(size(bytes)))),
  );

/** @param {PagedDialog} dialog */
export async function show(dialog, news = "") {
  const { kinds, largest, free, isDatabaseElsewhere, hasAccounts, mayChange } = await post("/footwork/storage");
  const total = size(Object.values(kinds).reduce((sum, each) => sum + each, 0));
  const chatLines = largest.map(({ id, title, bytes }) => [element("a", { href: `/thread/${id}` }, title), bytes]);
  const parts = [
    heading("What takes the room"),
    paragraph(mayChange ? `Footwork takes ${total}. The disk has ${size(free)} free.` : `Your chats take ${total}.`),
    sizes(Object.entries(KINDS).flatMap(([kind, words]) => (kinds[kind] ? [[words, kinds[kind]]] : []))),
    isDatabaseElsewhere && hint("What was said and done is in a database elsewhere, and is not counted."),
    largest.length &&
      folded("Your largest chats", sizes(chatLines), hint("Deleting a chat in the side bar deletes its files too.")),
    ...(mayChange
      ? adminParts(dialog, hasAccounts)
      : [note("Only an admin can delete old screenshots or download a backup, since both cover everybody's chats.")]),
  ];
  draw(dialog, "Storage and backup", parts, [], news);
}

/** @param {PagedDialog} dialog */
const adminParts = (dialog, hasAccounts) => [
  buttonRow(action(dialog, "Delete old screenshots", () => askForAge(dialog, hasAccounts))),
  heading("Backup"),
  paragraph(`One file with ${hasAccounts ? "everybody's" : "your"} chats, files, teams, routines and settings.`),
  buttonRow(action(dialog, "Download a backup", () => askForPassphrase(dialog), { className: "primary" })),
  folded(
    "What restoring takes",
    paragraph(
      "A backup goes into a new, empty Footwork, so it never overwrites anything. That cannot be done from this page. " +
        "Before Footwork is first started there, run this in a terminal and give the passphrase:",
    ),
    paragraph(element("code", {}, "footwork restore THE-BACKUP.zip")),
    hint("Afterwards everybody signs in again, tokens have to be made anew, and schedules are paused until resumed."),
  ),
];

/** @param {PagedDialog} dialog */
function askForAge(dialog, hasAccounts) {
  const values = { days: "30" };
  const fields = [
    choice(values, "days", "Older than", AGES),
    paragraph(
      `They go from ${hasAccounts ? "everybody's" : "all your"} chats, and cannot be brought back. The chats, ` +
        "their files and their charts stay. A chat that is at work is left alone.",
    ),
  ];
  async function send() {
    dialog.say("Deleting…");
    const { count, bytes } = await post("/footwork/storage/expire-screenshots", values);
    const deleted = `Deleted ${count} screenshot${count === 1 ? "" : "s"} (${size(bytes)}).`;
    await show(dialog, count ? deleted : "No screenshot is that old.");
  }
  const back = () => show(dialog);
  showForm(dialog, { title: "Delete old screenshots", fields, words: "Delete", send, back, isDangerous: true });
}

/** @param {PagedDialog} dialog */
function askForPassphrase(dialog) {
  const values = { passphrase: "", again: "", no_secrets: false };
  const about = "A few words, 10 characters or more. Write it down: nothing else opens the saved passwords and keys.";
  const sealing = element(
    "div",
    { className: "form" },
    text(values, "passphrase", "Passphrase", { about, maxLength: 1000, ...MASKED }),
    text(values, "again", "Passphrase again", MASKED),
  );
  const leaveOut = (on) => (values.no_secrets = sealing.hidden = on);
  const fields = [
    note(
      "The passphrase locks saved passwords and keys. ",
      named("Chats and files are not locked,"),
      " so keep the backup private.",
    ),
    sealing,
    tick("Leave the passwords and keys out", false, leaveOut, "Then it needs no passphrase."),
  ];
  async function send() {
    const { passphrase, again, no_secrets } = values;
    if (!no_secrets && passphrase !== again) throw new Error("The two passphrases differ.");
    dialog.say("Making the backup. A large one takes some minutes…");
    await show(dialog, await fetchBackup(no_secrets ? { no_secrets } : { passphrase }));
  }
  showForm(dialog, { title: "Download a backup", fields, words: "Download", send, back: () => show(dialog) });
}

/** Returns what there is to say about it. */
async function fetchBackup(values) {
  const name = `footwork-${new Date().toLocaleDateString("sv")}.zip`;
  const { bytes, headers } = await download("/footwork/storage/backup", values, name);
  const { holds, leftOut, lacksKey } = JSON.parse(headers.get("x-footwork-backup"));
  return [
    `Look for ${name} (${size(bytes)}) in your downloads. It holds ${holds.join(", ")}.`,
    lacksKey ? "Some saved passwords or keys could not be opened, so they will not work on another computer." : "",
    leftOut ? `Links and other unusual files were left out: ${leftOut}.` : "",
  ].join(" ");
}

// The Tokens page: what lets another program start chores as this person.
import { flag, text } from "../dialogs/fields.js";
import { buttonRow, hint } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import {
  action,
  copyButton,
  day,
  draw,
  folded,
  heading,
  link,
  mark,
  named,
  note,
  page,
  paragraph,
  row,
  rows,
  showForm,
  when,
} from "./parts.js";

const APPROVING =
  "Without this, a chore that would buy, send or change something waits for you in its chat. With it, the program " +
  "can say yes in your place, and you are not asked.";
const READ_ONLY = { readOnly: true, spellcheck: false, className: "code" };

/** @param {PagedDialog} dialog */
export async function show(dialog, path = "", values = {}, news = "") {
  const { tokens, mcp } = await post(`/footwork/tokens${path}`, values);
  const tokenRow = ({ name, mayApprove, madeAt, usedAt }) =>
    row(
      [named(name), mayApprove && mark("Can approve")],
      `Made ${day(madeAt)}. ${usedAt ? `Last used ${when(usedAt)}.` : "Never used."}`,
      action(dialog, "Revoke", () => askToRevoke(dialog, name), { subject: name, className: "danger" }),
    );
  const content = [
    paragraph(
      "A token is a password for a program. With it, the program can start chores as you and read their results.",
    ),
    tokens.length ? rows(tokens.map(tokenRow)) : note("You have no tokens. You need none to use the chat."),
    paragraph(link("The API's page", "/api/v1/docs"), " tells whoever writes the program how to call Footwork."),
    heading("Desktop assistants"),
    ...assistantParts(dialog, mcp),
  ];
  const make = action(dialog, "Make a token", () => askForToken(dialog), { className: "primary" });
  draw(dialog, "Tokens", content, [make], news);
}

/** @param {PagedDialog} dialog */
function assistantParts(dialog, mcp) {
  const about = "An assistant on the computer where Footwork runs can hand chores over by MCP. It needs no token.";
  if (!mcp) return [paragraph(about), hint("Only an admin can set that up.")];
  const field = text({ mcp: JSON.stringify(mcp, null, 2) }, "mcp", "MCP configuration", {
    ...READ_ONLY,
    rows: 8,
    about: "If a model or a key was set where Footwork was started, add those variables under “env”.",
  });
  const copy = buttonRow(copyButton(dialog, "Copy the configuration", field));
  return [paragraph(about), folded("What to paste into the assistant's settings", copy, field)];
}

/** @param {PagedDialog} dialog */
function askForToken(dialog) {
  const values = { name: "", may_approve: false };
  const about = "What the program is called. Its chats show this name.";
  const fields = [
    text(values, "name", "Name", { about, required: true, maxLength: 60 }),
    flag(values, "may_approve", "Let it approve changes", APPROVING),
  ];
  async function send() {
    const field = text(await post("/footwork/tokens/add", values), "secret", "Token", READ_ONLY);
    const warning = note(named("Copy it now: it is not shown again."), " Keep it like a password.");
    const copy = copyButton(dialog, "Copy", field, "primary");
    dialog.show(`The token for ${values.name}`, page(warning, field), [
      action(dialog, "Done", () => show(dialog)),
      copy,
    ]);
    copy.focus();
  }
  showForm(dialog, { title: "Make a token", fields, words: "Make the token", send, back: () => show(dialog) });
}

/** @param {PagedDialog} dialog */
function askToRevoke(dialog, name) {
  showForm(dialog, {
    title: `Revoke ${name}?`,
    fields: [paragraph("The program that has this token can no longer use Footwork. Its chats stay.")],
    words: "Revoke",
    send: () => show(dialog, "/revoke", { name }, `The token ${name} is revoked.`),
    back: () => show(dialog),
    isDangerous: true,
  });
}

// The list of what is remembered.
import { post } from "../lib/requests.js";
import { action, day, draw, named, note, paragraph, row, rows } from "./parts.js";

const ABOUT =
  "What you asked to have remembered. The AI model is told these in every chat with a team that has memory.";
const HOW_TO_ADD =
  "To add something, say it in a chat, such as “Remember that I fly from Leeds”. Passwords, keys and card numbers " +
  "are never remembered.";

/** @param {PagedDialog} dialog */
export async function show(dialog, path = "", news = "") {
  /** @type {{ memories: Memory[] }} */
  const { memories } = await post(`/footwork/memories${path}`);
  const items = memories.map(({ id, text, at }) => {
    const remove = () => confirm(`Forget “${text}”?`) && show(dialog, `/${id}/delete`, "Deleted.");
    return row([named(text)], day(at), action(dialog, "Delete", remove, { subject: text }));
  });
  const list = items.length ? rows(items) : paragraph(named("Nothing is remembered."));
  draw(dialog, "Memory", [paragraph(ABOUT), list, note(HOW_TO_ADD)], [], news);
}

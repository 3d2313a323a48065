// In a chat whose team was deleted or is no longer shared, Chainlit's picker would name another team.
import { currentChat } from "../lib/current-chat.js";
import { element } from "../lib/dom.js";
import { onMessage } from "../lib/messages.js";

const chats = new Set();
const standIn = element("span", { id: "footwork-gone-team" }, "Team no longer available");
standIn.style.cssText = "padding-inline: 0.5rem; font-weight: 600; color: hsl(var(--muted-foreground))";

export function keepGoneTeam() {
  const picker = document.getElementById("chat-profiles");
  if (!picker) return;
  const isGone = chats.has(currentChat());
  picker.style.display = isGone ? "none" : "";
  if (!isGone) standIn.remove();
  else if (standIn.nextSibling !== picker) picker.before(standIn);
}

onMessage("team-gone", ({ chat }) => {
  chats.add(chat);
  keepGoneTeam();
});

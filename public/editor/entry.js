// The way into the team editor, in the page's header. The editor itself is loaded when it is first opened.
import { headerButton } from "../parts.js";

const entry = headerButton("Teams", async () => (await import("./dialog.js")).openEditor(), {
  id: "footwork-teams",
  title: "Make, change or import a team",
});

export function keepTeamsEntry() {
  if (!entry.isConnected) document.getElementById("theme-toggle")?.before(entry);
}

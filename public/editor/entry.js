// The way into the team editor, in the page's header. The editor itself is loaded when it is first opened.
import { button } from "./parts.js";

const entry = button("Teams", async () => (await import("./dialog.js")).openEditor(), {
  id: "footwork-teams",
  title: "Make, change or import a team",
  ariaHasPopup: "dialog",
  className:
    "h-9 px-2 rounded-md text-sm font-medium text-muted-foreground hover:bg-accent " +
    "focus-visible:outline-none focus-visible:ring-2 focus-visible:ring-ring",
});

export function keepTeamsEntry() {
  if (!entry.isConnected) document.getElementById("theme-toggle")?.before(entry);
}

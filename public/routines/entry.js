// The ways into the Routines dialog: the page's header, and the buttons under an answer. It is loaded on first use.
import { button } from "../editor/parts.js";

const entry = button("Routines", async () => (await import("./list.js")).openRoutines(), {
  id: "footwork-routines-entry",
  title: "Chores that you saved, to do again",
  ariaHasPopup: "dialog",
  className:
    "h-9 px-2 rounded-md text-sm font-medium text-muted-foreground hover:bg-accent " +
    "focus-visible:outline-none focus-visible:ring-2 focus-visible:ring-ring",
});

export function keepRoutinesEntry() {
  if (!entry.isConnected) document.getElementById("footwork-teams")?.before(entry);
}

window.addEventListener("message", async ({ source, data }) => {
  if (source === window && data?.footwork === "save-routine") (await import("./saving.js")).saveAsRoutine(data.run);
});

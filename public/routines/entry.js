// The ways into the Routines dialog: the page's header, and the buttons under an answer. It is loaded on first use.
import { headerButton } from "../parts.js";

const entry = headerButton("Routines", async () => (await import("./list.js")).openRoutines(), {
  id: "footwork-routines-entry",
  title: "Chores that you saved, to do again",
});

export function keepRoutinesEntry() {
  if (!entry.isConnected) document.getElementById("footwork-teams")?.before(entry);
}

window.addEventListener("message", async ({ source, data }) => {
  if (source === window && data?.footwork === "save-routine") (await import("./saving.js")).saveAsRoutine(data.run);
});

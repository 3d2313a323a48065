// The Routines, Teams and Settings buttons in the page's header. Each dialog is loaded when it is first opened.
import { button } from "../lib/dom.js";
import { onMessage } from "../lib/messages.js";

/** @type {typeof button} */
const headerButton = (words, onclick, more) =>
  button(words, onclick, {
    ariaHasPopup: "dialog",
    className:
      "h-9 px-2 rounded-md text-sm font-medium text-muted-foreground hover:bg-accent " +
      "focus-visible:outline-none focus-visible:ring-2 focus-visible:ring-ring",
    ...more,
  });

const teams = headerButton("Teams", async () => (await import("../dialogs/teams/list.js")).openTeams(), {
  id: "footwork-teams",
  title: "Make, change or import a team",
});
const routines = headerButton("Routines", async () => (await import("../dialogs/routines/list.js")).openRoutines(), {
  id: "footwork-routines-entry",
  title: "Chores that you saved, to do again",
});

/** @param {string} [page] */
export const openSettings = async (page) => (await import("../settings/dialog.js")).openSettings(page);
const settings = headerButton("Settings", () => openSettings(), { id: "footwork-settings-entry" });

export function keepHeaderButtons() {
  if (!teams.isConnected) document.getElementById("theme-toggle")?.before(teams);
  if (!routines.isConnected && teams.isConnected) teams.before(routines);
  if (!settings.isConnected && teams.isConnected) teams.after(settings);
}

onMessage("show-search", () => openSettings("search"));

// The button under an answer is the other way into Routines.
onMessage("save-routine", async ({ run }) => (await import("../dialogs/routines/save.js")).saveAsRoutine(run));
onMessage("mend-routine", async (wanted) => (await import("../dialogs/routines/edit.js")).mend(wanted));

// The Teams dialog, and the list that it opens on.
import { addStyleSheet, button, buttonRow, element, hint } from "../../lib/dom.js";
import { post } from "../../lib/requests.js";
import { pagedDialog } from "../paged-dialog.js";
import { sharingButtons, sharingMark } from "../publishing.js";
import { TeamEditor } from "./editor.js";
import { iconOf } from "./icons.js";

const models = element("datalist", { id: "editor-models" });
const picker = element("input", { type: "file", accept: ".json,application/json", hidden: true });
/** @type {ListedTeam[]} */
let teams = [];
let teamsChanged = false;

const dialog = pagedDialog({
  id: "footwork-editor",
  name: "Teams",
  styles: new URL("../paged-dialog.css", import.meta.url),
  home: showTeams,
  // Chainlit reads the list of teams only as the page loads. Files that wait to be sent would not survive that.
  closed: () => teamsChanged && !document.getElementById("attachments") && location.reload(),
});
dialog.root.append(models, picker);
addStyleSheet(new URL("teams.css", import.meta.url));

/** @param {Offer} offer */
function edit(heading, offer, draft, notes = undefined) {
  // A team that is not saved yet gets an icon that tells it from the others.
  const isTaken = !offer.version && teams.some((team) => team.icon === draft.icon);
  const icon = isTaken || !offer.icons.includes(draft.icon) ? offer.freeIcon : draft.icon;
  const editor = new TeamEditor(dialog, offer, { ...draft, icon }, notes, () => (teamsChanged = true));
  dialog.show(heading, [editor.body], editor.buttons, () => editor.unsaved);
  dialog.root.classList.add("wide");
  post("/footwork/editor/models").then(
    (names) => models.replaceChildren(...names.map((name) => new Option(name))),
    () => models.replaceChildren(),
  );
}

function freeTitle(wanted) {
  const taken = teams.map((team) => team.title.toLowerCase());
  let free = wanted;
  for (let number = 2; taken.includes(free.toLowerCase()); number++) free = `${wanted.slice(0, 56)} ${number}`;
  return free;
}

/** @param {ListedTeam} team */
const action = (words, team, run, more = {}) =>
  button(words, () => dialog.attempt(run), { ariaLabel: `${words} ${team.title}`, ...more });

/** @param {ListedTeam} team */
function entry(team, ...actions) {
  const about = team.mistake ? element("p", { className: "mistake" }, team.mistake) : hint(team.description);
  const heading = element("h4", {}, team.icon && iconOf(team.icon), team.title, sharingMark(team));
  const lost = team.lost && element("p", { className: "lost" }, team.lost);
  return element("li", {}, element("div", {}, heading, about, lost), buttonRow(...actions));
}

/** @param {ListedTeam} team */
function listed(team) {
  const { name, own, mistake } = team;
  const change = async () => {
    const offer = await post("/footwork/editor/open", { name });
    edit("Change your team", offer, { ...offer.team, icon: team.icon });
  };
  const copy = async () => {
    const offer = await post("/footwork/editor/open", { name });
    const draft = { ...offer.team, title: freeTitle(`${team.title.slice(0, 55)} copy`) };
    edit(`A copy of ${team.title}`, { ...offer, version: null }, draft);
  };
  const remove = async () => {
    if (!confirm(`Delete the team “${team.title}”? Its past chats stay, but cannot go on.`)) return;
    await post("/footwork/editor/delete", { name });
    teamsChanged = true;
    await showTeams();
    dialog.say(`Deleted ${team.title}.`);
  };
  return entry(
    team,
    !mistake && action("Try", team, () => location.assign(`/?team=${encodeURIComponent(name)}`)),
    !mistake && own && action("Change", team, change),
    !mistake && action("Copy", team, copy),
    ...sharingButtons(dialog, "editor", team, (words, run) => action(words, team, run)),
    own && action("Delete", team, remove, { className: "danger" }),
  );
}

async function showTeams() {
  teams = await post("/footwork/editor/list");
  const section = (heading, some, otherwise) => [
    element("h3", {}, heading),
    some.length ? element("ul", { className: "teams" }, ...some.map(listed)) : hint(otherwise),
  ];
  const shared = teams.filter((team) => team.by);
  const blank = { title: freeTitle("My team"), agents: [{ name: "assistant", kind: "assistant", memory: true }] };
  const start = () => dialog.attempt(async () => edit("A new team", await post("/footwork/editor/open"), blank));
  dialog.show(
    "Teams",
    [
      ...section(
        "Yours",
        teams.filter((team) => team.own),
        "None yet. Press New team, or copy one below and change it.",
      ),
      ...(shared.length ? section("Shared with you", shared) : []),
      ...section(
        "Built in",
        teams.filter((team) => !team.own && !team.by),
        "Yours have taken the place of them all.",
      ),
    ],
    [
      button("Import a file", () => picker.click(), { title: "From Footwork or AutoGen Studio" }),
      button("New team", start, { className: "primary" }),
    ],
  );
}

/** @param {File} file */
async function importFile(file) {
  dialog.say("Reading the file…");
  // Enough for the server to tell that it is too large.
  const [found, offer] = await Promise.all([
    post("/footwork/editor/import", file.slice(0, 2 ** 22)),
    post("/footwork/editor/open"),
  ]);
  const open = ({ team, notes }) => edit("An imported team", offer, { ...team, title: freeTitle(team.title) }, notes);
  dialog.say("");
  if (found.length === 1) return open(found[0]);
  const entries = found.map((each) =>
    entry(
      { name: "", title: each.team.title, description: each.team.description },
      action("Import", each.team, () => open(each)),
    ),
  );
  dialog.show("Choose a team from the file", [element("ul", { className: "teams" }, ...entries)], []);
}

picker.onchange = () => dialog.attempt(() => importFile(picker.files[0]).finally(() => (picker.value = "")));

export const openTeams = () => dialog.open(showTeams);

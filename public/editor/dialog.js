// The editor's window, and the list of teams that it opens on.
import { Editing } from "./editing.js";
import { ask, button, element, hint, row } from "./parts.js";

const title = element("h2", { id: "footwork-editor-title", tabIndex: -1 });
const back = button("‹ Teams", () => mayLeave() && frame.attempt(showTeams), { ariaLabel: "Back to the teams" });
const body = element("div", { className: "scroll" });
const problem = element("p", { role: "alert", className: "mistake" });
const news = element("p", { role: "status", className: "hint" });
const buttons = row();
const models = element("datalist", { id: "editor-models" });
const picker = element("input", { type: "file", accept: ".json,application/json", hidden: true });
const dialog = element(
  "dialog",
  { id: "footwork-editor" },
  element("header", {}, back, title, button("Close", close)),
  body,
  element("footer", {}, element("div", { className: "words" }, problem, news), buttons),
  models,
  picker,
);
dialog.setAttribute("aria-labelledby", title.id);

let editing = null;
let teams = [];

const frame = {
  teamsChanged: false,
  say(words) {
    problem.textContent = "";
    if (news.textContent !== words) news.textContent = words;
  },
  /** One thing at a time, so that a double click saves one team. */
  async attempt(action) {
    if (dialog.ariaBusy) return;
    dialog.ariaBusy = "true";
    frame.say("");
    try {
      await action();
    } catch (error) {
      frame.say("");
      problem.textContent = error.message;
    }
    dialog.ariaBusy = null;
  },
};

const mayLeave = () => !editing?.unsaved || confirm("Leave without saving your changes?");

function close() {
  if (!mayLeave()) return;
  editing = null;
  dialog.close();
  // Chainlit reads the list of teams only as the page loads. Files that wait to be sent would not survive that.
  if (frame.teamsChanged && !document.getElementById("attachments")) location.reload();
}

function show(heading, content, actions, now = null) {
  editing = now;
  title.textContent = heading;
  back.hidden = heading === "Teams";
  dialog.classList.toggle("wide", Boolean(editing));
  body.replaceChildren(...content);
  body.scrollTop = 0;
  buttons.replaceChildren(...actions);
  title.focus();
}

function edit(heading, offer, draft, notes) {
  const now = new Editing(frame, offer, draft, notes);
  show(heading, [now.body], now.buttons, now);
  ask("models").then(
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

const action = (words, team, run, more) =>
  button(words, () => frame.attempt(run), { ariaLabel: `${words} ${team.title}`, ...more });

function entry(team, ...actions) {
  const about = team.mistake ? element("p", { className: "mistake" }, team.mistake) : hint(team.description);
  return element("li", {}, element("div", {}, element("h4", {}, team.title), about), row(...actions));
}

function listed(team) {
  const { name, own, mistake } = team;
  const change = async () => {
    const offer = await ask("open", { name });
    edit("Change your team", offer, offer.team);
  };
  const copy = async () => {
    const offer = await ask("open", { name });
    const draft = { ...offer.team, title: freeTitle(`${team.title.slice(0, 55)} copy`) };
    edit(`A copy of ${team.title}`, { ...offer, version: null }, draft);
  };
  const remove = async () => {
    if (!confirm(`Delete the team “${team.title}”? Its past chats stay, but cannot go on.`)) return;
    await ask("delete", { name });
    frame.teamsChanged = true;
    await showTeams();
    frame.say(`Deleted ${team.title}.`);
  };
  return entry(
    team,
    !mistake && action("Try", team, () => location.assign(`/?team=${encodeURIComponent(name)}`)),
    !mistake && own && action("Change", team, change),
    !mistake && action("Copy", team, copy),
    own && action("Delete", team, remove, { className: "danger" }),
  );
}

async function showTeams() {
  teams = await ask("list");
  const section = (heading, some, otherwise) => [
    element("h3", {}, heading),
    some.length ? element("ul", { className: "teams" }, ...some.map(listed)) : hint(otherwise),
  ];
  const blank = { title: freeTitle("My team"), agents: [{ name: "assistant", kind: "assistant" }] };
  const start = () => frame.attempt(async () => edit("A new team", await ask("open"), blank));
  show(
    "Teams",
    [
      ...section("Yours", teams.filter((team) => team.own), "None yet. Copy one below, and change it."),
      ...section("Built in", teams.filter((team) => !team.own), "Yours have taken the place of them all."),
    ],
    [
      button("Import a file", () => picker.click(), { title: "From Footwork or AutoGen Studio" }),
      button("New team", start, { className: "primary" }),
    ],
  );
}

async function importFile(file) {
  frame.say("Reading the file…");
  // Enough for the server to tell that it is too large.
  const [found, offer] = await Promise.all([ask("import", file.slice(0, 2 ** 22)), ask("open")]);
  const open = ({ team, notes }) => edit("An imported team", offer, { ...team, title: freeTitle(team.title) }, notes);
  frame.say("");
  if (found.length === 1) return open(found[0]);
  const entries = found.map((each) => entry(each.team, action("Import", each.team, () => open(each))));
  show("Choose a team from the file", [element("ul", { className: "teams" }, ...entries)], []);
}

picker.onchange = () => frame.attempt(() => importFile(picker.files[0]).finally(() => (picker.value = "")));

dialog.addEventListener("keydown", (event) => {
  // Chainlit's shortcuts would act on the chat behind.
  event.stopPropagation();
  if (event.key !== "Escape") return;
  // Browsers let a page refuse only the first "cancel".
  event.preventDefault();
  close();
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  if (event.cancelable) close();
});
window.addEventListener("beforeunload", (event) => editing?.unsaved && event.preventDefault());

const styled = new Promise((done) => {
  const href = new URL("editor.css", import.meta.url);
  document.head.append(element("link", { rel: "stylesheet", href, onload: done, onerror: done }));
});

export async function openEditor() {
  await styled;
  if (dialog.open) return;
  document.body.append(dialog);
  dialog.showModal();
  // If the browser closed the window by force, what was typed is still here.
  if (editing) return;
  show("Teams", [hint("Opening…")], []);
  await frame.attempt(showTeams);
}

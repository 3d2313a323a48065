// Schedules in the Routines dialog: their list, the form that makes or changes one, and its confirmation.
import { button, buttonRow, element, hint } from "../../lib/dom.js";
import { post } from "../../lib/requests.js";
import { look, zone } from "../../shell/waiting.js";
import { choice, text } from "../fields.js";
import { dialog, goToChat } from "./dialog.js";
import { form, inputFields } from "./run.js";

const WHILE_OPEN =
  "It runs only while Footwork is open and this computer is awake. Results arrive in a chat of its own.";
const EXAMPLES = "Such as “every weekday at 8”, “Mondays at 5:30 pm”, “every 2 hours” or “the 1st of each month at 9”.";

function ask(heading, wanted, fields) {
  const when = text(wanted, "when", "When", { about: EXAMPLES });
  const content = [hint(WHILE_OPEN), form(() => next(), when, ...fields)];
  const show = () => {
    dialog.show(heading, content, [button("Next", next, { className: "primary" })]);
    when.querySelector("input").focus();
  };
  const next = () =>
    dialog.attempt(async () => confirmPlan(wanted, await post("/footwork/schedules/preview", wanted), show));
  show();
}

function confirmPlan(wanted, lines, back) {
  const add = () =>
    dialog.attempt(async () => {
      const { title, state } = await post(`/footwork/schedules/${wanted.id ? "change" : "add"}`, wanted);
      look();
      await dialog.home();
      dialog.say(`${wanted.id ? "Changed the schedule for" : "Scheduled"} ${title}. ${state}`);
    });
  const pairs = lines.flatMap(({ label, value }) => [
    element("dt", {}, label),
    element("dd", { dir: "auto" }, value || element("i", {}, "empty")),
  ]);
  const asking = wanted.isApproved
    ? "You have approved its form for every run, so these values are sent without asking."
    : "You are asked before anything is sent.";
  dialog.show(
    "Is this right?",
    [element("dl", { className: "schedule" }, ...pairs), hint(`${WHILE_OPEN} ${asking}`)],
    [button("Change it", back), button(wanted.id ? "Save" : "Schedule it", add, { className: "primary" })],
  );
}

/** @param {Routine} routine */
export function newSchedule({ name, inputs }) {
  const { fields, values } = inputFields(inputs, { repeats: true });
  ask(`Schedule ${name}`, { zone, when: "", routine: name, inputs: values }, fields);
}

const taskField = (wanted) =>
  text(wanted, "task", "What to do each time", { rows: 3, about: "As you would write it in the chat." });

/** @param {Schedule} schedule */
async function editSchedule({ id, title, routine, task, times, inputs, writes }) {
  const wanted = { id, when: times, task, inputs: {}, isApproved: writes?.approved };
  if (!routine) return ask("Edit the schedule", wanted, [taskField(wanted)]);
  const asked = (await post("/footwork/routines/form", { name: routine })).inputs;
  const { fields, values } = inputFields(asked, { given: inputs, repeats: true });
  ask(`Edit the schedule for ${title}`, { ...wanted, inputs: values }, fields);
}

/** @param {Schedule} schedule */
async function tryNow({ id, title, writes }) {
  if (writes?.approved && !confirm(`Run “${title}” now? It is a real run, and sends its form without asking.`)) return;
  goToChat((await post("/footwork/schedules/try", { id })).chat);
}

/** @param {[name: string, title: string][]} teams */
function newTask(teams) {
  const wanted = { zone, when: "", task: "", team: teams[0]?.[0] };
  ask("Schedule a task", wanted, [taskField(wanted), choice(wanted, "team", "Team", Object.fromEntries(teams))]);
}

/** @param {Schedule} schedule */
function listed(schedule) {
  const { id, chat, title, inputs, when, state, paused, writes } = schedule;
  const opener = (words, open) =>
    button(words, () => dialog.attempt(() => open(schedule)), { ariaLabel: `${words}: schedule for ${title}` });
  const action = (words, path, done, { question = "", values = {}, more = {} } = {}) => {
    const act = async () => {
      if (question && !confirm(question)) return;
      await post(`/footwork/schedules/${path}`, { id, ...values });
      await dialog.home();
      dialog.say(done);
    };
    return button(words, () => dialog.attempt(act), { ariaLabel: `${words}: schedule for ${title}`, ...more });
  };
  const about = [
    element("h4", { dir: "auto" }, title),
    hint(
      Object.entries(inputs)
        .map(([name, value]) => `${name}: ${value}`)
        .join(" · "),
    ),
    hint(`Runs ${when}. ${state}`),
    writes?.approved && hint(`Approved for every run: ${writes.what}`),
  ];
  const actions = buttonRow(
    chat && opener("Results", () => goToChat(chat)),
    opener("Try now", tryNow),
    opener("Edit", editSchedule),
    paused ? action("Resume", "resume", `Resumed ${title}.`) : action("Pause", "pause", `Paused ${title}.`),
    writes?.approved && action("Ask each time", "writes", "You will be asked.", { values: { approved: false } }),
    writes?.approved === false &&
      action("Approve for every run", "writes", "Approved.", {
        question: `Do this in every run without asking?\n\n${writes.what}`,
        values: { approved: true },
      }),
    action("Delete", "delete", "Deleted the schedule.", {
      question: `Delete the schedule for “${title}”? Its chat stays.`,
      more: { className: "danger" },
    }),
  );
  return element("li", {}, element("div", {}, ...about), actions);
}

export async function schedulesSection() {
  const { schedules, teams } = await post("/footwork/schedules/list");
  return [
    element("h3", {}, "Schedules"),
    schedules.length
      ? element("ul", { className: "teams" }, ...schedules.map(listed))
      : hint("None yet. Press Schedule on a routine, or write “do this every weekday at 8” after a chore in the chat."),
    buttonRow(button("Schedule a task", () => newTask(teams))),
  ];
}

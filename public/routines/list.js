// The list that the Routines dialog opens on.
import { button, element, hint } from "../dom.js";
import { post, row } from "../parts.js";
import { sharingButtons, sharingMark } from "../shelf.js";
import { frame } from "./frame.js";

const NONE =
  "None yet. When a chore in the browser has gone well, press “Save as routine” under its answer. " +
  "To try that now, start the tour “fill in a form” in a new chat.";

const action = (words, routine, run, more) =>
  button(words, () => frame.attempt(() => run(routine)), { ariaLabel: `${words}: ${routine.name}`, ...more });
const from = (module, name) => async (routine) => (await import(module))[name](routine);

async function remove({ name }) {
  if (!confirm(`Delete the routine “${name}”? Its past chats stay.`)) return;
  await post("routines/delete", { name });
  await showRoutines();
  frame.say(`Deleted ${name}.`);
}

/** A routine is { name, summary, writes, inputs: [{ name, example, kind }], outputs: [name], steps: [words] }. */
function listed(routine) {
  const { name, mistake, summary } = routine;
  const about = mistake ? element("p", { className: "mistake" }, mistake) : hint(summary);
  const run = !mistake && action("Run", routine, from("./running.js", "askInputs"), { className: "primary" });
  const heading = element("h4", { dir: "auto" }, name, sharingMark(routine));
  const actions = routine.by ? [action("Copy", routine, from("./copying.js", "copy"))] : ownActions(routine);
  return element("li", {}, element("div", {}, heading, about), row(run, ...actions));
}

function ownActions(routine) {
  const { mistake } = routine;
  return [
    !mistake && routine.inputs.length && action("For every row", routine, from("../rows/start.js", "startRows")),
    !mistake && action("Schedule", routine, from("../schedules/index.js", "newSchedule")),
    action("Edit", routine, from("./editing.js", "edit")),
    ...sharingButtons(frame, "routines", routine, (words, run) => action(words, routine, run)),
    action("Delete", routine, remove, { className: "danger" }),
  ];
}

export async function showRoutines() {
  const [routines, schedules] = await Promise.all([
    post("routines/list"),
    import("../schedules/index.js").then(
      (module) => module.schedulesSection(),
      () => null,
    ),
  ]);
  frame.show(
    "Routines",
    [
      hint("A routine does a chore again, step for step, with the values that you give. It needs no AI model."),
      routines.length ? element("ul", { className: "teams" }, ...routines.map(listed)) : element("p", {}, NONE),
      ...[schedules].flat(),
    ],
    [],
  );
}

export const openRoutines = () => frame.open(showRoutines);

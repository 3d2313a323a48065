// Making another user's routine one's own, after a look at where it goes and what it does.
import { button, element, hint } from "../../lib/dom.js";
import { post } from "../../lib/requests.js";
import { text } from "../fields.js";
import { dialog } from "./dialog.js";
import { form, numbered, sitesOf } from "./run.js";

/** @param {Routine} routine */
export function copy(routine) {
  const { name, by, version, steps } = routine;
  const draft = { name };
  const save = () =>
    dialog.attempt(async () => {
      const saved = await post("/footwork/routines/copy", { name: draft.name, by, version });
      await dialog.home();
      dialog.say(`Saved ${saved.name} as your own.`);
    });
  dialog.show(
    `Copy “${name}”`,
    [
      hint(`You can edit your copy, schedule it, and run it for every row. No change by ${by} reaches it.`),
      sitesOf(routine),
      form(save, text(draft, "name", "Name of your copy", { maxLength: 60 })),
      element("h3", {}, "Its steps"),
      numbered(steps),
    ],
    [button("Save my copy", save, { className: "primary" })],
  );
}

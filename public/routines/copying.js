// Making another user's routine one's own, after a look at where it goes and what it does.
import { button, element, hint } from "../dom.js";
import { text } from "../editor/fields.js";
import { post } from "../parts.js";
import { frame } from "./frame.js";
import { form, numbered, sitesOf } from "./running.js";

export function copy(routine) {
  const { name, by, version, steps } = routine;
  const draft = { name };
  const save = () =>
    frame.attempt(async () => {
      const saved = await post("routines/copy", { name: draft.name, by, version });
      await frame.home();
      frame.say(`Saved ${saved.name} as your own.`);
    });
  frame.show(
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

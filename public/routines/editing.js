// A routine's file, as text. What has a mistake is not saved, and stays here to be put right.
import { button } from "../dom.js";
import { text } from "../editor/fields.js";
import { post } from "../parts.js";
import { frame } from "./frame.js";

const ABOUT =
  "Each line under “steps” is one step, and {{Name}} stands for an input. " +
  "To keep the original as well, give this a new name.";
const CLASH = "The file was changed elsewhere while you were editing. Replace it with your text?";

export async function edit({ name }) {
  const { text: was } = await post("routines/open", { name });
  const draft = { text: was };
  const save = async () => {
    let saved = await post("routines/write", { name, text: draft.text, was });
    if (saved.clash && !confirm(CLASH)) return;
    if (saved.clash) saved = await post("routines/write", { name, text: draft.text });
    await frame.home();
    frame.say(saved.name === name ? `Saved ${name}.` : `Saved as ${saved.name}. ${name} is as it was.`);
  };
  frame.show(
    `Edit “${name}”`,
    [text(draft, "text", "The routine's file", { rows: 16, about: ABOUT, className: "file", spellcheck: false })],
    [button("Save", () => frame.attempt(save), { className: "primary" })],
    () => draft.text !== was,
  );
}

// The form for a routine's inputs.
import { idOf, text, tick } from "../editor/fields.js";
import { button, element, hint } from "../editor/parts.js";
import { frame, post } from "./frame.js";

export const numbered = (lines) => element("ol", { className: "steps" }, ...lines.map((l) => element("li", {}, l)));

/** Enter in one of its fields does what the main button does. */
export function form(submit, ...fields) {
  const onsubmit = (event) => (event.preventDefault(), submit());
  return element("form", { className: "form", onsubmit }, ...fields, element("button", { hidden: true }));
}

const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const onload = ({ target }) => resolve(target.result.replace(/^.*,/s, ""));
    const onerror = () => reject(new Error(`${file.name} could not be read; choose it again.`));
    Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(file);
  });

/** A field for each input, filled in as it was taught. `values` and `files` follow what the person enters. */
export function inputFields(inputs) {
  const [values, files] = [Object.create(null), Object.create(null)];
  const fields = inputs.map((input) => {
    const { name, kind } = input;
    values[name] = kind === "file" ? "" : (input.default ?? input.example);
    if (kind === "tick") {
      values[name] = /^(yes|true|on)$/i.test(values[name]) ? "yes" : "no";
      return tick(name, values[name] === "yes", (on) => (values[name] = on ? "yes" : "no"));
    }
    if (kind === "file") {
      const id = idOf(values, name);
      const picker = element("input", { id, type: "file", onchange: () => (files[name] = picker.files[0]) });
      return element("div", { className: "field" }, element("label", { htmlFor: id }, name), picker);
    }
    const isDay = kind === "date" && /^\d{4}-\d\d-\d\d$/.test(values[name]);
    return text(values, name, name, {
      ...(isDay && { type: "date" }),
      ...(values[name].includes("\n") && { rows: 3 }),
      ...(kind === "choice" && { about: "Write one of the site's choices." }),
    });
  });
  return { fields, values, files };
}

export function askInputs(routine) {
  const { name, inputs, writes, steps } = routine;
  const { fields, values, files } = inputFields(inputs);
  const run = () =>
    frame.attempt(async () => {
      const sent = {};
      for (const input of inputs.filter(({ kind }) => kind === "file")) {
        const file = files[input.name];
        if (!file) throw new Error(`Choose a file for ${input.name}.`);
        sent[input.name] = { name: file.name, content: await inBase64(file) };
      }
      const { chat } = await post("routines/run", { name, inputs: values, files: sent, chat: frame.chat() });
      frame.goToChat(chat);
    });
  const about = [
    inputs.length ? "These are the values that it was taught with. Change what you need." : "It needs no values.",
    writes ? "You are asked before anything is sent." : "",
  ];
  frame.show(
    `Run “${name}”`,
    [
      hint(about.join(" ")),
      form(run, ...fields),
      element("details", {}, element("summary", {}, "Its steps"), numbered(steps)),
    ],
    [button("Run", run, { className: "primary" })],
  );
}

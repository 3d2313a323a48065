// The Routines dialog's view for choosing a sheet.
import { button, element, hint } from "../dom.js";
import { post } from "../parts.js";
import { frame } from "../routines/frame.js";

export function startRows({ name, inputs }) {
  const picker = element("input", { id: "footwork-sheet", type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xlsm" });
  const start = () =>
    frame.attempt(async () => {
      const [file] = picker.files;
      if (!file) throw new Error("Choose a file first.");
      frame.say("Reading the file…");
      const query = new URLSearchParams({ routine: name, name: file.name, chat: frame.chat() ?? "" });
      frame.goToChat((await post(`rows/start?${query}`, file)).chat);
    });
  const label = element("label", { htmlFor: picker.id }, "A CSV or Excel file");
  frame.show(
    `${name}, for every row`,
    [
      hint(`The sheet needs a column for each of these: ${inputs.map((input) => input.name).join(", ")}.`),
      element("div", { className: "form" }, element("div", { className: "field" }, label, picker)),
      hint("Next you check the columns. Nothing is sent until you have approved the first row."),
    ],
    [button("Next", start, { className: "primary" })],
  );
}

// The Model page. The form that chooses one is a card in the chat.
import { hint } from "../lib/dom.js";
import { sendMessage } from "../lib/messages.js";
import { post } from "../lib/requests.js";
import { action, draw, mark, named, note, paragraph, problemNote, row, rows, showForm } from "./parts.js";

/** @param {PagedDialog} dialog */
export const show = async (dialog) => drawModel(dialog, await post("/footwork/model-in-use"));

/** @param {PagedDialog} dialog */
function drawModel(dialog, { models, isFixed, isSaved, mayChange, problem }, news = "") {
  const modelRow = ({ name, provider, keyVariable }, place) =>
    row(
      [named(name), mark(place ? "If that fails" : "In use")],
      [provider, keyVariable && `Its key is set where Footwork was started, by ${keyVariable}.`],
    );
  const choose = () => {
    dialog.close();
    sendMessage("choose-model");
  };
  const parts = [
    paragraph("The AI model reads the pages and decides what to do next. A team can name another for its own work."),
    hint("Everybody who uses this Footwork shares the one model, and its key."),
    problemNote(problem),
    models.length
      ? rows(models.map(modelRow))
      : !problem && note("No model is chosen yet. The tours work without one."),
    isFixed && note("It is set where Footwork was started, by FOOTWORK_MODEL, so it cannot be changed here."),
    !isFixed &&
      (mayChange ? hint("The form for choosing one opens in the chat.") : note("Only an admin can choose it.")),
  ];
  const remove = action(dialog, "Remove the saved model", () => askToRemove(dialog), { className: "danger" });
  const change = action(dialog, models.length ? "Change the model" : "Choose a model", choose, {
    className: "primary",
  });
  draw(dialog, "Model", parts, mayChange ? [isSaved && remove, !isFixed && change] : [], news);
}

/** @param {PagedDialog} dialog */
function askToRemove(dialog) {
  async function send() {
    const now = await post("/footwork/model-in-use/remove");
    sendMessage("model-changed", { model: now.models[0]?.name ?? null });
    drawModel(dialog, now, "The saved model and its key are removed.");
  }
  const fields = [
    paragraph(
      "Footwork forgets the model and its key. Chores and schedules that need a model stop until there is one.",
    ),
    hint("The key itself keeps working until you delete it on the provider's site."),
  ];
  const back = () => show(dialog);
  showForm(dialog, { title: "Remove the saved model?", fields, words: "Remove", send, back, isDangerous: true });
}

// The Notifications page: where the person is told of a chore while they are away.
import { choice, flag, ticks } from "../dialogs/fields.js";
import { element, hint, present } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import { SERVICES } from "./notification-services.js";
import { action, draw, named, note, paragraph, problemNote, row, rows, showForm, when } from "./parts.js";

const OCCASIONS = { waits: "A chore waits for me", fails: "A chore fails", changes: "A schedule finds a change" };
const CONTENT =
  "Adds the chat's title and the question, error or change, which that service can then read. Otherwise a message " +
  "has only a link to the chat.";
const SENT = "The test was sent. Check that it has arrived.";

const ask = (path, values) => post(`/footwork/notifications${path}`, values);

/** @param {PagedDialog} dialog */
export const show = async (dialog) => drawTargets(dialog, await ask(""));

/** @param {PagedDialog} dialog */
function drawTargets(dialog, { targets }, news = "") {
  const parts = [
    paragraph("Footwork can send you an email or a message when a chore needs you and you are not looking at it."),
    targets.length ? rows(targets.map((each) => targetRow(dialog, each))) : note("Nothing is set up yet."),
    hint("This browser can notify you too, while Footwork is open. Turn that on under Needs you, in the side bar."),
  ];
  const add = action(dialog, "Add a notification", () => askForTarget(dialog), { className: "primary" });
  draw(dialog, "Notifications", parts, [add], news);
}

/** @param {PagedDialog} dialog */
function targetRow(dialog, { number, label, on, with_content, last_sent: sent, last_failure: failure }) {
  async function test() {
    dialog.say("Sending a test…");
    try {
      drawTargets(dialog, await ask("/test", { number }), SENT);
    } catch (error) {
      await show(dialog);
      throw error;
    }
  }
  const remove = async () => drawTargets(dialog, await ask("/remove", { number }), `Removed ${label}.`);
  const failed = failure ? `Last failed ${when(failure.at)}. ${failure.problem}` : "";
  const worksAgain = failure && sent && new Date(sent.at) > new Date(failure.at);
  return row(
    [named(label)],
    [
      [...on.map((each) => OCCASIONS[each]), with_content ? "With details" : "Link only"].join(" · "),
      sent && `Last sent ${when(sent.at)}.`,
      worksAgain ? failed : problemNote(failed),
    ],
    action(dialog, "Send a test", test, { subject: label }),
    action(dialog, "Remove", remove, { subject: label, className: "danger" }),
  );
}

/** @param {PagedDialog} dialog */
function askForTarget(dialog) {
  const values = { service: "email", target: {}, on: Object.keys(OCCASIONS), with_content: false };
  const place = element("div", { className: "form" });
  // It starts afresh, so that one service's secret cannot go to another.
  function fitFields() {
    const { kind, fields } = SERVICES[values.service];
    values.target = { kind };
    place.replaceChildren(...present(fields(values.target)));
  }
  fitFields();
  const names = Object.fromEntries(Object.entries(SERVICES).map(([id, { name }]) => [id, name]));
  const fields = [
    choice(values, "service", "Send it by", names, "", fitFields),
    place,
    ticks(values, "on", "Tell me when", "", Object.entries(OCCASIONS)),
    flag(values, "with_content", "Include details", CONTENT),
  ];
  async function send() {
    dialog.say("Sending a test…");
    drawTargets(dialog, await ask("/add", values), `Saved. ${SENT}`);
  }
  showForm(dialog, { title: "Add a notification", fields, words: "Test and save", send, back: () => show(dialog) });
}

// The list of all that waits for the person, and the switch for the browser's notifications.
import { button, buttonRow, element, hint, present, setText } from "../lib/dom.js";
import { goToChat } from "../lib/go-to-chat.js";
import { NO_ANSWER } from "../lib/requests.js";
import { notifying, setNotifying } from "../shell/notify.js";
import { look, waitingNow, watchers } from "../shell/waiting.js";
import { listDialog } from "./list-dialog.js";

const NOTIFYING = {
  off: "This browser can tell you when a chore needs you or has ended, as long as Footwork is open in a tab.",
  on: "This browser tells you when a chore needs you or has ended, as long as Footwork is open in a tab.",
  blocked: "This browser blocks Footwork's notifications. Allow them with the button to the left of the address.",
  impossible: "This browser cannot show Footwork's notifications. Under Settings you can have them sent another way.",
};

const list = element("div");
const about = element("p", { className: "hint", role: "status" });
const toggle = button("", async () => {
  await setNotifying(notifying() !== "on");
  drawSwitch();
});
const notifications = element("section", {}, element("h3", {}, "Notifications"), about, buttonRow(toggle));
const dialog = listDialog("footwork-waiting", "Needs you", list, notifications);
let drawn = "";

export function openWaiting() {
  drawn = "";
  dialog.open();
  drawSwitch();
  draw(waitingNow());
  ask([]);
}

watchers.add(draw);

/** @param {string[]} dismiss */
async function ask(dismiss) {
  const ok = await look(dismiss);
  dialog.tell(ok ? "" : NO_ANSWER, ok && dismiss.length ? "Dismissed." : "");
}

function drawSwitch() {
  const state = notifying();
  setText(about, NOTIFYING[state]);
  toggle.hidden = state === "blocked" || state === "impossible";
  toggle.textContent = state === "on" ? "Turn off notifications" : "Turn on notifications";
}

/** @param {Waiting} waiting */
function draw(waiting) {
  if (!waiting || !dialog.isOpen() || drawn === JSON.stringify(waiting.needs)) return;
  const { needs } = waiting;
  drawn = JSON.stringify(needs);
  const over = needs.filter((each) => each.can_dismiss).map(({ key }) => key);
  const focused = list.contains(document.activeElement) && document.activeElement.id;
  list.replaceChildren(
    ...present([
      needs.length ? element("ul", {}, ...needs.map(row)) : element("p", {}, "Nothing is waiting for you."),
      over.length > 1 &&
        buttonRow(
          button(over.length === needs.length ? "Dismiss all" : "Dismiss all that have ended", () => ask(over)),
        ),
    ]),
  );
  if (focused) document.getElementById(focused)?.focus();
  dialog.tell("");
}

/** @param {Need} need */
function row({ key, chat, title, words, since, can_dismiss }) {
  const when = since && new Date(since).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  /** @param {MouseEvent} event */
  async function open(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    /** @type {HTMLDialogElement} */ (list.parentElement).close();
    // A schedule whose chat was deleted has none until its next run.
    chat ? goToChat(chat) : (await import("./routines/list.js")).openRoutines();
  }
  const href = chat ? `/thread/${chat}` : "/";
  const link = element("a", { id: `open ${key}`, className: "name", dir: "auto", href, onclick: open }, title);
  // The second half of a double click would land on the next row's button.
  const dismiss = ({ detail }) => detail < 2 && ask([key]);
  return element(
    "li",
    {},
    element("div", {}, link, hint([words, when].filter(Boolean).join(" · "))),
    can_dismiss && button("Dismiss", dismiss, { id: `dismiss ${key}`, ariaLabel: `Dismiss: ${title}` }),
  );
}

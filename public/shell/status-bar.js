// The bar above the message box. Chainlit's own Stop button exists only while the box is locked, and ours never is.
import { button, element } from "../lib/dom.js";
import { onMessage, sendMessage } from "../lib/messages.js";
import { request } from "../lib/requests.js";
import { openSettings } from "./header.js";

const activity = element("span", { className: "activity", role: "status" });
const quiet = (words, onclick) => button(words, onclick, { className: "quiet" });
const watch = quiet("Watch", () => sendMessage("watch"));
const plan = quiet("Plan first", () => planFirst(plan.ariaPressed !== "true"));
const record = quiet("Record a routine", () => sendMessage("record"));
const logins = quiet("Logins", () => openSettings("logins"));
const model = quiet("", () => (canChooseModel ? sendMessage("choose-model") : openSettings("model")));
const spend = element("span", { className: "spend", title: "What your chats have cost in AI models" });
const goOn = button("Resume", () => press("hand-back"), { className: "hands-back" });
const finish = button("Finish", () => press("hand-back"), { className: "hands-back" });
const resume = button("Continue", () => press("continue"));
const stop = button("Stop", () => press("stop"));
const bar = element("div", { id: "footwork-status", hidden: true });
bar.append(activity, watch, record, plan, logins, model, spend, goOn, finish, resume, stop);

function press(what) {
  sendMessage(what);
  // The button is about to go, and would take the keyboard's place in the page with it.
  focusBox();
}

function focusBox() {
  // On a phone this would raise the keyboard over what there is to read.
  if (matchMedia("(pointer: fine)").matches) document.getElementById("chat-input")?.focus();
}

onMessage("decide", focusBox);

// The choice is the person's, so it follows them from chat to chat.
function planFirst(on) {
  localStorage.footworkPlanFirst = on;
  sendMessage("plan-first", { on });
}

let state = "idle";
let canChooseModel = false;
let chat = null;

/** Unlike the address, this knows a chat in which nothing has been said yet. */
export const shownChat = () => chat;

const nameModel = (name) => (model.textContent = name ? `Model: ${name}` : "Choose a model");
onMessage("model-changed", (now) => nameModel(now.model));

onMessage("status", (status) => {
  ({ state, canChooseModel, chat } = status);
  const busy = state !== "idle" && state !== "unfinished";
  const wanted = localStorage.footworkPlanFirst;
  if (wanted && wanted !== String(status.planFirst)) planFirst(wanted === "true");
  bar.hidden = false;
  bar.dataset.state = state;
  activity.textContent = status.activity;
  stop.hidden = !busy;
  resume.hidden = state !== "unfinished";
  goOn.hidden = state !== "held";
  goOn.textContent = status.hasBrowser ? "Hand back" : "Resume";
  finish.hidden = state !== "recording";
  watch.hidden = !status.hasPage && finish.hidden;
  record.hidden = busy;
  plan.hidden = busy;
  // That page offers to stay signed in on the site that is open.
  logins.hidden = busy || !status.hasPage;
  plan.ariaPressed = String(status.planFirst);
  model.hidden = busy || !(status.model || status.canChooseModel);
  model.classList.toggle("dispensable", !canChooseModel);
  nameModel(status.model);
  spend.textContent = status.spend ?? "";
  spend.hidden = !status.spend;
  keepStatusBar();
  // Chainlit's side bar is what moves the page to the chat's own address, and on a phone there is none.
  if (status.begun && location.pathname === "/" && !document.querySelector("[data-sidebar=sidebar]"))
    history.replaceState(history.state, "", `/thread/${status.chat}`);
  if (state === "waiting" && document.activeElement === document.body) focusBox();
});

// Chainlit does not say when its socket drops, and a bar that looks busy for ever would be a lie.
setInterval(async () => {
  if (stop.hidden || (await request("/health"))) return;
  for (const each of bar.querySelectorAll("button")) each.hidden = true;
  bar.dataset.state = "offline";
  activity.textContent = "Footwork is not running. Start it again; this chat is saved.";
}, 2000);

export function keepStatusBar() {
  const composer = document.getElementById("message-composer");
  if (composer && composer.previousElementSibling !== bar) composer.before(bar);
}

// The bar above the message box. Chainlit's own Stop button exists only while the box is locked, and ours never is.

import { memoryButton } from "./memories.js";
import { rulesButton } from "./site-rules.js";

// Chainlit passes window messages to the server, and the server's back to the window.
const tell = (what, more) => window.postMessage({ footwork: what, ...more }, location.origin);

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

const activity = element("span", { className: "activity", role: "status" });
const quiet = (textContent, onclick) => element("button", { type: "button", className: "quiet", textContent, onclick });
const watch = quiet("Watch", () => tell("watch"));
const plan = quiet("Plan first", () => planFirst(plan.ariaPressed !== "true"));
const logins = quiet("Logins", () => tell("show-logins"));
const model = quiet("", () => tell("choose-model"));
const spend = element("span", { className: "spend", title: "What your chats have cost in AI models" });
const goOn = element("button", { type: "button", textContent: "Resume", onclick: () => press("hand-back") });
const resume = element("button", { type: "button", textContent: "Continue", onclick: () => press("continue") });
const stop = element("button", { type: "button", textContent: "Stop", onclick: () => press("stop") });
const bar = element("div", { id: "footwork-status", hidden: true });
bar.append(activity, watch, plan, memoryButton, rulesButton, logins, model, spend, goOn, resume, stop);

function press(what) {
  tell(what);
  // The button is about to go, and would take the keyboard's place in the page with it.
  focusBox();
}

function focusBox() {
  // On a phone this would raise the keyboard over what there is to read.
  if (matchMedia("(pointer: fine)").matches) document.getElementById("chat-input")?.focus();
}

// The choice is the person's, so it follows them from chat to chat.
function planFirst(on) {
  localStorage.footworkPlanFirst = on;
  tell("plan-first", { on });
}

let state = "idle";
let attaching = false;

window.addEventListener("message", ({ source, data }) => {
  if (source !== window || data?.footwork !== "status") return;
  state = data.state;
  const busy = state !== "idle" && state !== "unfinished";
  const wanted = localStorage.footworkPlanFirst;
  if (wanted && wanted !== String(data.planFirst)) planFirst(wanted === "true");
  bar.hidden = false;
  bar.dataset.state = state;
  activity.textContent = data.activity;
  stop.hidden = !busy;
  resume.hidden = state !== "unfinished";
  goOn.hidden = state !== "held";
  watch.hidden = !data.hasPage;
  plan.hidden = logins.hidden = busy;
  plan.ariaPressed = String(data.planFirst);
  model.hidden = busy || !(data.model || data.canChooseModel);
  model.disabled = !data.canChooseModel;
  model.textContent = data.model ? `Model: ${data.model}` : "Choose a model";
  spend.textContent = data.spend ?? "";
  spend.hidden = !data.spend;
  attaching = false;
  keepStatusBar();
  // Chainlit's side bar is what moves the page to the chat's own address, and on a phone there is none.
  if (data.begun && location.pathname === "/" && !document.querySelector("[data-sidebar=sidebar]"))
    history.replaceState(history.state, "", `/thread/${data.chat}`);
  if (state === "waiting" && document.activeElement === document.body) focusBox();
});

// Chainlit does not say when its socket drops, and a bar that looks busy for ever would be a lie.
setInterval(async () => {
  if (stop.hidden || (await fetch("/health").catch(() => null))) return;
  for (const button of bar.querySelectorAll("button")) button.hidden = true;
  bar.dataset.state = "offline";
  activity.textContent = "Footwork is not running. Start it again; this chat is saved.";
}, 2000);

export function keepStatusBar() {
  const composer = document.getElementById("message-composer");
  if (composer && composer.previousElementSibling !== bar) composer.before(bar);
  if (state === "waiting" && !attaching && document.getElementById("attachments")) {
    attaching = true;
    tell("attaching");
  }
}

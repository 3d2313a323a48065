// The bar above the message box. Chainlit's own Stop button exists only while the box is locked, and ours never is.

// Chainlit passes window messages to the server, and the server's back to the window.
const tell = (what) => window.postMessage({ footwork: what }, location.origin);

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

const activity = element("span", { className: "activity", role: "status" });
const model = element("button", { type: "button", className: "quiet", onclick: () => tell("choose-model") });
const resume = element("button", { type: "button", textContent: "Continue", onclick: () => press("continue") });
const stop = element("button", { type: "button", textContent: "Stop", onclick: () => press("stop") });
const bar = element("div", { id: "footwork-status", hidden: true });
bar.append(activity, model, resume, stop);

function press(what) {
  tell(what);
  // The button is about to go, and would take the keyboard's place in the page with it.
  focusBox();
}

function focusBox() {
  // On a phone this would raise the keyboard over what there is to read.
  if (matchMedia("(pointer: fine)").matches) document.getElementById("chat-input")?.focus();
}

let state = "idle";
let attaching = false;

window.addEventListener("message", ({ source, data }) => {
  if (source !== window || data?.footwork !== "status") return;
  state = data.state;
  const busy = state === "working" || state === "waiting";
  bar.hidden = false;
  bar.dataset.state = state;
  activity.textContent = data.activity;
  stop.hidden = !busy;
  resume.hidden = state !== "paused";
  model.hidden = busy || !(data.model || data.canChooseModel);
  model.disabled = !data.canChooseModel;
  model.textContent = data.model ? `Model: ${data.model}` : "Choose a model";
  attaching = false;
  keepStatusBar();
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

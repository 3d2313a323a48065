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
});

export function keepStatusBar() {
  const composer = document.getElementById("message-composer");
  if (composer && composer.previousElementSibling !== bar) composer.before(bar);
  if (state === "waiting" && !attaching && document.getElementById("attachments")) {
    attaching = true;
    tell("attaching");
  }
}

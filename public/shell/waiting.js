// Where the person is needed: marks in the side bar, the tab's title, and the ways into the list of it all.
import { currentChat } from "../lib/current-chat.js";
import { button, element, setText } from "../lib/dom.js";
import { onMessage, sendMessage } from "../lib/messages.js";
import { tryPost } from "../lib/requests.js";
import { notifyOfChanges } from "./notify.js";

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
const SECONDS_BETWEEN_LOOKS = 3;
const MARKS = { waits: "Needs you", works: "At work" };
const title = document.title;

/** @type {Waiting} */
let now = null;
let next = 0;
let asked = 0;
let answered = 0;
let ownChat = null;
/** The chats that the side bar has had its chance to list. */
const known = new Set();
const unlisted = new Set();
/** @type {Set<(waiting: Waiting) => void>} */
export const watchers = new Set();
export const waitingNow = () => now;

const openList = async () => (await import("../dialogs/waiting.js")).openWaiting();
const count = element("span", { className: "count" });
const entry = button("Needs you", fromSideBar, { id: "footwork-waiting-entry", ariaHasPopup: "dialog" });
entry.append(" ", count);
// For when the side bar is shut, as it is on a phone.
const strip = button("", openList, { id: "footwork-waiting-strip", ariaHasPopup: "dialog", hidden: true });
const spoken = element("p", { className: "sr-only", ariaLive: "polite" });
document.body.append(spoken);

async function fromSideBar() {
  // On a phone the side bar is a dialog itself, and would keep the focus and the pointer.
  const sheet = entry.closest("[role=dialog]");
  sheet?.querySelector("#sidebar-trigger-button").click();
  await new Promise(requestAnimationFrame);
  await Promise.allSettled(sheet?.getAnimations().map(({ finished }) => finished) ?? []);
  openList();
}

/**
 * Also tells Footwork the person's time zone. Returns whether it answered.
 * @param {string[]} dismiss
 */
export async function look(dismiss = []) {
  const number = ++asked;
  const chat = document.hidden ? null : currentChat();
  // A tab that was left open on another computer may be in another zone.
  const { ok, answer } = await tryPost("/footwork/waiting", {
    zone: now && document.hidden ? "" : zone,
    chat,
    dismiss,
  });
  clearTimeout(next);
  next = window.setTimeout(() => look(), SECONDS_BETWEEN_LOOKS * 1000);
  if (ok && answer && number > answered) {
    answered = number;
    takeIn(answer);
  }
  return ok;
}

/** @param {Waiting} answer */
function takeIn(answer) {
  for (const chat of [answer.newest, ...Object.keys(answer.working), ...answer.needs.map((each) => each.chat)]) {
    if (now && chat && !known.has(chat)) unlisted.add(chat);
    known.add(chat);
  }
  if (now) notifyOfChanges(now, answer);
  now = answer;
  keepWaiting();
  for (const watcher of watchers) watcher(now);
}

export function keepWaiting() {
  const sideBar = document.querySelector("[data-sidebar=header]");
  if (sideBar && entry.parentElement !== sideBar) sideBar.append(entry);
  const header = document.getElementById("header");
  if (header && header.nextElementSibling !== strip) header.after(strip);
  if (!now) return;

  const all = now.needs.length;
  const elsewhere = now.needs.filter(({ chat }) => !chat || chat !== currentChat()).length;
  const words = elsewhere === 1 ? "1 chat needs you" : `${elsewhere} chats need you`;
  setText(count, all ? String(all) : "");
  setText(strip, words);
  setText(spoken, elsewhere ? `${words}.` : "");
  strip.hidden = !elsewhere;
  const state = all ? `(${all}) ${MARKS.waits}` : Object.keys(now.working).length > 0 && MARKS.works;
  const wanted = state ? `${state} · ${title}` : title;
  if (document.title !== wanted) document.title = wanted;
  keepMarks();
}

function keepMarks() {
  const list = document.getElementById("thread-history");
  if (!list) return;
  /** @type {Map<string, keyof typeof MARKS>} */
  const states = new Map();
  for (const chat of Object.keys(now.working)) states.set(`thread-${chat}`, "works");
  for (const { chat } of now.needs) states.set(`thread-${chat}`, "waits");
  for (const mark of list.querySelectorAll(".footwork-mark")) {
    if (mark.dataset.state !== states.get(mark.closest("li").id)) mark.remove();
  }
  for (const [id, state] of states) {
    const name = document.getElementById(id)?.querySelector(".truncate");
    if (!name || name.parentElement.querySelector(".footwork-mark")) continue;
    const mark = element("span", { className: "footwork-mark", role: "img", ariaLabel: MARKS[state] });
    mark.title = MARKS[(mark.dataset.state = state)];
    name.before(mark);
  }
  // Another tab, a schedule or a program has begun a chat.
  if ([...unlisted].some((chat) => chat !== ownChat && !document.getElementById(`thread-${chat}`)))
    sendMessage("list-chats");
  unlisted.clear();
}

look();
let latest = "";
onMessage("status", ({ chat, state }) => {
  ownChat = chat;
  if (latest === `${chat} ${state}`) return;
  latest = `${chat} ${state}`;
  look();
});
document.addEventListener("visibilitychange", () => document.hidden || look());

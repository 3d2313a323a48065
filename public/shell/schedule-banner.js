// A banner, in whichever chat is open, for a schedule that waits for the person or has something to tell.
import { currentChat } from "../lib/current-chat.js";
import { button, element } from "../lib/dom.js";
import { onMessage, sendMessage } from "../lib/messages.js";
import { tryPost } from "../lib/requests.js";

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
const SECONDS_BETWEEN_LOOKS = 5;
const MARK = "● ";

const banner = element("div", { id: "footwork-news", role: "status" });
document.body.append(banner);
let shown = "[]";
let chats = null;
let next;

/** @param {ScheduleNews} news */
function line({ id, chat, words, waiting }) {
  return element(
    "p",
    {},
    element("span", { dir: "auto" }, words),
    chat && element("a", { href: `/thread/${chat}` }, "Open"),
    !waiting && button("×", () => look(id), { ariaLabel: `Dismiss: ${words}` }),
  );
}

/** This also tells Footwork the person's time zone. */
export async function look(dismissed = 0) {
  const chat = document.hidden ? null : currentChat();
  const reply = await tryPost("/footwork/schedules/news", { zone, chat, id: dismissed });
  const answer = reply.ok ? reply.answer : null;
  if (answer) {
    if (chats && answer.chats.some((each) => each && !chats.includes(each))) sendMessage("list-chats");
    chats = answer.chats;
  }
  clearTimeout(next);
  if (chats?.length !== 0) next = setTimeout(() => look(), SECONDS_BETWEEN_LOOKS * 1000);
  const news = (answer?.news ?? []).filter((each) => !chat || each.chat !== chat).sort((a, b) => b.waiting - a.waiting);
  document.title = (news.length ? MARK : "") + document.title.replace(MARK, "");
  if (shown === JSON.stringify(news)) return;
  shown = JSON.stringify(news);
  banner.replaceChildren(...news.slice(0, 3).map(line));
}

look();
// With no schedule nothing is polled, so look whenever one may have been made: by a run, or in another window.
let state = "idle";
onMessage("status", (status) => {
  if (status.state === state) return;
  state = status.state;
  if (["idle", "unfinished"].includes(state)) look();
});
window.addEventListener("focus", () => look());
document.addEventListener("visibilitychange", () => document.hidden || look());

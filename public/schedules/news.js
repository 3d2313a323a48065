// A banner, in whichever chat is open, for a schedule that waits for the person or has something to tell.
import { button, element } from "../dom.js";

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
const SECONDS_BETWEEN_LOOKS = 5;
const MARK = "● ";

const banner = element("div", { id: "footwork-news", role: "status" });
document.body.append(banner);
let shown = "[]";
let chats = null;
let next;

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
  const chat = (!document.hidden && location.pathname.match(/^\/thread\/([\w-]+)/)?.[1]) || null;
  const body = JSON.stringify({ zone, chat, id: dismissed });
  const response = await fetch("/footwork/schedules/news", { method: "POST", body }).catch(() => null);
  const answer = response?.ok ? await response.json().catch(() => null) : null;
  if (answer) {
    if (chats && answer.chats.some((each) => each && !chats.includes(each)))
      window.postMessage({ footwork: "list-chats" }, location.origin);
    chats = answer.chats;
  }
  clearTimeout(next);
  if (chats?.length !== 0) next = setTimeout(() => look(), SECONDS_BETWEEN_LOOKS * 1000);
  const news = (answer?.news ?? []).filter((each) => !chat || each.chat !== chat).sort((a, b) => b.waiting - a.waiting);
  document.title = (news.length ? MARK : "") + document.title.replace(MARK, "");
  if (shown !== (shown = JSON.stringify(news))) banner.replaceChildren(...news.slice(0, 3).map(line));
}

look();
// With no schedule nothing is polled, so look whenever one may have been made: by a run, or in another window.
let state = "idle";
window.addEventListener("message", ({ source, data }) => {
  if (source !== window || data?.footwork !== "status") return;
  if (state !== (state = data.state) && ["idle", "unfinished"].includes(state)) look();
});
window.addEventListener("focus", () => look());
document.addEventListener("visibilitychange", () => document.hidden || look());

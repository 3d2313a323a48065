// A banner, in whichever chat is open, for a schedule that waits for the person or has something to tell.
import { button, element } from "../dom.js";

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
const SECONDS_BETWEEN_LOOKS = 5;
const MARK = "● ";

const banner = element("div", { id: "footwork-news", role: "status" });
document.body.append(banner);
let shown = "[]";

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
async function look(dismissed = 0) {
  const chat = (!document.hidden && location.pathname.match(/^\/thread\/([\w-]+)/)?.[1]) || null;
  const body = JSON.stringify({ zone, chat, id: dismissed });
  const response = await fetch("/footwork/schedules/news", { method: "POST", body }).catch(() => null);
  const all = response?.ok ? await response.json().catch(() => []) : [];
  const news = all.filter((each) => !chat || each.chat !== chat).sort((a, b) => b.waiting - a.waiting);
  document.title = (news.length ? MARK : "") + document.title.replace(MARK, "");
  if (shown !== (shown = JSON.stringify(news))) banner.replaceChildren(...news.slice(0, 3).map(line));
}

look();
setInterval(() => look(), SECONDS_BETWEEN_LOOKS * 1000);
document.addEventListener("visibilitychange", () => look());

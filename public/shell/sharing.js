// The Share button of the open chat, and the side bar's list of the chats that colleagues have shared.
import { currentChat } from "../lib/current-chat.js";
import { addStyleSheet, button, element, setText } from "../lib/dom.js";
import { tryPost } from "../lib/requests.js";

const SECONDS_BETWEEN_LOOKS = 5;
/** @type {{ hasAccounts: boolean, own: string[], received: { chat: string, title: string, by: string }[] }} */
let now = null;
let next = 0;

const open = async () => (await import("../dialogs/share-chat.js")).openShareChat(currentChat(), look);
const entry = button("Share", open, {
  id: "footwork-share-entry",
  ariaHasPopup: "dialog",
  title: "Choose which colleagues can read this chat",
});
const heading = element("summary");
const list = element("ul");
const received = element("details", { id: "footwork-shared-chats", open: true }, heading, list);

const listed = ({ chat, title, by }) =>
  element(
    "li",
    {},
    element(
      "a",
      { href: `/thread/${chat}`, title },
      element("span", { dir: "auto" }, title),
      element("small", {}, `from ${by}`),
    ),
  );

async function look() {
  const { ok, answer } = now && document.hidden ? { ok: false, answer: null } : await tryPost("/footwork/shared/list");
  // Turning accounts on ends this page's sign-in, so without them there is nothing to wait for.
  if (ok && answer?.hasAccounts === false) return;
  clearTimeout(next);
  next = window.setTimeout(look, SECONDS_BETWEEN_LOOKS * 1000);
  if (!ok || !answer) return;
  if (!now) await addStyleSheet(new URL("sharing.css", import.meta.url));
  if (JSON.stringify(answer.received) !== JSON.stringify(now?.received)) {
    list.replaceChildren(...answer.received.map(listed));
    heading.textContent = `Shared with you (${answer.received.length})`;
    received.hidden = !answer.received.length;
  }
  now = answer;
  keepSharing();
}

export function keepSharing() {
  if (!now) return;
  const sideBar = document.querySelector("[data-sidebar=header]");
  if (sideBar && sideBar.nextElementSibling !== received) sideBar.after(received);
  if (!entry.isConnected) document.getElementById("theme-toggle")?.before(entry);
  entry.hidden = !currentChat();
  setText(entry, now.own.includes(currentChat()) ? "Shared" : "Share");
}

look();

import { currentChat } from "./current-chat.js";

/**
 * Opens it without loading the page again. Chainlit follows the address as it does after Back.
 * @param {string} chat
 */
export function goToChat(chat) {
  if (chat === currentChat()) return;
  history.pushState(null, "", `/thread/${chat}`);
  window.dispatchEvent(new PopStateEvent("popstate"));
}

/** Leaves an address that leads to no chat, and keeps the words that say why on the screen. */
export function goToNewChat() {
  history.replaceState(null, "", "/");
  window.dispatchEvent(new PopStateEvent("popstate"));
}

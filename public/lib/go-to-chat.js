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

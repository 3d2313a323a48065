// What Footwork adds to Chainlit's page. React rebuilds that page freely, so each part is put back after any change.
import { keepAccountEntry } from "./dialogs/account.js";
import { element } from "./lib/dom.js";
import { goToNewChat } from "./lib/go-to-chat.js";
import { onMessage, sendMessage } from "./lib/messages.js";
import { NO_ANSWER, post, request, requestJson, tryPost } from "./lib/requests.js";
import { nameControls } from "./shell/accessibility.js";
import { followNewest } from "./shell/auto-scroll.js";
import { keepDraft } from "./shell/draft.js";
import { foldCode } from "./shell/folded-code.js";
import { keepGoneTeam } from "./shell/gone-team.js";
import { keepHeaderButtons } from "./shell/header.js";
import { keepHeldMessage } from "./shell/held-message.js";
import { leadPracticeLinks } from "./shell/practice-links.js";
import { keepSharing } from "./shell/sharing.js";
import { keepStatusBar } from "./shell/status-bar.js";
import { keepWaiting } from "./shell/waiting.js";
import "./live/panel.js";
import "./shell/chosen-team.js";
import "./shell/message-limits.js";
import "./shell/presence.js";
import "./shell/region.js";

// Chainlit lets the cards in elements/ import none of our files. Its own script runs after this one.
window.footwork = { NO_ANSWER, element, post, request, requestJson, sendMessage, tryPost };

// Chainlit would stay connected to it. Loaded anew, the page says that the chat is gone.
onMessage("chat-deleted", () => location.reload());
onMessage("chat-not-open", goToNewChat);

new MutationObserver(() => {
  keepDraft();
  keepStatusBar();
  keepHeldMessage();
  keepHeaderButtons();
  keepGoneTeam();
  keepAccountEntry();
  keepSharing();
  keepWaiting();
  nameControls();
  foldCode();
  leadPracticeLinks();
  followNewest();
}).observe(document.body, { childList: true, subtree: true });

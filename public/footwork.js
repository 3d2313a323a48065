// What Footwork adds to Chainlit's page. React rebuilds that page freely, so each part is put back after any change.
import { keepAccountEntry } from "./account.js";
import { keepDraft } from "./draft.js";
import { keepTeamsEntry } from "./editor/entry.js";
import { followNewest } from "./follow.js";
import { nameControls } from "./keyboard.js";
import "./live/panel.js";
import "./logins.js";
import "./refusals.js";
import { keepRoutinesEntry } from "./routines/entry.js";
import "./schedules/news.js";
import { keepStatusBar } from "./status-bar.js";

new MutationObserver(() => {
  keepDraft();
  keepStatusBar();
  keepTeamsEntry();
  keepRoutinesEntry();
  keepAccountEntry();
  nameControls();
  followNewest();
}).observe(document.body, { childList: true, subtree: true });

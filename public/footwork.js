// What Footwork adds to Chainlit's page. React rebuilds that page freely, so each part is put back after any change.
import { nameControls } from "./keyboard.js";
import { keepStatusBar } from "./status-bar.js";

new MutationObserver(() => {
  keepStatusBar();
  nameControls();
}).observe(document.body, { childList: true, subtree: true });

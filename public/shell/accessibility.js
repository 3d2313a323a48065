// Chainlit leaves some controls without a name or a way in by keyboard.
import { TO_THE_END } from "./auto-scroll.js";

const NAMES = {
  "#chat-input": "Message",
  "#chat-submit": "Send",
  "#upload-button": "Attach files",
  "#new-chat-button": "New chat",
  "#search-chats-button": "Search past chats",
  "#sidebar-trigger-button": "Show or hide past chats",
  "#thread-options": "Rename or delete this chat",
  "#chat-profiles": "Team",
  "#theme-toggle": "Theme",
  [TO_THE_END]: "Go to the end",
  "button:has(> .lucide-copy)": "Copy",
  "#attachments button:has(> .lucide-x)": "Remove this file",
};

// Selector, attribute, value.
const MENDS = [
  ["#upload-button", "role", "button"],
  ['ul[data-sidebar="menu"]:has(> #thread-history)', "role", "none"],
  // A past chat is a link around a button around its menu. Tab stops at the link and at the menu.
  ["#thread-history a > button", "tabindex", "-1"],
  ["#thread-history a > button", "role", "group"],
  ["#thread-options", "tabindex", "0"],
  ["#thread-options", "role", "button"],
  // Our own pictures are marks and icons, which stand beside their names.
  ['img[src*="/public/"]:not([alt])', "alt", ""],
  // So that the arrow keys can scroll it.
  ["pre > code, .prose div:has(> table)", "tabindex", "0"],
];

export function nameControls() {
  for (const [selector, name] of Object.entries(NAMES)) {
    for (const control of document.querySelectorAll(`${selector}:not([aria-label])`)) control.ariaLabel = name;
  }
  for (const [selector, attribute, value] of MENDS) {
    for (const part of document.querySelectorAll(`${selector}:not([${attribute}="${value}"])`))
      part.setAttribute(attribute, value);
  }
  // A group is not named by what it holds.
  for (const title of document.querySelectorAll("#thread-history a > button > span:not([id])")) {
    title.id = `title-of-${title.closest("li").id}`;
    title.parentElement.setAttribute("aria-labelledby", title.id);
  }
  for (const picture of document.querySelectorAll("img.inline-image:not([tabindex])")) {
    picture.tabIndex = 0;
    picture.title = "Enlarge";
  }
}

let enlarged = null;

document.addEventListener("keydown", (event) => {
  if (event.target.matches?.("img.inline-image") && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    enlarged = event.target;
    enlarged.click();
  }
});

// The enlarged picture's dialog does not know where the keyboard came from.
new MutationObserver(() => {
  if (enlarged && !document.querySelector("[role=dialog]") && document.activeElement === document.body) {
    enlarged.focus();
    enlarged = null;
  }
}).observe(document.body, { childList: true });

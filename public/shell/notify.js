// The browser's own notifications. They name no chat and quote nothing, since a locked screen may show them.
import { goToChat } from "../lib/go-to-chat.js";

// Longer than a tab in the background may take to hear of the same thing.
const MILLISECONDS_TO_CLAIM = 5 * 60_000;
/** @type {Partial<Record<Need["reason"], string>>} */
const WORDS = {
  approval: "A chore is waiting for your approval.",
  question: "A chore has a question for you.",
  needs_user: "A chore cannot go on without you.",
  limit: "A chore has paused at a limit.",
  interrupted: "A chore was cut off.",
  failed: "Something went wrong in a chore.",
  news: "A schedule has news for you.",
};
/** @type {Map<string, Notification>} */
const shown = new Map();

/** @returns {"impossible" | "blocked" | "on" | "off"} */
export function notifying() {
  // Android has the class, but shows only a service worker's.
  if (!("Notification" in window && navigator.locks) || navigator.userAgent.includes("Android")) return "impossible";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && !localStorage.footworkQuiet ? "on" : "off";
}

/**
 * Only for a press, since the browser may ask the person.
 * @param {boolean} on
 */
export async function setNotifying(on) {
  if (!on) return localStorage.setItem("footworkQuiet", "true");
  localStorage.removeItem("footworkQuiet");
  await Notification.requestPermission();
}

/**
 * @param {Waiting} before
 * @param {Waiting} now
 */
export function notifyOfChanges(before, now) {
  for (const { key } of before.needs.filter(({ key }) => !now.needs.some((each) => each.key === key))) {
    shown.get(key)?.close();
    shown.delete(key);
  }
  if (notifying() !== "on") return;
  for (const { key, chat, reason } of now.needs) {
    if (WORDS[reason] && !before.needs.some((each) => each.key === key)) tell(key, chat, WORDS[reason], now);
  }
  for (const [chat, run] of Object.entries(before.working)) {
    // A schedule that found nothing new has nothing to say.
    const goesOn = chat in now.working || now.scheduled.includes(chat) || now.needs.some((each) => each.chat === chat);
    if (!goesOn) tell(run, chat, "A chore has ended.", now);
  }
}

/**
 * Of all this browser's tabs, the first to claim it tells it.
 * @param {string} key
 * @param {string | null} chat
 * @param {string} body
 * @param {Waiting} now
 */
function tell(key, chat, body, { lookedAt }) {
  navigator.locks.request(`footwork-told ${key}`, { ifAvailable: true }, async (claim) => {
    if (!claim) return;
    if (!lookedAt.includes(chat)) {
      const notification = new Notification("Footwork", { body, tag: key });
      shown.set(key, notification);
      notification.onclick = () => {
        window.focus();
        notification.close();
        if (chat) goToChat(chat);
      };
    }
    await new Promise((done) => setTimeout(done, MILLISECONDS_TO_CLAIM));
  });
}

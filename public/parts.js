// What the Teams and Routines dialogs are made from.
import { button, element } from "./dom.js";

export const row = (...children) => element("div", { className: "buttons" }, ...children);
export const bullets = (lines) => element("ul", { className: "bullets" }, ...lines.map((l) => element("li", {}, l)));

/** The way into a dialog, for the page's header. */
export const headerButton = (words, onclick, more) =>
  button(words, onclick, {
    ariaHasPopup: "dialog",
    className:
      "h-9 px-2 rounded-md text-sm font-medium text-muted-foreground hover:bg-accent " +
      "focus-visible:outline-none focus-visible:ring-2 focus-visible:ring-ring",
    ...more,
  });

/** Throws what the server said was wrong. */
export async function post(path, values = {}) {
  const body = values instanceof Blob ? values : JSON.stringify(values);
  const response = await fetch(`/footwork/${path}`, { method: "POST", body }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Error("Footwork did not answer; check that it is running, and try again.");
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

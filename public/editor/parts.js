// What every view of the editor is made from.

import { element } from "../dom.js";

export { button, element, hint } from "../dom.js";

export const row = (...children) => element("div", { className: "buttons" }, ...children);
export const bullets = (lines) => element("ul", { className: "bullets" }, ...lines.map((l) => element("li", {}, l)));

/** Throws what the server said was wrong. */
export async function ask(path, values = {}) {
  const body = values instanceof Blob ? values : JSON.stringify(values);
  const response = await fetch(`/footwork/editor/${path}`, { method: "POST", body }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Error("Footwork did not answer; check that it is running, and try again.");
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

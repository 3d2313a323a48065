// What every view of the editor is made from.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (textContent, onclick, more) =>
  element("button", { type: "button", textContent, onclick, ...more });
export const hint = (text) => text && element("p", { className: "hint" }, text);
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

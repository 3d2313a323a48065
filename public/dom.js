// What Footwork's own parts of the page are made from. Whatever a page or a person supplies goes in as text.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (textContent, onclick, more) =>
  element("button", { type: "button", textContent, onclick, ...more });
export const hint = (text) => text && element("p", { className: "hint" }, text);

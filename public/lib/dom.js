// Makes the elements of Footwork's own parts of the page. Whatever a page or a person supplies goes in as text.

/**
 * Children that are falsy are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
export const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} textContent
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [more]
 */
export const button = (textContent, onclick, more) =>
  element("button", { type: "button", textContent, onclick, ...more });

/** @param {Child[]} buttons */
export const buttonRow = (...buttons) => element("div", { className: "buttons" }, ...buttons);

/** @param {string} text */
export const hint = (text) => text && element("p", { className: "hint" }, text);

/** @param {string[]} lines */
export const bullets = (lines) =>
  element("ul", { className: "bullets" }, ...lines.map((line) => element("li", {}, line)));

/**
 * A screen reader reads a status again whenever it is written, even with the same words.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Resolves once the sheet has loaded, or has failed to.
 * @param {URL} address
 */
export const addStyleSheet = (address) =>
  new Promise((done) => {
    document.head.append(element("link", { rel: "stylesheet", href: address.href, onload: done, onerror: done }));
  });

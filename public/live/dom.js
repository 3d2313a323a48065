// What the live view is made from.

import { element } from "../dom.js";

export { element };

export const button = (textContent, onclick, className = "") =>
  element("button", { type: "button", textContent, onclick, className });

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  back: "M19 12H5m6-6-6 6 6 6",
  reload: "M20 12a8 8 0 1 1-2.4-5.7L20 8.5M20 4v4.5h-4.5",
  close: "M6 6l12 12M18 6 6 18",
  enlarge: "M14 4h6v6m0-6-6 6M10 20H4v-6m0 6 6-6",
  zoom: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M20 20l-4.8-4.8M8 10.5h5M10.5 8v5",
  keyboard: "M3 6h18v12H3zM7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01M8 14.5h8",
};

export function iconButton(icon, name, onclick) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[icon]);
  svg.append(path);
  return element("button", { type: "button", className: `icon ${icon}`, ariaLabel: name, title: name, onclick }, svg);
}

/** A screen reader reads a status again whenever it is written, even with the same words. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

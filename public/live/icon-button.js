// The live view's buttons that show a picture in place of words.
import { element, svgElement } from "../lib/dom.js";

const ICONS = {
  back: "M19 12H5m6-6-6 6 6 6",
  reload: "M20 12a8 8 0 1 1-2.4-5.7L20 8.5M20 4v4.5h-4.5",
  close: "M6 6l12 12M18 6 6 18",
  enlarge: "M14 4h6v6m0-6-6 6M10 20H4v-6m0 6 6-6",
  zoom: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M20 20l-4.8-4.8M8 10.5h5M10.5 8v5",
  keyboard: "M3 6h18v12H3zM7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01M8 14.5h8",
};

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} name
 * @param {() => unknown} onclick
 */
export function iconButton(icon, name, onclick) {
  const svg = svgElement("svg", { viewBox: "0 0 24 24" }, svgElement("path", { d: ICONS[icon] }));
  return element("button", { type: "button", className: `icon ${icon}`, ariaLabel: name, title: name, onclick }, svg);
}

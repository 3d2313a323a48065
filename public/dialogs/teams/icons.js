// A team's icon, and choosing one.
import { element } from "../../lib/dom.js";
import { idOf } from "../fields.js";
import { inWords } from "./team.js";

const addressOf = (icon) => `/public/icons/teams/${icon}.svg`;

export const iconOf = (icon, alt = "") => element("img", { className: "icon", src: addressOf(icon), alt });

/**
 * `shown` follows the choice.
 * @param {Team} team
 * @param {string[]} icons
 * @param {HTMLImageElement} shown
 */
export function iconChoice(team, icons, shown) {
  const option = (icon) => {
    const oninput = () => {
      team.icon = icon;
      shown.src = addressOf(icon);
    };
    const radio = element("input", { type: "radio", name: idOf(team, "icon"), checked: icon === team.icon, oninput });
    return element("label", { title: inWords(icon) }, radio, iconOf(icon, inWords(icon)));
  };
  const options = element("div", { className: "icons" }, ...icons.map(option));
  return element("fieldset", { className: "field" }, element("legend", {}, "Icon"), options);
}

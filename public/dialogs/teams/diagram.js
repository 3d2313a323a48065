// The picture of who talks to whom: a column of boxes, with turns curving on its left and the rest on its right.
import { bullets, element, svgElement } from "../../lib/dom.js";
import { linksOf } from "./links.js";
import { KINDS, nameOf } from "./team.js";

const WIDTH = 320;
const BOX = { left: 78, width: 164, height: 40, pitch: 66 };
const LONGEST_NAME = 19;

/** @param {Agent} agent */
function box(agent, at) {
  const name = nameOf(agent);
  const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
  const x = BOX.width / 2;
  return svgElement(
    "g",
    { class: agent.kind ? "agent" : "step", transform: `translate(${BOX.left} ${at * BOX.pitch})` },
    svgElement("rect", { width: BOX.width, height: BOX.height, rx: agent.kind ? 8 : BOX.height / 2 }),
    svgElement("text", { x, y: agent.kind ? 18 : 25 }, short),
    agent.kind ? svgElement("text", { x, y: 32, class: "kind" }, KINDS[agent.kind][0]) : "",
  );
}

function head(x, y, degrees) {
  return svgElement("path", {
    class: "head",
    d: "M0 0l-7 -4v8z",
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

function arrow({ sort, both }, from, to) {
  const down = to > from ? 1 : -1;
  const middle = (at) => at * BOX.pitch + BOX.height / 2;
  const line = (d, ...heads) =>
    svgElement("g", { class: `arrow ${sort}` }, svgElement("path", { d }), ...heads.slice(0, 1 + both));
  if (Math.abs(to - from) === 1) {
    const x = WIDTH / 2 + { turn: down > 0 ? 0 : -20, handoff: 34 + down * 8, code: -40 }[sort];
    const [y1, y2] = [middle(from) + (down * BOX.height) / 2, middle(to) - (down * BOX.height) / 2];
    return line(`M${x} ${y1}V${y2}`, head(x, y2, 90 * down), head(x, y1, -90 * down));
  }
  const side = sort === "turn" ? -1 : 1;
  const x = WIDTH / 2 + (side * BOX.width) / 2;
  const [y1, y2] = [middle(from) + down * 8, middle(to) - down * 8];
  const out = x + side * Math.min(98, 22 + 15 * Math.abs(to - from));
  const facing = side > 0 ? 180 : 0;
  return line(`M${x} ${y1}C${out} ${y1} ${out} ${y2} ${x} ${y2}`, head(x, y2, facing), head(x, y1, facing));
}

/** @param {Team} crew */
export function diagrams(crew, holder = undefined) {
  const { boxes, arrows, words, warnings } = linksOf(crew, Boolean(holder));
  const height = (boxes.length - 1) * BOX.pitch + BOX.height;
  // The sentences below it say the same to a screen reader.
  const picture = svgElement(
    "svg",
    { viewBox: `0 -1 ${WIDTH} ${height + 2}`, "aria-hidden": true },
    ...boxes.map(box),
    ...arrows.map((each) => arrow(each, boxes.indexOf(each.from), boxes.indexOf(each.to))),
  );
  const keys = Object.entries({ turn: "Next turn", handoff: "Hands over", code: "Code and its output" })
    .filter(([sort]) => arrows.some((each) => each.sort === sort))
    .map(([className, meaning]) => element("span", { className }, meaning));
  return [
    element("h3", {}, holder ? `Inside ${nameOf(holder)}` : "Who talks to whom"),
    picture,
    ...(keys.length > 1 ? [element("p", { className: "key", ariaHidden: "true" }, ...keys)] : []),
    ...warnings.map((warning) => element("p", { className: "mistake" }, warning)),
    bullets(words),
    ...crew.agents.filter((agent) => agent.kind === "team").flatMap((agent) => diagrams(agent.team, agent)),
  ];
}

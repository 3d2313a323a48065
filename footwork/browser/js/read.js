// Copies what can be seen of the page into plain HTML, a part at a time, for conversion to Markdown.

const KEPT_TAGS =
  /^(h[1-6]|p|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|td|th|caption|pre|code|blockquote|strong|b|em|i|a|del|s|sup|sub)$/;
const TAGS_BY_ROLE = {
  table: "table",
  grid: "table",
  row: "tr",
  cell: "td",
  gridcell: "td",
  columnheader: "th",
  heading: "h2",
};
const PIECE = /.{1,400}(?:\s|$)|.{1,400}/gsu;

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function pieceOf(/** @type {Entry} */ { kind, element, role, text }) {
  if (kind === "text") return text;
  if (kind === "picture") return text.trim() && ` (picture: ${text}) `;
  if (role === "link") return element.textContent.trim() ? "" : nameOf(element, role);
  if (!isNativeField(holderOf(element)) && !isEditingHost(element)) return "";
  const { name, flags, secret, filled } = describe(element, role);
  const value = secret
    ? filled && "hidden"
    : (valueIn(holderOf(element), role) ?? flags.find((flag) => flag.endsWith("checked")));
  return ` (${value ? `${name}: ${value}` : name}) `;
}

function tagOf(/** @type {AnyElement} */ element) {
  const tag = TAGS_BY_ROLE[element.role] ?? element.localName;
  return KEPT_TAGS.test(tag) ? tag : isInline(styleOf(element)) || element.role === "rowgroup" ? null : "div";
}

const linkOf = (/** @type {AnyElement} */ element) =>
  element.localName === "a" && /^(https?|mailto|tel):/.test(element.href) ? element.href : "";

function openingTag(/** @type {AnyElement} */ element, tag) {
  const span = element.colSpan > 1 ? ` colspan="${element.colSpan}"` : "";
  return `<${tag}${linkOf(element) ? ` href="${escapeHtml(linkOf(element))}"` : span}>`;
}

/** The HTML for characters `start` to `end` of the page's text, in which a link counts with its address. */
function read({ start, end }) {
  const entries = walk(true);
  const unreached = beyondReach(entries);
  const swept = partlyDrawnLists.map(({ root }) => sweeps.get(root)).filter(Boolean);
  const listed = new Set();
  let [html, length, open, gap] = ["", 0, [], ""];

  function moveTo(element) {
    const path = [...lineage(element)].reverse();
    const shared = path.findIndex((each, depth) => open[depth] !== each);
    const kept = shared < 0 ? path.length : shared;
    const closing = open
      .slice(kept)
      .reverse()
      .map(tagOf)
      .filter(Boolean)
      .map((tag) => `</${tag}>`)
      .join("");
    const opening = path
      .slice(kept)
      .map((each) => (tagOf(each) ? openingTag(each, tagOf(each)) : ""))
      .join("");
    const inPre = path.some((each) => each.localName === "pre");
    const crossesBlock = [...open.slice(kept), ...path.slice(kept)].some((each) => !isInline(styleOf(each)));
    const between = crossesBlock ? "" : inPre ? gap : gap.includes("\n") ? "<br>" : gap && " ";
    html += closing + between + opening;
    [open, gap] = [path, ""];
  }

  /** All the rows that were seen in scrolling, in place of those that are drawn. Each part has the headings. */
  function addRows(/** @type {Sweep} */ done) {
    const { columns, rows } = sweptTable(done);
    const rowOfCells = (cells, tag) =>
      `<tr>${cells.map((each) => `<${tag}>${escapeHtml(each)}</${tag}>`).join("")}</tr>`;
    let kept = "";
    for (const cells of rows) {
      if (length >= start && length < end) kept += rowOfCells(cells, "td");
      length += cells.join(" | ").length + 4;
    }
    moveTo(null);
    if (kept)
      html += `<table>${rowOfCells(
        columns.map(([, name]) => name),
        "th",
      )}${kept}</table>`;
    listed.add(done);
  }

  for (const entry of entries) {
    const done = entry.element && swept.find(({ list }) => isWithin(entry.element, list.root));
    if (done) listed.has(done) || addRows(done);
    else if (entry.kind === "break") gap += entry.text ?? "\n";
    else if (entry.kind === "space") gap += entry.text ?? " ";
    else if (entry.kind === "cell") length >= start && length < end && moveTo(entry.element);
    else if (entry.kind !== "frame" && entry.kind !== "dialog") {
      for (const piece of (pieceOf(entry) || "").match(PIECE) ?? []) {
        notePiece(piece, length >= start && length < end);
        if (length >= start && length < end) {
          moveTo(entry.element);
          html += escapeHtml(piece);
        }
        length += piece.length + 2 + (entry.owner ? linkOf(entry.owner.element).length : 0);
        gap = "";
      }
    }
  }
  moveTo(null);
  listedFrames = [];
  const earlier = { swept: swept.length, is_cut_short: swept.some((each) => !each.isDone || each.problem) };
  return {
    html,
    length,
    ...unreached,
    ...earlier,
    items: entries.filter((entry) => entry.kind === "frame").map(frameItem),
  };
}

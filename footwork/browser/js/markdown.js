// Writes what an editor of rich text holds as Markdown, and keeps the place in the document of each character.

const STRETCH = /\n|[ \t\r]+|\u00a0+|[^ \t\r\n\u00a0\ufeff\u200b]+(?: [^ \t\r\n\u00a0\ufeff\u200b]+)*/g;
const READS_AS_BLOCK = /^(#{1,6} |[-+*] |>|1[.)] |```)/;
const READS_AS_MARK = /(?<![\p{L}\p{N}*])\*+[^\s*].*\*|(?<![\p{L}\p{N}_])_[^\s_].*_(?![\p{L}\p{N}])|`.+`|~~.+~~|\]\(/u;
const EDITORS_OWN = "button, svg, select, input, [data-mce-bogus=all], .block-list-appender, .ql-ui";
const CODE_BLOCK = "pre, .ql-code-block-container";
// A blank line sets these off.
const APART = `h1, h2, h3, h4, h5, h6, ul, ol, blockquote, table, [data-block]:not(li), ${CODE_BLOCK}`;
// The block editor keeps each paragraph in a field of its own.
const BLOCK_LIST = ".is-root-container";

/** Empty where it is the same as around the element. */
function ownStyle(/** @type {AnyElement} */ element, name) {
  const value = styleOf(element)[name];
  return value === styleOf(element.parentElement)[name] ? "" : value;
}

/** What opens and closes each kind of formatting that the element gives its text, by its tag, a style or a class. */
function marksOf(/** @type {AnyElement} */ element) {
  const { fontFamily } = element.style ?? {};
  const isByClass = element.className && !element.closest("a[href], [contenteditable=false]");
  const [fontWeight, fontStyle, textDecoration] = ["fontWeight", "fontStyle", "textDecorationLine"].map(
    (name) => element.style?.[name] || (isByClass && ownStyle(element, name)) || "",
  );
  return [
    element.matches("a[href]") && ["[", `](${element.getAttribute("href").replace(/[ ()]/g, escape)})`],
    (element.matches("b, strong") || /bold|[6-9]00/.test(fontWeight)) && ["**", "**"],
    (element.matches("i, em") || fontStyle === "italic") && ["*", "*"],
    (element.matches("s, del, strike") || /line-through/.test(textDecoration)) && ["~~", "~~"],
    (element.matches("code") || /monospace/.test(fontFamily)) && ["`", "`"],
  ].filter(Boolean);
}

/** Quill and Draft.js keep lists flat, and give each item its depth in a class. */
const depthOf = (/** @type {Element} */ item) => Number(/(?:ql-indent-|-depth)(\d)/.exec(item.className)?.[1] ?? 0);

function bulletOf(/** @type {AnyElement} */ item) {
  const isNumbered = (/** @type {AnyElement} */ each) =>
    (each.getAttribute("data-list") ?? (each.parentElement.matches("ol") && "ordered")) === "ordered";
  if (!isNumbered(item)) return "- ";
  let number = Number(item.parentElement.getAttribute("start") ?? 1);
  for (let each = item.previousElementSibling; each; each = each.previousElementSibling) {
    if (depthOf(each) > depthOf(item)) continue;
    if (depthOf(each) < depthOf(item) || !isNumbered(each)) break;
    number += 1;
  }
  return `${number}. `;
}

const headingMark = (/** @type {Element} */ element) =>
  /^h[1-6]$/.test(element.localName) ? `${"#".repeat(Number(element.localName[1]))} ` : "";

/** A title or a cell is no place for a list, so there "1. Steps" means what it says. */
const takesFormatting = (/** @type {AnyElement} */ editor) =>
  Boolean(editor.closest(BLOCK_LIST)) ||
  !editor.matches(
    "[contenteditable=plaintext-only], [aria-multiline=false], h1, h2, h3, h4, h5, h6, span, td, th, pre, code",
  );

/** Quill has no line breaks. Its paragraphs are only lines in a plain text, and in one that has blank lines. */
const hasLinesForParagraphs = (/** @type {AnyElement} */ editor) =>
  editor.matches(".ql-editor") && (!editor.querySelector(":not(p)") || Boolean(editor.querySelector("p > br")));

/** @returns {RichLine[]} */
function richLinesOf(/** @type {AnyElement} */ editor) {
  const lines = [];
  const apartBlocks = hasLinesForParagraphs(editor) ? APART : `p, ${APART}`;
  let [line, marker, isApart] = [null, null, false];

  function add(/** @type {RichPiece} */ piece, { indent, block, isCode }) {
    if (!line) lines.push((line = { prefix: marker ?? indent, indent, isApart, block, isCode, pieces: [] }));
    [marker, isApart] = [null, false];
    if (piece) line.pieces.push(piece);
  }

  function addLine(text, within) {
    line = null;
    if (text) add({ text, isMarkup: true }, within);
    else add(null, within);
    line = null;
  }

  function addText(/** @type {Text} */ node, within) {
    const keepsSpaces = /^(pre|break)/.test(styleOf(node.parentElement).whiteSpace);
    for (const { 0: text, index: offset } of node.data.matchAll(STRETCH)) {
      if (text === "\n" && keepsSpaces) breakLine(within);
      else if (text.trim()) add({ text, node, offset, marks: within.marks }, within);
      else if (keepsSpaces || text[0] === "\u00a0")
        add({ text: text.replaceAll("\u00a0", " "), node, offset, isSpace: true }, within);
      else if (line && !line.pieces.at(-1)?.mayCollapse)
        add({ text: " ", node, offset, isSpace: true, mayCollapse: true }, within);
    }
  }

  function breakLine(within) {
    add(within.inRow ? { text: " ", isSpace: true } : null, within);
    if (!within.inRow) line = null;
  }

  function addRow(/** @type {AnyElement} */ row, within) {
    line = null;
    for (const cell of row.cells) {
      add({ text: line ? " |" : "|", isMarkup: true }, within);
      const isEmpty = !cell.textContent.replace(/[\s\ufeff\u200b\u2060]/g, "") && !cell.querySelector("img[src]");
      add({ text: " ", cell: isEmpty ? cell : undefined }, within);
      if (!isEmpty) visitChildren(cell, { ...within, inRow: true });
    }
    add({ text: " |", isMarkup: true }, within);
    if (row.closest("table").querySelector("tr") === row) addLine(`${"| --- ".repeat(row.cells.length)}|`, within);
    line = null;
  }

  function addBlock(/** @type {AnyElement} */ element, outer) {
    const within = { ...outer };
    const isSetOff = !outer.inItem && !outer.isCode && element.matches(apartBlocks);
    const isFenced = !outer.isCode && element.matches(CODE_BLOCK);
    line = null;
    isApart ||= isSetOff;
    if (element.matches("li")) {
      // Quill keeps neighbouring lists of both kinds in one element.
      isApart ||= !depthOf(element) && !outer.inItem && bulletOf(element) === "1. ";
      marker = `${outer.indent}${"    ".repeat(depthOf(element))}${bulletOf(element)}`;
      Object.assign(within, { indent: marker.replace(/[^>]/g, " "), inItem: true });
    } else if (element.matches("blockquote")) within.indent += "> ";
    else if (headingMark(element)) marker = (marker ?? outer.indent) + headingMark(element);
    if (isFenced) addLine("```", outer);
    if (element.matches("hr")) addLine("---", outer);
    visitChildren(element, { ...within, isCode: outer.isCode || isFenced });
    if (isFenced) addLine("```", outer);
    line = null;
    if (element.matches("li") || headingMark(element)) marker = null;
    isApart ||= isSetOff;
  }

  function visitChildren(/** @type {AnyElement} */ parent, outer) {
    for (const child of parent.childNodes) {
      // Draft.js has one more element around all of its blocks.
      const within = parent === editor || parent.hasAttribute("data-contents") ? { ...outer, block: child } : outer;
      if (child instanceof Text) addText(child, within);
      else if (child instanceof Element) visit(child, within);
    }
  }

  function visit(/** @type {AnyElement} */ element, within) {
    const style = styleOf(element);
    if (isUndrawn(element, style) || style.visibility === "hidden" || element.matches(EDITORS_OWN)) return;
    // A placeholder lets clicks through to the empty line under it.
    if (style.pointerEvents === "none" && style.position === "absolute" && !element.isContentEditable) return;
    if (element.matches("br")) breakLine(within);
    else if (element.matches("img[src]")) {
      const address = element.getAttribute("src").replace(/^(data|blob):.*/s, "");
      add({ text: `![${element.alt}](${address})`, isMarkup: true }, within);
    } else if (element.matches("tr") && !within.inRow) addRow(element, within);
    else if (isInline(style) || (within.inRow && !element.previousSibling)) {
      const added = within.isCode
        ? []
        : marksOf(element).filter(([, end]) => !within.marks.some((each) => each[1] === end));
      visitChildren(element, { ...within, marks: [...within.marks, ...added] });
    } else if (within.inRow) {
      breakLine(within);
      visitChildren(element, within);
    } else addBlock(element, within);
  }

  // A field of the block editor is itself the heading or the item.
  const item = editor.closest(`${BLOCK_LIST} li`);
  if (editor.closest(BLOCK_LIST)) marker = item ? bulletOf(item) : headingMark(editor) || null;
  visitChildren(editor, { marks: [], indent: "", isCode: !takesFormatting(editor) });
  const holdsSomething = (/** @type {RichLine} */ each) => each.pieces.some((piece) => !piece.isSpace);
  return lines.slice(lines.findIndex(holdsSomething), lines.findLastIndex(holdsSomething) + 1);
}

/** Splits a piece so that a backslash stands before each sign that the pattern finds. */
function escaped(/** @type {RichPiece} */ piece, /** @type {RegExp} */ signs) {
  const cuts = [...piece.text.matchAll(signs)].map((each) => each.index);
  return [0, ...cuts].flatMap((cut, place) => [
    ...(place ? [{ text: "\\", isMarkup: true }] : []),
    { ...piece, text: piece.text.slice(cut, cuts[place]), offset: piece.offset + cut },
  ]);
}

/** The line with its marks, which must touch the words that they enclose. */
function markedUp(/** @type {RichLine} */ { prefix, pieces, isCode }) {
  const out = /** @type {RichPiece[]} */ ([{ text: prefix, isMarkup: true }]);
  const words = pieces.map((each) => (each.isMarkup ? "" : each.text)).join("");
  const signs = [
    READS_AS_MARK.test(words) && /[*_`~[]/.source,
    READS_AS_BLOCK.test(words) && !prefix.includes("#") && /^[-#+*>`]|(?<=^1)[.)]/.source,
  ];
  let [open, spaces] = [[], []];
  for (const piece of [...pieces, { text: "", isMarkup: true }]) {
    if (piece.isSpace) {
      spaces.push(piece);
      continue;
    }
    const marks = piece.marks ?? [];
    const ended = open.findIndex(([, end]) => !marks.some((each) => each[1] === end));
    const closed = ended < 0 ? [] : open.splice(ended).reverse();
    const opened = marks.filter(([, end]) => !open.some((each) => each[1] === end));
    const pattern = piece.node && !isCode && !marks.some(([start]) => start === "`") && signs.filter(Boolean).join("|");
    out.push(
      { text: closed.map(([, end]) => end).join(""), isMarkup: true },
      ...spaces.filter((each) => piece.text || !each.mayCollapse),
      { text: opened.map(([start]) => start).join(""), isMarkup: true },
      ...(pattern ? escaped(piece, new RegExp(pattern, "g")) : [piece]),
    );
    [open, spaces, signs[1]] = [[...open, ...opened], [], ""];
  }
  return out;
}

/**
 * Joined, the pieces are the Markdown. Without those that are markup they are its words, on the same lines.
 * @returns {RichPiece[]}
 */
function richPiecesOf(/** @type {AnyElement} */ editor) {
  return richLinesOf(editor).flatMap((line, place, lines) => {
    const isSameQuote = place && line.block === lines[place - 1].block && line.indent === lines[place - 1].indent;
    const blank = [{ text: isSameQuote ? line.indent.trimEnd() : "", isMarkup: true }, { text: "\n" }];
    const before = place ? [{ text: "\n" }, ...(line.isApart ? blank : [])] : [];
    return [...before, ...markedUp(line).map((piece) => ({ ...piece, block: line.block }))].filter((each) => each.text);
  });
}

const joined = (/** @type {RichPiece[]} */ pieces) => pieces.map((each) => each.text).join("");
const withoutMarkup = (/** @type {RichPiece[]} */ pieces) => pieces.filter((each) => !each.isMarkup);

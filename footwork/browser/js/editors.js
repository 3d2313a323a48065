// Editors of rich text and of code, each of which the view shows as one textbox; and the selection in rich text.

/** @param {AnyElement} element */
const isEditingHost = (element) =>
  element.isContentEditable ? !element.parentElement?.isContentEditable : Boolean(codeModelOf(element));

function editorText(/** @type {AnyElement} */ editor) {
  const around = codeEditorAround(editor);
  return around ? codeModelOf(around).text() : joined(richPiecesOf(editor));
}

/** @param {AnyElement} element */
const isRichText = (element) => element.isContentEditable && !codeEditorAround(element);

// Markdown has no way to write these, so a block that holds one is never written anew.
const BEYOND_MARKDOWN =
  "img[src], video, iframe, u, sub, sup, font, mark, [colspan], [rowspan], [contenteditable=false]:not(:empty), " +
  "[style*=color], [style*=font-size], [style*=underline], [style*=text-align], [class*=ql-align], [class*=ql-size], " +
  "input, [data-list$=checked], ol[start]:not([start='1']), table:is([border], [style]), :is(td, th):is([width], [style]), " +
  ".mce-content-body :is([class]:not([class^=mce-]), [style], [id]:not([id^=_mce]), [target])";

/** The editor that was last written in, and the document around it, which outlasts a block that is replaced. */
let written = /** @type {{ ref: string, whole: AnyElement }} */ (null);

/** All that a field holds. With `whole`, for a block of the block editor, all of the blocks. */
function fieldText({ ref, whole = false }) {
  const isKept = whole && written?.ref === ref && written.whole.isConnected;
  const own = isKept ? written.whole : holderElement({ ref });
  const element = (whole && own.closest(BLOCK_LIST)) || own;
  if (isSecret(element)) throw new Refusal("secret");
  if (!isRichText(element) && !element.matches(BLOCK_LIST)) return { text: valueIn(element, declaredRole(element)) };
  const pieces = richPiecesOf(element);
  return {
    text: joined(pieces),
    words: joined(withoutMarkup(pieces)),
    takes_formatting: takesFormatting(own),
    is_block: Boolean(own.closest(BLOCK_LIST)),
  };
}

function offsetOfText({ ref, text, inWords }) {
  return fieldText({ ref })[inWords ? "words" : "text"].indexOf(text);
}

/** Editors learn of a selection from an event that comes later, and some then wait for a frame. */
async function selectRange(/** @type {Range} */ range) {
  getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  await nextFrame();
  await nextFrame();
}

async function enterRichText(ref) {
  const editor = await enterField(ref);
  written = { ref, whole: editor.closest(BLOCK_LIST) ?? editor };
  // An editor puts its own selection back as it gets the focus.
  await nextFrame();
  return editor;
}

function rangeOver(/** @type {Node} */ node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

/** The empty line that was made for a paste to go into. */
let spareLine = /** @type {Element} */ (null);

/** For editors that follow their elements. Keys would leave the format of the first or last line behind. */
async function replaceByEmptyLine(/** @type {Range} */ range) {
  spareLine = document.createElement("p");
  spareLine.appendChild(document.createElement("br"));
  range.deleteContents();
  range.insertNode(spareLine);
  await nextFrame();
  const caret = rangeOver(spareLine);
  caret.collapse(true);
  await selectRange(caret);
}

/** Returns the keys that then empty the editor, and leave no heading or list for the new text to fall into. */
async function selectRichText({ ref }) {
  const editor = await enterRichText(ref);
  if (editor.matches(".ProseMirror, .mce-content-body")) return ["Control+a", "Backspace"];
  if (editor.matches(".ql-editor")) return replaceByEmptyLine(rangeOver(editor)).then(() => []);
  await selectRange(rangeOver(editor));
  return editor.textContent.replace(/[\ufeff\u200b]/g, "") || editorText(editor) ? ["Backspace"] : [];
}

/** Such an editor handles input itself, and its elements must not be changed behind its back. */
const keepsOwnModel = (editor) => textListeners.get(editor)?.has("beforeinput");

/** Makes ready to paste over the outermost blocks in a span of the Markdown. Returns the keys to press first. */
async function selectBlocks({ ref, span }) {
  const editor = await enterRichText(ref);
  const characters = charactersOf(editor, false);
  const range = document.createRange();
  range.setStartBefore(characters[span[0]].piece.block);
  range.setEndAfter(characters[span[1] - 1].piece.block);
  if (editor.matches(".ProseMirror")) await selectRange(range);
  else if (editor.matches(".ql-editor, .mce-content-body") || !(keepsOwnModel(editor) || paste(editor, {})))
    await replaceByEmptyLine(range);
  else return selectPassage({ ref, span, inWords: false }).then(() => ["Backspace"]);
  return [];
}

/** Whether an emptied editor is still a heading, a list or a quotation. The browser's own memory of bold is dropped. */
function keepsBlockFormat({ ref }) {
  const editor = holderElement({ ref });
  for (const style of ["bold", "italic", "underline", "strikeThrough"]) {
    const isOwn = styleOf(editor).fontWeight >= "600" && style === "bold";
    if (document.queryCommandState(style) && !isOwn && !editor.querySelector("h1, h2, h3, h4, h5, h6"))
      document.execCommand(style);
  }
  return !editor.closest(BLOCK_LIST) && Boolean(editor.querySelector("h1, h2, h3, h4, h5, h6, li, blockquote, pre"));
}

/** Leaves the caret where it is, or puts it at the end. Returns the words on either side of it. */
async function caretInRichText({ ref }) {
  const held = getSelection().rangeCount && getSelection().getRangeAt(0).cloneRange();
  const hasCaret = held && holderElement({ ref }).contains(held.commonAncestorContainer);
  const editor = await enterRichText(ref);
  const pieces = withoutMarkup(richPiecesOf(editor));
  const last = pieces.findLast((each) => each.node);
  const range = hasCaret ? held : rangeOver(last?.node ?? editor);
  if (!hasCaret) range.collapse();
  await selectRange(range);
  const sides = ["", "", ""];
  for (const { text, node, offset } of pieces.filter((each) => each.node)) {
    for (let at = 0; at < text.length; at++) {
      const isBefore = range.comparePoint(node, offset + at) < 0;
      sides[isBefore ? 0 : range.comparePoint(node, offset + at + 1) > 0 ? 2 : 1] += text[at];
    }
  }
  return [sides[0], sides[2]];
}

/** For each character of the Markdown or of its words, its piece and its offset in that piece's node. */
function charactersOf(editor, inWords) {
  const pieces = inWords ? withoutMarkup(richPiecesOf(editor)) : richPiecesOf(editor);
  return pieces.flatMap((piece) => piece.text.split("").map((_, at) => ({ piece, offset: piece.offset + at })));
}

/** Whether each span is only words, so that typing over it leaves all formatting as it is. */
function areOnlyWords({ ref, spans, inWords }) {
  const characters = charactersOf(holderElement({ ref }), inWords);
  return spans.every(([start, end]) => characters.slice(start, end).every(({ piece }) => piece.node));
}

/** Selects the words within a span. An empty span is a caret, on the side that no mark parts it from. */
async function selectPassage({ ref, span: [start, end], inWords }) {
  const characters = charactersOf(await enterRichText(ref), inWords);
  const words = characters.slice(start, end).filter(({ piece }) => piece.node);
  const range = document.createRange();
  const cell = start === end && characters[start - 1]?.piece.cell;
  if (cell) range.setStart(cell.querySelector("br")?.parentNode ?? cell, 0);
  else if (words.length) {
    range.setStart(words[0].piece.node, words[0].offset);
    range.setEnd(words.at(-1).piece.node, words.at(-1).offset + 1);
  } else {
    const isWord = (each) => each?.piece.node;
    const after = !isWord(characters[start - 1]) && isWord(characters[end]) && characters[end];
    const beside = after || characters.slice(0, start).findLast(isWord) || characters.find(isWord);
    range.setStart(beside.piece.node, beside.offset + (after ? 0 : 1));
  }
  await selectRange(range);
}

/**
 * Puts words over a span, and returns whether it could; if not, the span is left selected. As it types, the browser
 * turns spaces nearby into hard ones, which an editor that follows its elements would save.
 */
async function rewordPassage({ ref, span, inWords, text }) {
  await selectPassage({ ref, span, inWords });
  const editor = holderElement({ ref });
  const { startContainer: node, endContainer, startOffset, endOffset } = getSelection().getRangeAt(0);
  if (!(node instanceof Text) || node !== endContainer || styleOf(node.parentElement).whiteSpace !== "normal")
    return false;
  const reworded = node.data.slice(0, startOffset) + text + node.data.slice(endOffset);
  if (!reworded.trim() || / {2}/.test(text) || (!editor.matches(".mce-content-body") && keepsOwnModel(editor)))
    return false;
  node.replaceData(startOffset, endOffset - startOffset, text);
  getSelection().collapse(node, startOffset + text.length);
  editor.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertText", data: text }));
  echoKey(editor, text);
  return true;
}

/** The lines of the outermost blocks that the given lines lie in, and their span in the Markdown. */
function blocksAround({ ref, lines: [first, last] }) {
  const pieces = richPiecesOf(holderElement({ ref }));
  let line = 0;
  const placed = pieces.map(({ text, block }) => ({ block, line: text === "\n" ? line++ : line }));
  const touched = new Set(placed.filter((each) => each.line >= first && each.line <= last).map((each) => each.block));
  touched.delete(undefined);
  const isStyled = (each) =>
    each.matches(BEYOND_MARKDOWN) ||
    (each.matches("span[class]:not(:empty, a *, pre *, code *)") &&
      (ownStyle(each, "color") || /underline/.test(ownStyle(each, "textDecorationLine"))));
  const isBeyond = (block) => block instanceof Element && [block, ...block.querySelectorAll("*")].some(isStyled);
  if ([...touched].some(isBeyond)) throw new Refusal("beyond_markdown");
  const [start, end] = [
    placed.findIndex(({ block }) => touched.has(block)),
    placed.findLastIndex(({ block }) => touched.has(block)),
  ];
  return {
    lines: [Math.min(first, placed[start].line), Math.max(last, placed[end].line)],
    span: [joined(pieces.slice(0, start)).length, joined(pieces.slice(0, end + 1)).length],
  };
}

/** Hands the editor a paste of its own, which never touches the clipboard. Returns whether it took that. */
function paste(/** @type {AnyElement} */ editor, /** @type {Record<string, string>} */ forms, isPlain = false) {
  const [clipboardData, dataTransfer] = [new DataTransfer(), new DataTransfer()];
  for (const [type, data] of Object.entries(forms)) {
    clipboardData.setData(type, data);
    if (!isPlain || type === "text/plain") dataTransfer.setData(type, data);
  }
  const spreads = { bubbles: true, cancelable: true, composed: true };
  const before = editor.innerHTML;
  const isTaken = (event) => !editor.dispatchEvent(event) || editor.innerHTML !== before;
  return (
    isTaken(new ClipboardEvent("paste", { ...spreads, clipboardData })) ||
    isTaken(new InputEvent("beforeinput", { ...spreads, inputType: "insertFromPaste", dataTransfer }))
  );
}

/** Returns whether the text is in. An editor that is no library's gets plain text better by typing. */
async function pasteRichText({ ref, text, html, isPlain }) {
  const editor = holderElement({ ref });
  if (!isWithin(focusedElement(), editor)) throw new Refusal("unfocused");
  if (!takesFormatting(editor)) return false;
  // Quill's paragraphs are lines, so plain text keeps its blank ones.
  const forms = { "text/plain": text, ...(isPlain && editor.matches(".ql-editor") ? {} : { "text/html": html }) };
  const [isInSpareLine, next] = [editor.contains(spareLine), spareLine?.nextSibling];
  // In a paragraph, each typed line end would begin another.
  const needsHtml = !isPlain || editor.querySelector("p");
  const isIn = paste(editor, forms, isPlain) || Boolean(needsHtml && document.execCommand("insertHTML", false, html));
  await nextFrame();
  const last = next ? next.previousSibling : editor.lastChild;
  const isLeftOver = last instanceof HTMLParagraphElement && !last.textContent && last.previousSibling;
  if (isIn && isInSpareLine && isLeftOver && !isPlain) last.remove();
  spareLine = null;
  return isIn;
}

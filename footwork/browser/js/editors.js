// Editors of rich text.

/** @param {AnyElement} element */
const isEditingHost = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;

/** `innerText` would put a blank line between paragraphs, which nobody typed. */
function editorText(/** @type {AnyElement} */ editor) {
  const isBlock = (node) => node instanceof HTMLElement && !isInline(styleOf(node));
  const blocks = /** @type {AnyElement[]} */ ([...editor.childNodes]);
  const lines = blocks.every(isBlock) ? blocks.map((block) => block.innerText.trimEnd()) : [editor.innerText];
  return lines.join("\n").trim();
}

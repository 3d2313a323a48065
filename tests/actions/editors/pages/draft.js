import {
  CompositeDecorator,
  ContentState,
  convertFromHTML,
  convertToRaw,
  Editor,
  EditorState,
  RichUtils,
} from "draft-js";
import "draft-js/dist/Draft.css";
import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";

const TAGS = {
  "header-one": "h1",
  "header-two": "h2",
  unstyled: "p",
  blockquote: "blockquote",
  BOLD: "strong",
  ITALIC: "em",
};
const LISTS = { "unordered-list-item": "ul", "ordered-list-item": "ol" };
const links = {
  strategy: (block, found) => block.findEntityRanges((each) => each.getEntity() !== null, found),
  component: ({ contentState, entityKey, children }) =>
    createElement("a", { href: contentState.getEntity(entityKey).getData().url }, children),
};

/** From the editor's state, and not from what it draws. */
function asHtml({ blocks, entityMap }) {
  const elements = blocks.map(({ type, text, inlineStyleRanges, entityRanges }) => {
    const letters = [...text].map((each) => ({ "<": "&lt;", "&": "&amp;", "\n": "<br>" })[each] ?? each);
    for (const { offset, length, style, key } of [...inlineStyleRanges, ...entityRanges]) {
      letters[offset] = (style ? `<${TAGS[style]}>` : `<a href="${entityMap[key].data.url}">`) + letters[offset];
      letters[offset + length - 1] += `</${TAGS[style] ?? "a"}>`;
    }
    const [inner, list] = [letters.join(""), LISTS[type]];
    return list ? `<${list}><li>${inner}</li></${list}>` : `<${TAGS[type]}>${inner}</${TAGS[type]}>`;
  });
  return elements.join("").replace(/<\/([uo]l)><\1>/g, "");
}

function Page() {
  const [editorState, onChange] = useState(() => {
    const { contentBlocks } = convertFromHTML("<h1><b>Old</b> title</h1><ul><li>Old item</li></ul>");
    return EditorState.createWithContent(
      ContentState.createFromBlockArray(contentBlocks),
      new CompositeDecorator([links]),
    );
  });
  window.held = () => asHtml(convertToRaw(editorState.getCurrentContent()));
  const handleKeyCommand = (command, state) => {
    const next = RichUtils.handleKeyCommand(state, command);
    if (next) onChange(next);
    return next ? "handled" : "not-handled";
  };
  return createElement(Editor, { editorState, onChange, handleKeyCommand });
}
createRoot(document.querySelector("#editor")).render(createElement(Page));

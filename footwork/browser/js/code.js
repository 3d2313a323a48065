// Monaco, CodeMirror and Ace. They draw only the lines in view and rework what is typed, so their own models are used.

const CODE_EDITOR = ".monaco-editor[data-uri], .CodeMirror, .cm-scroller, .ace_editor";

// A bundled Monaco leaves no way from its elements to its editor, so the editor is caught as it is made: it listens
// on its container, and a moment later sets this property on itself.
const MONACO_PROPERTY = "_standaloneKeybindingService";
const monacoEditors = new WeakMap();
intercept(EventTarget.prototype, "addEventListener", (proceed, args, target) => {
  if (args[0] === "drop" && target instanceof Element && target.hasAttribute("data-keybinding-context")) {
    Reflect.defineProperty(Object.prototype, MONACO_PROPERTY, {
      configurable: true,
      set(value) {
        Object.defineProperty(this, MONACO_PROPERTY, { value, configurable: true, enumerable: true, writable: true });
        if (this.getContainerDomNode) monacoEditors.set(this.getContainerDomNode(), this);
      },
    });
    queueMicrotask(() => {
      delete Object.prototype[MONACO_PROPERTY];
      // What the container listens for does not make it a second control.
      if (monacoEditors.has(target)) mouseListeners.delete(target);
    });
  }
  return proceed(...args);
});

/** Counted from 0. The editors' own offsets count two for each line end of a Windows file. */
function lineAndColumn(/** @type {string} */ text, offset) {
  const lines = text.slice(0, offset).split("\n");
  return [lines.length - 1, lines.at(-1).length];
}

const offsetAt = (/** @type {string} */ text, line, column) =>
  text.split("\n", line).reduce((sum, each) => sum + each.length + 1, column);

/** @returns {TextModel} */
function monacoModel(element) {
  const editor =
    monacoEditors.get(element.parentElement) ??
    window.monaco?.editor?.getEditors?.().find((each) => each.getDomNode() === element);
  const model = editor?.getModel();
  if (!model) return null;
  const LINE_FEEDS = 1;
  const text = () => model.getValue(LINE_FEEDS);
  const offsetOf = ({ lineNumber, column }) => offsetAt(text(), lineNumber - 1, column - 1);
  const placeAt = (offset) => lineAndColumn(text(), offset).map((each) => each + 1);
  return {
    text,
    isReadOnly: editor.getRawOptions().readOnly,
    focus: () => editor.focus(),
    selection: () => [editor.getSelection().getStartPosition(), editor.getSelection().getEndPosition()].map(offsetOf),
    replace(start, end, added) {
      const [[startLineNumber, startColumn], [endLineNumber, endColumn]] = [start, end].map(placeAt);
      const range = { startLineNumber, startColumn, endLineNumber, endColumn };
      editor.pushUndoStop();
      editor.executeEdits("keyboard", [{ range, text: added }]);
      const [lineNumber, column] = placeAt(start + added.length);
      editor.setPosition({ lineNumber, column });
      editor.revealPosition(editor.getPosition());
    },
  };
}

/** @returns {TextModel} */
function codeMirror5Model(element) {
  const editor = element.CodeMirror;
  if (!editor?.getValue) return null;
  const text = () => editor.getValue("\n");
  const offsetOf = ({ line, ch }) => offsetAt(text(), line, ch);
  const placeAt = (offset) => {
    const [line, ch] = lineAndColumn(text(), offset);
    return { line, ch };
  };
  return {
    text,
    isReadOnly: editor.getOption("readOnly"),
    focus: () => editor.focus(),
    selection: () => [editor.getCursor("from"), editor.getCursor("to")].map(offsetOf),
    replace(start, end, added) {
      editor.replaceRange(added.split("\n"), placeAt(start), placeAt(end), "paste");
      editor.setCursor(placeAt(start + added.length));
    },
    namesake: editor.getTextArea?.(),
  };
}

/** @returns {TextModel} */
function codeMirror6Model(element) {
  const content = element.querySelector(".cm-content");
  const view = content?.cmTile?.root?.view ?? content?.cmView?.view;
  if (!view) return null;
  return {
    text: () => view.state.doc.toString(),
    isReadOnly: view.state.readOnly || content.getAttribute("contenteditable") === "false",
    focus: () => view.focus(),
    selection: () => [view.state.selection.main.from, view.state.selection.main.to],
    replace(from, to, added) {
      const insert = view.state.doc.constructor.of(added.split("\n"));
      view.dispatch({
        changes: { from, to, insert },
        selection: { anchor: from + added.length },
        scrollIntoView: true,
      });
    },
  };
}

/** @returns {TextModel} */
function aceModel(element) {
  const editor = element.env?.editor;
  if (!editor?.session) return null;
  const text = () => editor.session.getDocument().getAllLines().join("\n");
  const offsetOf = ({ row, column }) => offsetAt(text(), row, column);
  const placeAt = (offset) => {
    const [row, column] = lineAndColumn(text(), offset);
    return { row, column };
  };
  return {
    text,
    isReadOnly: editor.getReadOnly(),
    // The name of the part that takes the keys changes with the cursor's row.
    label: editor.$textInputAriaLabel ?? "",
    focus: () => editor.focus(),
    selection: () => [editor.getSelectionRange().start, editor.getSelectionRange().end].map(offsetOf),
    replace(start, end, added) {
      const caret = editor.session.replace({ start: placeAt(start), end: placeAt(end) }, added);
      editor.selection.moveTo(caret.row, caret.column);
      editor.renderer.scrollCursorIntoView();
    },
  };
}

function codeModelOf(/** @type {AnyElement} */ element) {
  if (!element.matches(CODE_EDITOR)) return null;
  if (element.matches(".monaco-editor")) return monacoModel(element);
  return element.matches(".cm-scroller") ? codeMirror6Model(element) : (codeMirror5Model(element) ?? aceModel(element));
}

/** The editor that an element is, or is a part of. */
function codeEditorAround(/** @type {AnyElement} */ element) {
  const editor = element.closest(CODE_EDITOR);
  return editor && codeModelOf(editor) ? editor : null;
}

/** What the view marks as focused: a code editor, and not the part of it that takes the keys. */
function focusedControl() {
  const element = focusedElement();
  return element && (codeEditorAround(element) ?? element);
}

/** A page names the field that the editor replaced, the one that takes its keys, or the box that it was put in. */
function codeEditorName(/** @type {AnyElement} */ element) {
  const model = codeModelOf(element);
  if (!model) return "";
  const box = parentOf(element.closest(".cm-editor") ?? element);
  const keyed = model.label === undefined && element.querySelector("[role=textbox], textarea");
  const named = [model.namesake, box.childElementCount === 1 && box, keyed];
  return named.map((each) => each && givenName(each)).find(Boolean) ?? model.label ?? "";
}

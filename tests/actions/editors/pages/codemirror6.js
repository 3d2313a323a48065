import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({
  doc: "old()",
  parent: document.querySelector("#editor"),
  extensions: [
    basicSetup,
    javascript(),
    EditorView.theme({ "&": { height: "400px" } }),
    EditorView.contentAttributes.of({ "aria-label": "Script" }),
  ],
});
window.held = () => view.state.doc.toString();

import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/javascript/javascript.js";

document.querySelector("#editor").innerHTML = "<label for=code>Script</label><textarea id=code>old()</textarea>";
const editor = CodeMirror.fromTextArea(document.querySelector("#code"), { lineNumbers: true, autoCloseBrackets: true });
window.held = () => editor.getValue();

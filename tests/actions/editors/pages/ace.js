import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-javascript.js";

document.querySelector("#editor").ariaLabel = "Script";
const editor = ace.edit("editor", { value: "old()", mode: "ace/mode/javascript", useWorker: false });
window.held = () => editor.getValue();

import Quill from "quill";
import "quill/dist/quill.core.css";

document.querySelector("#editor").innerHTML = "<h1><b>Old</b> title</h1><ul><li>Old item</li></ul>";
const quill = new Quill("#editor");
window.held = () => quill.getSemanticHTML();

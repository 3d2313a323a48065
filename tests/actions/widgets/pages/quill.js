import Quill from "quill";
import "quill/dist/quill.snow.css";

document.querySelector("#widget").innerHTML = "<div id=editor><p>Old draft</p></div>";
window.quill = new Quill("#editor", { theme: "snow", placeholder: "Your letter" });

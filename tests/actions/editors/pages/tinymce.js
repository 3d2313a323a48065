import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/plugins/lists";
import "tinymce/skins/ui/oxide/skin.css";
import "tinymce/themes/silver";

document.querySelector("#editor").innerHTML = "<h1><b>Old</b> title</h1><ul><li>Old item</li></ul>";
tinymce.init({
  selector: "#editor",
  license_key: "gpl",
  plugins: "lists",
  skin: false,
  content_css: false,
  menubar: false,
  height: 600,
});
window.held = () => tinymce.activeEditor.getContent();

import { editor, languages } from "monaco-editor/editor/editor.api.js";

languages.register({ id: "braces" });
languages.setLanguageConfiguration("braces", {
  brackets: [
    ["{", "}"],
    ["(", ")"],
  ],
});
const made = editor.create(document.querySelector("#editor"), {
  value: "old()",
  language: "braces",
  ariaLabel: "Script",
});
window.held = () => made.getValue();

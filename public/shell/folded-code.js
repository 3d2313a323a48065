// Folds the blocks of code and data in what the team writes, each behind a line that says what it is.
import { button, setText } from "../lib/dom.js";

// A block of these kinds is what the person asked to read, such as a letter or a table.
const FOR_READING = ["text", "txt", "plain", "plaintext", "markdown", "md", "csv", "tsv", "output"];
const KINDS = { json: "data", jsonl: "data", xml: "data", yaml: "data", details: "details" };
const BLOCKS = ".prose .bg-card:not([data-folded]):has(> div > span + button)";

/** @param {HTMLElement} block */
function fold(block) {
  const step = block.closest(".step")?.getAttribute("data-step-type");
  const language = block.querySelector("span").textContent.toLowerCase();
  // That is Chainlit's label for a block that names no language. Before the answer, such a block is work.
  const isUnnamed = language === "raw code";
  if (isUnnamed) block.querySelector("span").style.visibility = "hidden";
  const isForReading = isUnnamed ? step === "assistant_message" : FOR_READING.includes(language);
  if (!["llm", "tool", "assistant_message"].includes(step) || isForReading) {
    block.dataset.folded = "never";
    return;
  }
  const toggle = button("", () => show(block.dataset.folded === "true"), { className: "footwork-fold" });
  function show(isOpen) {
    block.dataset.folded = String(!isOpen);
    toggle.ariaExpanded = String(isOpen);
    setText(toggle, `${isOpen ? "Hide" : "Show"} the ${KINDS[language] ?? "code"}`);
  }
  show(false);
  block.prepend(toggle);
}

export function foldCode() {
  for (const block of document.querySelectorAll(BLOCKS)) fold(/** @type {HTMLElement} */ (block));
}

// The Health page: what `footwork doctor` finds. The model is called only on a press, since that costs money.
import { element, hint } from "../../lib/dom.js";
import { action, ask, mark, page, paragraph, rows } from "./parts.js";

const CHECKS = {
  model: "AI model",
  browser: "Browser",
  network: "Internet",
  sandbox: "Sandbox for code",
  database: "Database",
  disk: "Disk",
  workers: "Workers",
};
// Worst first.
const VERDICTS = { problem: "✕ Problem", note: "Note", ok: "✓ Fine" };

/** @param {PagedDialog} dialog */
export function show(dialog) {
  const places = Object.fromEntries(Object.keys(CHECKS).map((name) => [name, element("div")]));
  const verdicts = {};

  async function check(name, asked = name) {
    const title = (words) => paragraph(element("strong", {}, CHECKS[name]), words);
    delete verdicts[name];
    places[name].replaceChildren(title(mark("Checking…")));
    const unanswered = (error) => ({ findings: [{ verdict: "problem", plain: error.message, text: "" }] });
    const { findings } = await ask("health", { check: asked }).catch(unanswered);
    const worst = Object.keys(VERDICTS).find((verdict) => findings.some((each) => each.verdict === verdict));
    const badge = mark(VERDICTS[worst]);
    badge.classList.add(worst);
    const details = findings
      .filter((each) => each.text && !each.text.endsWith(each.plain))
      .map((each) => hint(each.text));
    places[name].replaceChildren(title(badge), ...findings.map((each) => paragraph(each.plain)));
    if (details.length) places[name].append(element("details", {}, element("summary", {}, "Details"), ...details));
    verdicts[name] = worst;
    sumUp();
  }

  function sumUp() {
    if (!places.model.isConnected || Object.keys(verdicts).length < Object.keys(CHECKS).length) return;
    const failing = Object.keys(CHECKS).filter((name) => verdicts[name] === "problem");
    dialog.say(
      failing.length ? `Needs mending: ${failing.map((name) => CHECKS[name]).join(", ")}.` : "No problem was found.",
    );
  }

  // Nothing waits for these, so the page can be left while a slow one runs.
  const testModel = () => void ("model" in verdicts && check("model", "model-test"));
  const test = element(
    "div",
    { className: "paid" },
    action(dialog, "Test the model", testModel),
    hint("Makes two small paid calls to each model."),
  );
  const items = Object.entries(places).map(([name, place]) => element("li", {}, place, name === "model" && test));
  dialog.show("Health", page(rows(items)), [action(dialog, "Check again", () => show(dialog))]);
  for (const name of Object.keys(CHECKS)) check(name);
}

// How Footwork searches the web, and the form that sets a service. A key is sent by plain HTTP, and never shown again.
import { choice, text } from "../dialogs/fields.js";
import { element } from "../lib/dom.js";
import { post } from "../lib/requests.js";
import {
  action,
  draw,
  form,
  heading,
  link,
  MASKED,
  named,
  note,
  paragraph,
  problemNote,
  row,
  section,
} from "./parts.js";

const NAMES = { brave: "Brave Search", tavily: "Tavily", searxng: "SearXNG" };
const KEY_PAGES = { brave: "https://api-dashboard.search.brave.com", tavily: "https://app.tavily.com" };

/** @param {PagedDialog} dialog */
export const show = (dialog) => ask(dialog, "");

/** @param {PagedDialog} dialog */
async function ask(dialog, path, values = {}, news = "") {
  /** @type {SearchWays} */
  const { saved, fromSettings, providers, mayChange, problem } = await post(`/footwork/search${path}`, values);
  const remove = () =>
    action(dialog, "Remove", () => ask(dialog, "/remove", {}, "Removed."), { ariaLabel: `Remove ${saved.name}` });
  const ways = [
    ...(saved ? [row([named(saved.name)], saved.host || "Set here", mayChange && remove())] : []),
    ...fromSettings.map((name) => row([named(name)], "Set where Footwork was started, so it cannot be removed here.")),
    ...providers.map((name) =>
      row([named(`${name}'s search`)], "With the AI model's key. Each search costs a few cents."),
    ),
    row([named("Search engines' own pages")], "Free, but they often turn automated browsers away."),
  ];
  const { root, submit } = serviceForm(dialog);
  const parts = [
    problemNote(problem),
    ...section("How Footwork searches", "It tries these in order, until one answers.", ways),
    ...(mayChange
      ? [heading(saved ? "Replace the service" : "Set a search service"), root]
      : [note("Only an admin can set a search service.")]),
  ];
  draw(dialog, "Web search", parts, [mayChange && submit], news);
}

/** @param {PagedDialog} dialog */
function serviceForm(dialog) {
  const values = { service: "brave", value: "" };
  const place = element("div");
  // It is emptied, so that one company's key cannot go to another.
  function fitField() {
    values.value = "";
    const keyPage = KEY_PAGES[values.service];
    const about = keyPage
      ? "It is kept encrypted, and the AI model never sees it."
      : "A server that you run or trust, such as https://search.example.com.";
    const look = keyPage ? MASKED : { spellcheck: false };
    place.replaceChildren(text(values, "value", keyPage ? "API key" : "Address", { about, required: true, ...look }));
    if (keyPage) place.append(paragraph(link(`Get a key from ${NAMES[values.service]}`, keyPage)));
  }
  fitField();
  return form(dialog, [choice(values, "service", "Service", NAMES, "", fitField), place], "Test and save", () => {
    dialog.say("Trying a search…");
    return ask(dialog, "/save", values, "It works, and is saved. The next search uses it.");
  });
}

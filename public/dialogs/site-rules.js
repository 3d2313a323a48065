// The list of what is not asked about. Its button shows only while there is something in it.
import { button, element, hint } from "../lib/dom.js";
import { onMessage } from "../lib/messages.js";
import { NO_ANSWER, tryPost } from "../lib/requests.js";
import { listDialog, listRow, listSection } from "./list-dialog.js";

const OWN = "You said that these change nothing, so Footwork lets them through without asking.";
const JUDGED = "An AI model judged that these change nothing. One that you take back is judged afresh the next time.";
const lists = element("div");
const dialog = listDialog("footwork-rules", "Rules", lists);

export const rulesButton = button("Rules", open, { className: "quiet", hidden: true });

function open() {
  dialog.open();
  ask("");
}

async function ask(path, done = "") {
  const rules = (await tryPost(`/footwork/rules${path}`)).answer?.rules;
  if (!rules) return dialog.tell(NO_ANSWER);
  rulesButton.hidden = !rules.length;
  lists.replaceChildren(
    listSection("Your own", OWN, rules.filter(({ isOwn }) => isOwn).map(row)),
    listSection("Judged for you", JUDGED, rules.filter(({ isOwn }) => !isOwn).map(row)),
  );
  dialog.tell("", done);
}

/** @param {SiteRule} rule */
function row({ id, site, words, meaning, isOwn, at }) {
  const day = new Date(at).toLocaleDateString(undefined, { dateStyle: "long" });
  // The second half of a double click would land on the next row's button.
  const remove = ({ detail }) => detail < 2 && ask(`/${id}/delete`, "Taken back.");
  const made = listRow(site, words, button("Take back", remove, { ariaLabel: `Take back: ${words}, on ${site}` }));
  made.firstElementChild.append(hint(isOwn ? day : `${meaning} · ${day}`));
  return made;
}

// It shows during a run too, so that a slip of the finger can be taken back at once.
let state = null;

onMessage("status", (status) => {
  if (status.state === state) return;
  state = status.state;
  if (rulesButton.hidden) ask("");
});

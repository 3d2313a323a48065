// The list of saved logins and of the sites where Footwork stays signed in.
import { button, buttonRow, element, hint } from "../lib/dom.js";
import { onMessage } from "../lib/messages.js";
import { NO_ANSWER, tryPost } from "../lib/requests.js";
import { listDialog, listRow, listSection } from "./list-dialog.js";

const lists = element("div");
const dialog = listDialog("footwork-logins", "Logins", lists);
let chat = null;

async function ask(path, values, done = "") {
  const { answer } = await tryPost(`/footwork/logins${path}`, { chat, ...values });
  const error = answer ? answer.error : NO_ANSWER;
  if (!error) draw(answer);
  dialog.tell(error ?? answer.problem, error ? "" : done);
}

const forget = (what, values) =>
  button("Forget", () => ask("/forget", values, `Forgot ${what}.`), { ariaLabel: `Forget ${what}` });

/** @param {Logins} answer */
function draw({ logins, sites, open, problem: cannotOpen }) {
  if (cannotOpen) {
    const erase = () => confirm("Forget all saved logins and sites?") && ask("/forget", { everything: true });
    const choices = [button("Try again", () => ask("")), button("Forget them all", erase)];
    return lists.replaceChildren(buttonRow(...choices));
  }
  const kept = sites.map((site) => listRow(site, "", forget(`the sign-in on ${site}`, { site })));
  if (open && !sites.includes(open.site)) {
    const stay = () => ask("/stay", { origin: open.origin }, `New chats will stay signed in on ${open.site}.`);
    kept.push(listRow(open.site, "Open in this chat, and not kept", button("Stay signed in", stay)));
  }
  lists.replaceChildren(
    listSection(
      "Saved logins",
      "Footwork fills each in only on its own site. The AI model is not shown the password.",
      logins.map(({ origin, username }) =>
        listRow(origin, username, forget(`the login for ${origin}`, { login: origin })),
      ),
    ),
    listSection(
      "Staying signed in",
      "New chats start signed in here. Forgetting does not sign an open chat out.",
      kept,
    ),
  );
}

onMessage("status", (status) => (chat = status.chat ?? null));
onMessage("show-logins", () => {
  if (dialog.isOpen()) return;
  lists.replaceChildren(hint("Opening…"));
  dialog.open();
  ask("");
});

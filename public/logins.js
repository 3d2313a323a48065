// The list of saved logins and of the sites where Footwork stays signed in.

import { button, element, hint } from "./dom.js";
import { NO_ANSWER, listDialog, listRow, listSection } from "./list-dialog.js";

const lists = element("div");
const dialog = listDialog("footwork-logins", "Logins", lists);
let chat = null;

async function ask(path, values, done = "") {
  const request = { method: "POST", body: JSON.stringify({ chat, ...values }) };
  const response = await fetch(`/footwork/logins${path}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  const error = answer ? answer.error : NO_ANSWER;
  if (!error) draw(answer);
  dialog.tell(error ?? answer.problem, error ? "" : done);
}

const forget = (what, values) =>
  button("Forget", () => ask("/forget", values, `Forgot ${what}.`), { ariaLabel: `Forget ${what}` });

function draw({ logins, sites, open, problem: cannotOpen }) {
  if (cannotOpen) {
    const erase = () => confirm("Forget all saved logins and sites?") && ask("/forget", { everything: true });
    const choices = [button("Try again", () => ask("")), button("Forget them all", erase)];
    return lists.replaceChildren(element("div", { className: "buttons" }, ...choices));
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
    listSection("Staying signed in", "New chats start signed in here. Forgetting does not sign an open chat out.", kept),
  );
}

window.addEventListener("message", ({ source, data }) => {
  if (source !== window) return;
  if (data?.footwork === "status") chat = data.chat ?? null;
  if (data?.footwork === "show-logins" && !dialog.isOpen()) {
    lists.replaceChildren(hint("Opening…"));
    dialog.open();
    ask("");
  }
});

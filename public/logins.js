// The list of saved logins and of the sites where Footwork stays signed in.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (textContent, onclick, more) => element("button", { type: "button", textContent, onclick, ...more });
const hint = (text) => element("p", { className: "hint" }, text);

const lists = element("div");
const problem = element("p", { role: "alert", className: "text-red-500" });
const news = element("p", { role: "status", className: "hint" });
const close = button("Close", () => dialog.close());
const dialog = element(
  "dialog",
  { id: "footwork-logins", className: "footwork-list" },
  element("h2", { id: "footwork-logins-title" }, "Logins"),
  lists,
  problem,
  element("footer", {}, news, close),
);
dialog.setAttribute("aria-labelledby", "footwork-logins-title");
document.head.append(element("link", { rel: "stylesheet", href: new URL("logins.css", import.meta.url) }));

let chat = null;

async function ask(path, values, done = "") {
  const request = { method: "POST", body: JSON.stringify({ chat, ...values }) };
  const response = await fetch(`/footwork/logins${path}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  const error = answer ? answer.error : "Footwork did not answer; check that it is still running.";
  if (!error) draw(answer);
  problem.textContent = error ?? answer.problem;
  news.textContent = error ? "" : done;
  // The button that was pressed has gone.
  if (!dialog.contains(document.activeElement)) close.focus();
}

function row(name, detail, action) {
  const words = element("div", {}, element("p", { className: "site" }, name), ...(detail ? [hint(detail)] : []));
  return element("li", {}, words, action);
}

function section(title, about, rows) {
  const list = rows.length ? element("ul", {}, ...rows) : element("p", { className: "none" }, "None.");
  return element("section", {}, element("h3", {}, title), hint(about), list);
}

const forget = (what, values) =>
  button("Forget", () => ask("/forget", values, `Forgot ${what}.`), { ariaLabel: `Forget ${what}` });

function draw({ logins, sites, open, problem: cannotOpen }) {
  if (cannotOpen) {
    const erase = () => confirm("Forget all saved logins and sites?") && ask("/forget", { everything: true });
    const choices = [button("Try again", () => ask("")), button("Forget them all", erase)];
    return lists.replaceChildren(element("div", { className: "buttons" }, ...choices));
  }
  const kept = sites.map((site) => row(site, "", forget(`the sign-in on ${site}`, { site })));
  if (open && !sites.includes(open.site)) {
    const stay = () => ask("/stay", { origin: open.origin }, `New chats will stay signed in on ${open.site}.`);
    kept.push(row(open.site, "Open in this chat, and not kept", button("Stay signed in", stay)));
  }
  lists.replaceChildren(
    section(
      "Saved logins",
      "Footwork fills each in only on its own site. The AI model is not shown the password.",
      logins.map(({ origin, username }) => row(origin, username, forget(`the login for ${origin}`, { login: origin }))),
    ),
    section("Staying signed in", "New chats start signed in here. Forgetting does not sign an open chat out.", kept),
  );
}

window.addEventListener("message", ({ source, data }) => {
  if (source !== window) return;
  if (data?.footwork === "status") chat = data.chat ?? null;
  if (data?.footwork === "show-logins" && !dialog.open) {
    lists.replaceChildren(hint("Opening…"));
    problem.textContent = news.textContent = "";
    document.body.append(dialog);
    dialog.showModal();
    ask("");
  }
});

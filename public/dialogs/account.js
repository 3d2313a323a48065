// Who is signed in: their button in the page's header, changing the password, signing out, and the first account.
import { addStyleSheet, button, element, hint } from "../lib/dom.js";
import { post, requestJson, tryPost } from "../lib/requests.js";

const SECONDS_BETWEEN_LOOKS = 5;
addStyleSheet(new URL("account.css", import.meta.url));

/** @type {Account} */
let account = null;
let isSigningIn = false;
const entry = button("", open, { id: "footwork-account-entry", ariaHasPopup: "dialog" });
const dialog = element("dialog", { id: "footwork-account", className: "footwork-list", ariaLabel: "Your account" });
const problem = element("p", { role: "alert", className: "problem" });
const news = element("p", { role: "status", className: "hint" });

export function keepAccountEntry() {
  if (account?.hasAccount && !entry.isConnected) document.getElementById("theme-toggle")?.after(entry);
}

async function submit(path, values) {
  const { ok, answer } = await tryPost(path, values);
  problem.textContent = answer ? (answer.error ?? "") : "Footwork did not answer; try again.";
  return ok;
}

function field(label, name, more) {
  return element("label", {}, label, element("input", { name, type: "password", required: true, ...more }));
}

function passwordForm() {
  const fresh = { autocomplete: "new-password", minLength: account.shortest };
  const form = element(
    "form",
    {},
    element("h3", {}, "Change your password"),
    hint(`At least ${account.shortest} characters. Your other browsers will be signed out.`),
    // So that a password manager knows whose password it is.
    element("input", { value: account.name, autocomplete: "username", hidden: true }),
    field("Current password", "current", { autocomplete: "current-password" }),
    field("New password", "new", fresh),
    field("New password again", "again", fresh),
    element("button", {}, "Change password"),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    const values = new URLSearchParams(/** @type {string[][]} */ ([...new FormData(form)]));
    news.textContent = "";
    if (values.get("new") !== values.get("again")) {
      problem.textContent = "The two new passwords differ.";
    } else if (await submit("/account/password", values)) {
      form.reset();
      news.textContent = "Your password is changed.";
    }
  };
  return form;
}

function open() {
  const signOut = async () => (await submit("/sign-out")) && location.assign("/");
  const who = element("div", {}, element("h2", {}, account.name), hint(account.isAdmin ? "Admin" : "Signed in"));
  const close = button("Close", () => dialog.close(), { autofocus: true });
  problem.textContent = news.textContent = "";
  dialog.replaceChildren(
    element("header", {}, who, button("Sign out", signOut)),
    ...(account.hasPassword ? [passwordForm()] : []),
    problem,
    element("footer", {}, news, close),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Turns accounts on. The page starts anew as that user, and comes back to Accounts. */
export async function becomeFirstAdmin(name, password) {
  isSigningIn = true;
  try {
    localStorage.pageKey = (await post("/account/first", new URLSearchParams({ name, password }))).key;
  } catch (error) {
    isSigningIn = false;
    throw error;
  }
  sessionStorage.isFirstAdmin = "yes";
  location.reload();
}

async function returnToAccounts() {
  sessionStorage.removeItem("isFirstAdmin");
  const { dialog: settings, openSettings } = await import("../settings/dialog.js");
  await openSettings("accounts");
  settings.say("Accounts are on, and you are the admin.");
}

// The sign-in can end elsewhere, or pass to somebody else in another tab. Then nothing may stay on the screen.
async function look() {
  const { ok, status, answer: now } = await requestJson("/account");
  // The link has just stopped counting, and the new sign-in is on its way.
  if (isSigningIn) return;
  // A reload would let the cookie in again, when it is only the page's key that is missing.
  if (status === 401) return location.replace("/login");
  if (!ok || !now) return;
  if (account && now.id !== account.id) return location.assign("/");
  account = now;
  entry.textContent = [...account.name][0].toUpperCase();
  entry.title = entry.ariaLabel = `Your account: ${account.name}`;
  keepAccountEntry();
}

look();
if (sessionStorage.isFirstAdmin) returnToAccounts();
setInterval(look, SECONDS_BETWEEN_LOOKS * 1000);
document.addEventListener("visibilitychange", look);

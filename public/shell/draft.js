// Each chat has its own unsent text and files. Chainlit has one set of files for all, and often builds a new, empty box.
// Footwork keeps the drafts and the browser does not, since one may hold a password.
import { currentChat } from "../lib/current-chat.js";
import { onMessage } from "../lib/messages.js";
import { requestJson, tryPost } from "../lib/requests.js";
import { onUpload, removedBy, showFiles, shownFiles } from "./attachments.js";

const MILLISECONDS_BEFORE_SAVING = 250;
// A request that outlives its page may carry 64 kB.
const LONGEST_PARTING = 60_000;

const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const browser = (localStorage.footworkBrowser ??= randomName());
const page = randomName();
let turn = 0;
let timer = 0;
/** Whose page this is. Somebody else may sign in while it is open, and must not be given its drafts. */
let owner = null;

/** @type {Map<string | null, Draft>} */
const drafts = new Map();
/** @type {Set<Draft>} */
const unsaved = new Set();
/** @type {AnyElement} */
let box = null;
/** @type {Draft} */
let draft = null;
/** The id that the new chat has once something is said in it. */
let newChat = null;

/** @param {string | null} chat */
function draftOf(chat) {
  if (!drafts.has(chat)) {
    drafts.set(chat, { chat, text: "", files: [], removed: [], isTouched: false });
    read(drafts.get(chat));
  }
  return drafts.get(chat);
}

/** @param {Draft} wanted */
async function read(wanted) {
  const { ok, answer } = await tryPost("/drafts/read", { owner, browser, chat: wanted.chat });
  if (!ok || !answer) return;
  owner ??= answer.owner;
  if (wanted.isTouched) return;
  Object.assign(wanted, { text: answer.text, files: answer.files });
  if (wanted === draft && draft.text) write();
  keepDraft();
}

/** @param {Draft} changed */
function note(changed, delay = 0) {
  changed.isTouched = true;
  unsaved.add(changed);
  clearTimeout(timer);
  timer = window.setTimeout(save, delay);
}

function save() {
  for (const each of [...unsaved]) send(each, false);
}

/**
 * @param {Draft} sent
 * @param {boolean} onlyIfLost
 */
async function send(sent, onlyIfLost) {
  const files = sent.files.map(({ id }) => id).filter(Boolean);
  const content = { text: sent.text.toWellFormed(), files, removed: sent.removed.splice(0) };
  const about = { owner, browser, chat: sent.chat, page, turn: ++turn, only_if_lost: onlyIfLost };
  const body = new Blob([JSON.stringify({ ...about, ...content })]);
  unsaved.delete(sent);
  const { status } = await requestJson("/drafts/save", {
    method: "POST",
    body,
    keepalive: body.size < LONGEST_PARTING,
  });
  // It then goes with the next change, or as the page is left.
  if (!status) unsaved.add(sent);
}

function write() {
  if (!box || box.value === draft.text) return;
  // React watches the element's own setter, and would take this for no change.
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, draft.text);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Returns whether the page has moved to another chat. */
function followAddress() {
  const chat = currentChat();
  if (draft?.chat === chat) return false;
  if (draft?.chat === null && chat === newChat) {
    // It is the same chat, which now has an address. What was typed since its first message stays with it.
    drafts.delete(null);
    drafts.set((draft.chat = chat), draft);
    drafts.set(null, { chat: null, text: "", files: [], removed: [], isTouched: true });
    note(drafts.get(null));
    note(draft);
    newChat = null;
    return false;
  }
  draft = draftOf(chat);
  return true;
}

export function keepDraft() {
  const isFirst = !draft;
  const hasMoved = followAddress() && !isFirst;
  const found = document.getElementById("chat-input");
  const isNewBox = found !== box;
  box = found;
  if (!box) return;
  // Or the browser would keep the text among its history.
  if (isNewBox) box.autocomplete = "off";
  if (hasMoved || (isNewBox && draft.text)) write();
  keepFiles();
}

function keepFiles() {
  const shown = shownFiles();
  for (const { file, remove } of shown.filter(({ file }) => file)) {
    file.isComing = false;
    if (!draft.files.includes(file) && !file.isSent) remove?.();
  }
  const missing = draft.files.filter((file) => !file.isComing && file.id && !shown.some((each) => each.file === file));
  for (const file of missing) file.isComing = true;
  if (missing.length && !showFiles(missing)) for (const file of missing) file.isComing = false;
}

/**
 * @param {Draft} from
 * @param {DraftFile} file
 */
function drop(from, file) {
  from.files = from.files.filter((each) => each !== file);
  if (file.id) from.removed.push(file.id);
  note(from);
}

onUpload((file) => {
  const isNew = !file.id;
  if (isNew) {
    draft.files.push(Object.assign(file, { isComing: true }));
    draft.isTouched = true;
  }
  return (isThere) => {
    // The page may have moved to another chat by now.
    const holder = [...drafts.values()].find(({ files }) => files.includes(file));
    if (holder && !isThere) drop(holder, file);
    else if (holder && isNew) note(holder);
  };
});

function noteSent() {
  if (document.getElementById("chat-submit")?.disabled !== false) return;
  for (const file of draft.files) file.isSent = true;
  Object.assign(draft, { text: "", files: [] });
  note(draft);
}

/** @param {string} refused */
export function putBack(refused) {
  draft.text = [refused, draft.text].filter(Boolean).join("\n");
  note(draft);
  write();
}

document.addEventListener(
  "input",
  ({ target }) => {
    if (target.id !== "chat-input" || target.value === draft.text) return;
    draft.text = target.value;
    note(draft, MILLISECONDS_BEFORE_SAVING);
  },
  true,
);
document.addEventListener(
  "click",
  ({ target }) => {
    if (target.closest?.("#chat-submit")) noteSent();
    const file = removedBy(target);
    if (draft?.files.includes(file)) drop(draft, file);
  },
  true,
);
document.addEventListener(
  "keydown",
  ({ target, key, shiftKey, isComposing }) =>
    target.id === "chat-input" && key === "Enter" && !shiftKey && !isComposing && noteSent(),
  true,
);
window.addEventListener("pagehide", () => {
  // Footwork may have been started again since these were saved.
  const saved = [...drafts.values()].filter((each) => each.text && !unsaved.has(each));
  save();
  for (const each of saved) send(each, true);
});
document.addEventListener("visibilitychange", save);
onMessage("status", ({ chat, begun }) => {
  // A message can be sent before the first status has come.
  if (!begun || (!newChat && draft?.chat === null && !drafts.has(chat))) newChat = chat;
  // On a phone the address changes with nothing drawn anew.
  setTimeout(keepDraft);
});

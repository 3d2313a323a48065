// What a page's script copies goes to Python, and never to the browser's clipboard, which every chat shares.

const LONGEST_COPY = 200_000;
// So that it can still be pasted in this document.
let lastCopy = /** @type {DataTransfer} */ (null);

const isInAction = () => action.underWay || runningJob?.action === action.number;

/** What the person copies while they have the browser is not for the model. */
function noteCopy(/** @type {DataTransfer} */ data, isTold = isInAction()) {
  lastCopy = data;
  const html = data.getData("text/html");
  const text =
    data.getData("text/plain") || (html && new DOMParser().parseFromString(html, "text/html").body.innerText);
  if (!isTold || !text) return;
  handOver({ kind: "copy", text: withoutSecretValues(text).slice(0, LONGEST_COPY), length: text.length });
}

/** Python knows only the passwords that were typed or saved, and not one that the site put into a field. */
function withoutSecretValues(/** @type {string} */ text) {
  const fields = [...document.querySelectorAll("input, textarea")].filter((field) => field.value && isSecret(field));
  return fields.reduce((rest, { value }) => rest.replaceAll(value, MASKED_VALUE), text);
}

function holdingText(text) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  return data;
}

async function copyItems(/** @type {ClipboardItem[]} */ [item]) {
  const [data, isTold] = [new DataTransfer(), isInAction()];
  for (const type of item.types.filter((each) => each.startsWith("text/")))
    data.setData(type, await (await item.getType(type)).text());
  noteCopy(data, isTold);
}

intercept(window.Clipboard?.prototype, "writeText", async (_, [text]) => noteCopy(holdingText(text)));
intercept(window.Clipboard?.prototype, "write", (_, [items]) => awaited(copyItems(items)));

/** Returns whether the page left it to the browser. */
function offerClipboard(type, /** @type {DataTransfer} */ clipboardData) {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return (focusedElement() ?? document).dispatchEvent(event);
}

function selectedText() {
  const field = focusedElement();
  if (!field?.matches("input, textarea")) return String(getSelection());
  if (isSecret(field)) return MASKED_VALUE;
  return field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined) || String(getSelection());
}

intercept(Document.prototype, "execCommand", (proceed, args) => {
  const command = String(args[0]).toLowerCase();
  if (command !== "copy" && command !== "cut") return proceed(...args);
  const data = new DataTransfer();
  const isLeftToBrowser = offerClipboard(command, data);
  noteCopy(isLeftToBrowser ? holdingText(selectedText()) : data);
  if (isLeftToBrowser && command === "cut" && selectedText()) proceed("delete");
  return true;
});

for (const type of ["copy", "cut"]) listen(window, type, (event) => event.isTrusted && (lastCopy = null));
addListener.call(
  window,
  "paste",
  (/** @type {ClipboardEvent} */ event) => {
    if (!event.isTrusted || !lastCopy) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (offerClipboard("paste", lastCopy)) document.execCommand("insertText", false, lastCopy.getData("text/plain"));
  },
  true,
);

// The files in Chainlit's message box, which has no way to list, add or remove them but its own controls.

/** @type {WeakMap<File, DraftFile>} */
const known = new WeakMap();
/** @type {{ begun: (file: DraftFile) => (isThere: boolean) => void }} */
const listeners = { begun: null };

/**
 * `begun` hears of each upload, and returns what hears of its end. By then the file has its id, if it arrived.
 * @param {typeof listeners.begun} begun
 */
export const onUpload = (begun) => (listeners.begun = begun);

const plainSend = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
  const form = body instanceof FormData ? body : null;
  const sent = form?.get("file");
  if (sent instanceof File) {
    const file = known.get(sent) ?? { id: null, name: sent.name };
    known.set(sent, file);
    if (file.id) form.set("kept", file.id);
    const ended = listeners.begun(file);
    this.addEventListener("loadend", () => {
      if (this.status === 200) file.id = JSON.parse(this.responseText).id;
      ended(this.status === 200);
    });
  }
  plainSend.call(this, body);
};

/** React knows which file each of them stands for. */
function fileOf(chip) {
  let part = chip[Object.keys(chip).find((name) => name.startsWith("__reactFiber$"))];
  while (part && !(part.memoizedProps?.file instanceof File)) part = part.return;
  return known.get(part?.memoizedProps.file);
}

const chips = () => [...(document.getElementById("attachments")?.children ?? [])];

/** Each has a `remove` once its upload has ended. */
export const shownFiles = () =>
  chips().map((chip) => ({
    file: fileOf(chip),
    remove: chip.querySelector(".-top-2 circle") ? null : () => chip.querySelector("button").click(),
  }));

/**
 * The file that this button takes out of the box, if it is such a button.
 * @param {Element} target
 */
export function removedBy(target) {
  const chip = target.closest?.("#attachments button")?.closest("#attachments > *");
  return chip && fileOf(chip);
}

/**
 * Shows files that Footwork has already, by uploading an empty stand-in for each. False if the box is not ready.
 * @param {DraftFile[]} files
 */
export function showFiles(files) {
  const input = document.getElementById("upload-button-input");
  if (!input) return false;
  for (const file of files) {
    const standIn = new File([], file.name, { type: "application/octet-stream" });
    known.set(standIn, file);
    const chosen = new DataTransfer();
    chosen.items.add(standIn);
    input.files = chosen.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  return true;
}

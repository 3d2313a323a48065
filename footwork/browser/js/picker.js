// Stands in for the dialog of `showSaveFilePicker`. The page gets a real file in its own private storage, and each time
// that it has finished writing, the file is downloaded like any other.

const pickedFiles = new WeakSet();

/** @param {SavePickerOptions} options */
async function pickFileToSave({ suggestedName, types } = {}) {
  const [extension = ""] = Object.values(types?.[0]?.accept ?? {}).flat();
  const name = String(suggestedName ?? "").replace(/[/\\]|^\.+$/g, "_") || "download";
  const storage = await navigator.storage.getDirectory();
  const folder = await storage.getDirectoryHandle(`.${crypto.randomUUID()}`, { create: true });
  const handle = await folder.getFileHandle(/[^.]\.\w+$/.test(name) ? name : name + extension, { create: true });
  pickedFiles.add(handle);
  return handle;
}

async function downloadPicked(/** @type {FileSystemFileHandle} */ handle) {
  // With any other type, Chromium would add an extension to the name.
  const content = new Blob([await handle.getFile()], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), { download: handle.name });
  link.href = window.URL.createObjectURL(content);
  downloadAsked = true;
  link.click();
}

/** A pipe or a writer closes a stream without calling its `close`, so the real one is put behind another. */
function downloadingOnClose(/** @type {FileSystemFileHandle} */ handle, /** @type {WritableStream} */ file) {
  const writer = file.getWriter();
  const stream = new WritableStream({
    write: (chunk) => awaited(writer.write(chunk)),
    close: () => awaited(writer.close().then(() => downloadPicked(handle))),
    abort: (reason) => writer.abort(reason),
  });
  async function write(chunk) {
    const own = stream.getWriter();
    const written = own.write(chunk);
    own.releaseLock();
    return written;
  }
  return Object.assign(stream, {
    write,
    seek: (position) => write({ type: "seek", position }),
    truncate: (size) => write({ type: "truncate", size }),
  });
}

intercept(window, "showSaveFilePicker", (_, [options]) => awaited(pickFileToSave(options)));
intercept(window.FileSystemFileHandle?.prototype, "createWritable", (proceed, args, handle) =>
  pickedFiles.has(handle)
    ? awaited(proceed(...args).then((file) => downloadingOnClose(handle, file)))
    : proceed(...args),
);

// Sharing a team or a routine with the other users. The sharer first sees all that they will get.
import { bullets, button, element, hint } from "../lib/dom.js";
import { post } from "../lib/requests.js";

const WHAT_IT_MEANS =
  "Everybody with an account can run and copy what you see below, and cannot change it. " +
  "Your later changes stay yours until you share it again. Read it through for anything private.";

/** The buttons for one of the person's own. `shared` is undefined where there are no accounts. */
export function sharingButtons(
  /** @type {PagedDialog} */ dialog,
  path,
  /** @type {Listed} */ { name, title = name, shared, mistake },
  action,
) {
  async function change(how, values, done) {
    await post(`/footwork/${path}/${how}`, { name, ...values });
    await dialog.home();
    dialog.say(done);
  }
  async function preview() {
    const { files, notes, version } = await post(`/footwork/${path}/share`, { name });
    const share = () => dialog.attempt(() => change("share", { version }, `Shared ${title}.`));
    const texts = Object.entries(files).map(([file, text]) =>
      element("section", { className: "snapshot" }, element("h3", {}, file), element("pre", {}, text)),
    );
    dialog.show(
      `Share “${title}”?`,
      [hint(WHAT_IT_MEANS), notes.length && element("div", { className: "notes snapshot" }, bullets(notes)), ...texts],
      [button("Share", share, { className: "primary" })],
    );
  }
  const stop = () => change("unshare", {}, `${title} is no longer shared. Copies that others made stay theirs.`);
  if (shared === undefined) return [];
  return [!mistake && action(shared ? "Share again" : "Share", preview), shared && action("Stop sharing", stop)];
}

/** @param {Listed} listed */
export const sharingMark = ({ shared, by }) =>
  (shared || by) && element("span", { className: "mark" }, by ? `Shared by ${by}` : "Shared");

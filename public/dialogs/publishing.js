// Sharing a team or a routine with some or all of the other users. The sharer first sees all that they will get.
import { button, element } from "../lib/dom.js";
import { post } from "../lib/requests.js";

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
    const [{ previewPage }, shown] = await Promise.all([
      import("./publishing-preview.js"),
      post(`/footwork/${path}/share`, { name }),
    ]);
    // At first nobody is ticked, so that a hasty press gives nothing away.
    const { content, chosen, whom } = await previewPage(shared ? shown : { ...shown, chosen: [] });
    const share = () =>
      dialog.attempt(() =>
        change("share", { version: shown.version, chosen: chosen() }, `Shared ${title} with ${whom()}.`),
      );
    dialog.show(`Share “${title}”?`, content, [button("Share", share, { className: "primary" })]);
  }
  const less = path === "editor" ? ", but can no longer use any tools of yours" : "";
  const stop = () => change("unshare", {}, `${title} is no longer shared. Copies that others made stay theirs${less}.`);
  if (shared === undefined) return [];
  return [!mistake && action(shared ? "Share again" : "Share", preview), shared && action("Stop sharing", stop)];
}

/** @param {Listed} listed */
export const sharingMark = ({ shared, whom, by }) =>
  (shared || by) && element("span", { className: "mark" }, by ? `Shared by ${by}` : `Shared with ${whom}`);

// What the admin's pages are built from.
import { post } from "../../lib/requests.js";
import { action, download } from "../parts.js";

export * from "../parts.js";

export const ask = (path, values) => post(`/footwork/admin/${path}`, values);

/** @param {PagedDialog} dialog */
export const csvButton = (dialog, path, file, values = () => ({})) =>
  action(dialog, "Download CSV", async () => {
    dialog.say("Making the file…");
    await download(`/footwork/admin/${path}/csv`, values(), file);
    dialog.say(`Look for ${file} in your downloads. It opens in a spreadsheet.`);
  });

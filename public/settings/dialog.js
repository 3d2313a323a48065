// The Settings dialog: the list of its pages. Each page is a file of its own, which is loaded when it is opened.
import { pagedDialog } from "../dialogs/paged-dialog.js";
import { button, element, hint } from "../lib/dom.js";
import { requestJson } from "../lib/requests.js";
import { ADMIN_PAGES } from "./admin/pages.js";
import { OWN_PAGES } from "./pages.js";

/** @type {PagedDialog} */
export const dialog = pagedDialog({
  id: "footwork-settings",
  name: "Settings",
  styles: new URL("settings.css", import.meta.url),
  home: showPages,
  // A token that was shown, or a key that was typed, must not stay in the page.
  closed: () => dialog.show("Settings", [], []),
});

/** @param {string} [name] The page to open, in the place of the list. */
export function openSettings(name) {
  const page = [...OWN_PAGES, ...ADMIN_PAGES].find((each) => each.name === name);
  return dialog.open(page ? () => show(page) : showPages);
}

/** @param {SettingsPage} page */
const show = async (page) => (await page.load()).show(dialog);

async function showPages() {
  /** @type {Account} */
  const account = (await requestJson("/account")).answer;
  const forAdmins = account?.isAdmin ? group(account.hasAccount ? "For admins" : "This Footwork", ADMIN_PAGES) : [];
  dialog.show("Settings", [...group("Yours", OWN_PAGES), ...forAdmins], []);
}

/**
 * @param {string} heading
 * @param {SettingsPage[]} pages
 */
function group(heading, pages) {
  const entries = pages.map((page) => {
    const about = Object.assign(hint(page.about), { id: `footwork-settings-about-${page.name}` });
    const open = button(page.title, () => dialog.attempt(() => show(page)));
    open.setAttribute("aria-describedby", about.id);
    return element("li", {}, open, about);
  });
  return [element("h3", {}, heading), element("ul", { className: "pages" }, ...entries)];
}

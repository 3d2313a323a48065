// The list of what is not asked about.
import { post } from "../lib/requests.js";
import { action, day, draw, named, paragraph, row, section } from "./parts.js";

const ABOUT =
  "Footwork asks before it changes anything on a site. Some things only look like a change, such as sorting a " +
  "table, and a rule lets those through. To make one, press “This changes nothing” when Footwork asks you.";
const OWN = "You said that these change nothing, so Footwork lets them through without asking.";
const JUDGED = "An AI model judged that these change nothing. One that you take back is judged afresh the next time.";

/** @param {PagedDialog} dialog */
export async function show(dialog, path = "", news = "") {
  /** @type {{ rules: SiteRule[] }} */
  const { rules } = await post(`/footwork/rules${path}`);
  /** @param {SiteRule} rule */
  function ruleRow({ id, site, words, meaning, isOwn, at }) {
    const remove = () => show(dialog, `/${id}/delete`, "Taken back.");
    const takeBack = action(dialog, "Take back", remove, { subject: `${words}, on ${site}` });
    return row([named(site)], [words, isOwn ? day(at) : `${meaning} · ${day(at)}`], takeBack);
  }
  const parts = [
    paragraph(ABOUT),
    ...section("Your own", OWN, rules.filter(({ isOwn }) => isOwn).map(ruleRow)),
    ...section("Judged for you", JUDGED, rules.filter(({ isOwn }) => !isOwn).map(ruleRow)),
  ];
  draw(dialog, "Site rules", parts, [], news);
}

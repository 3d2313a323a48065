// The pictures of spend. Each bar has its amount written beside it, so neither needs colour or sight.
import { element } from "../../lib/dom.js";

const MONTHS_SHOWN = 12;
const USD = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const ROUGH_USD = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", notation: "compact" });

export const dollars = (amount) => (amount > 0 && amount < 0.005 ? "<$0.01" : USD.format(amount));

/**
 * @param {string} month Such as 2027-01.
 * @param {Intl.DateTimeFormatOptions} [parts]
 */
export const monthName = (month, parts = { month: "long", year: "numeric" }) =>
  new Date(`${month}-01T00:00Z`).toLocaleDateString("en", { ...parts, timeZone: "UTC" });

/** Oldest first. */
export function monthsUpTo(last) {
  const [year, month] = last.split("-").map(Number);
  const first = month - MONTHS_SHOWN;
  return Array.from({ length: MONTHS_SHOWN }, (_, n) => new Date(Date.UTC(year, first + n)).toISOString().slice(0, 7));
}

export function bar(amount, largest) {
  const made = element("span", { className: "bar" });
  made.style.setProperty("--share", String(largest ? amount / largest : 0));
  return made;
}

/** @param {{month: string, amount: number}[]} totals */
export function monthChart(totals) {
  const largest = Math.max(...totals.map((each) => each.amount));
  const column = ({ month, amount }) =>
    element(
      "div",
      {},
      amount >= 100 ? ROUGH_USD.format(amount) : amount ? dollars(amount) : "$0",
      bar(amount, largest),
      element("span", { className: "month" }, monthName(month, { month: "short" })),
    );
  const told = totals.filter((each) => each.amount).map((each) => `${monthName(each.month)}: ${dollars(each.amount)}`);
  const ariaLabel = `Chart of the spend in the last ${totals.length} months. ${told.join("; ") || "Nothing was spent"}.`;
  return element("div", { className: "months", role: "img", ariaLabel }, ...totals.map(column));
}

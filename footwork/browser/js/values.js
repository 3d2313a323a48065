// Whether a field holds what was asked. A page may dress a value up, but may not lose, swap or change any of it.

const SEPARATOR = /[\s()/.:+_-]/g;
const AMOUNT = /^[\p{Sc}\s]*[-+]?[\p{Sc}\s]*(?!0\d)[\d.,' ]*\d\.?[\p{Sc}%\s]*$/u;
const DAY_OR_TIME = /^(\d{1,4}([./-])\d{1,2}\2\d{1,4}|\d{1,2}:\d\d)(?![\d./-])/;
const ONE_DECIMAL = /(?<![\d.,])\d+[.,]\d+(?![.,]?\d)/g;

const folded = (/** @type {string} */ text) =>
  squeeze(text.normalize("NFKC").replace(/\p{Cf}/gu, ""))
    .toUpperCase()
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[‘’]/g, "'");

const foldedLines = (/** @type {string} */ text) => text.trim().split("\n").map(folded).join("\n");

/** A figure written in one standard way, with the given decimal mark; null if it cannot be read so. */
function figureOf(/** @type {string} */ text, mark) {
  const [, before, figure, after] = /^(\D*?)([.,]?\d(?:[\d.,' ]*\d)?)(\D*)$/.exec(text) ?? [];
  const [whole, fraction = "", more] = figure?.split(mark) ?? [];
  if (!figure || more !== undefined || /\D/.test(fraction)) return null;
  if (!/^(\d*|[1-9]\d{0,2}([.,' ]\d{2,3})*[.,' ]\d{3})$/.test(whole)) return null;
  const sign = before.includes("-") || after.trim() === "-" ? "-" : "";
  return `${sign}${whole.replace(/\D/g, "").replace(/^0+/, "")}.${fraction.replace(/0+$/, "")}`;
}

function pageLocale() {
  try {
    return Intl.getCanonicalLocales(document.documentElement.lang)[0];
  } catch {
    return "en";
  }
}

/** 1.200 and 1,200 can each be read in two ways. What was asked is read in the page's language first. */
function isSameAmount(wanted, held) {
  const marks = (0.5).toLocaleString(pageLocale()).includes(",") ? [",", "."] : [".", ","];
  const asked = marks.map((mark) => figureOf(wanted, mark)).find(Boolean);
  const shown = marks.map((mark) => figureOf(held, mark)).filter(Boolean);
  return asked && shown.length ? shown.includes(asked) : null;
}

/** Part by part, since a mask can turn 1/2/2031 into 12/20/31. A date in ISO form may come back in any order. */
function isSameDayOrTime(/** @type {string} */ wanted, /** @type {string} */ held) {
  const partsOf = (text) => (text.match(/\d+|[AP]M/g) ?? []).map((each) => each.replace(/^0+(?=.)/, ""));
  const isAlike = (one, other) => one.join().replace(/(,0)+$/, "") === other.join().replace(/(,0)+$/, "");
  const [asked, shown] = [wanted, held].map(partsOf);
  if (isAlike(asked, shown) || held === wanted.replace(SEPARATOR, "")) return true;
  const [year, month, day] = asked;
  const orders =
    year.length === 4
      ? [
          [day, month],
          [month, day],
        ]
      : [];
  if (orders.some((order) => isAlike([...order, year, ...asked.slice(3)], shown))) return true;
  const namesOf = (number) =>
    ["en", pageLocale()].map((each) =>
      folded(new Date(2000, number - 1).toLocaleString(each, { month: "short" })).slice(0, 3),
    );
  return asked.some(
    (number, place) =>
      (year.length === 4 ? place === 1 : place < 2) &&
      namesOf(number).some((name) => held.includes(name)) &&
      isAlike(asked.toSpliced(place, 1).sort(), shown.toSorted()),
  );
}

/** Such as a phone number, a postcode or an IBAN, whose separators are the page's to choose. */
function isSameCode(/** @type {string} */ wanted, /** @type {string} */ held) {
  if (wanted.startsWith("-") !== held.startsWith("-")) return false;
  if (!(wanted.match(ONE_DECIMAL) ?? []).every((each) => held.includes(each))) return false;
  const [asked, shown] = [wanted, held].map((each) => each.replace(SEPARATOR, ""));
  const countryCode = /^\+(\d{1,3})\D/.exec(held)?.[1] ?? "";
  return shown === asked || shown === countryCode + asked;
}

/** Whether `held` is `wanted` with nothing but punctuation and spaces added. */
function isOnlyDressed(/** @type {string} */ wanted, /** @type {string} */ held) {
  let at = 0;
  for (const character of held) {
    if (wanted.startsWith(character, at)) at += character.length;
    else if (!/[\s\p{P}\p{Sc}+]/u.test(character)) return false;
  }
  return at === wanted.length;
}

function isSameValue(/** @type {string} */ given, /** @type {string} */ value) {
  const [wanted, held] = [given, value].map(folded);
  if (wanted === held) return true;
  const asAmount = AMOUNT.test(wanted) ? isSameAmount(wanted, held) : null;
  // Groups of digits may be a phone number as well as an amount.
  if (asAmount || (asAmount === false && !wanted.includes(" "))) return asAmount;
  if (DAY_OR_TIME.test(wanted)) return isSameDayOrTime(wanted, held);
  const isCode = /\d/.test(wanted) && !/\p{L}{5}|@/u.test(wanted);
  return isCode ? isSameCode(wanted, held) : isOnlyDressed(wanted, held);
}

/** A code may be split over boxes, each of which passes the cursor on. */
function isSplitOverBoxes(/** @type {AnyElement} */ first, /** @type {string} */ text) {
  const boxes = [...first.getRootNode().querySelectorAll("input:not([type=hidden])")];
  const wanted = folded(text).replace(SEPARATOR, "");
  let held = "";
  for (const box of boxes.slice(boxes.indexOf(first))) {
    if (!box.value || !wanted.startsWith((held += folded(box.value)))) break;
    if (held === wanted) return box !== first;
  }
  return false;
}

/** A field for tags or recipients moves each out of its input, and shows it alongside. */
function isShownAsTags(/** @type {AnyElement} */ input, /** @type {string} */ text, shownBefore) {
  const shown = folded(wordsBeside(input));
  const tags = folded(text).split(/ ?[,;] ?/);
  return shown !== folded(shownBefore) && tags.every((tag) => shown.includes(tag) || folded(input.value) === tag);
}

/** Without messages, which may quote a value that the page has thrown out. */
function wordsBeside(/** @type {AnyElement} */ input) {
  const box = closest(parentOf(input), hasBorder);
  if (!box || box.offsetHeight > 160 || hasBorder(input)) return "";
  return textOf(box, 2000, (each) => each.matches(MESSAGE));
}

/** Compared here, so that a secret is never read out. */
function holdsAsked(/** @type {AnyElement} */ element, /** @type {Asked} */ { text, isExact, beside = "" }) {
  const value = valueIn(element) ?? "";
  if (value === text) return true;
  if (element.role === "slider" && Number(element.ariaValueNow ?? NaN) === Number(text)) return true;
  if (!(element instanceof HTMLInputElement))
    return isExact || codeModelOf(element) ? false : foldedLines(value) === foldedLines(text);
  if (isSplitOverBoxes(element, text)) return true;
  if (element.type === "password" || element.validity.badInput) return false;
  // What a field suggests after the typed text is selected, and gives way to the next key.
  const isSuggesting = text && element.selectionStart === text.length && element.selectionEnd === value.length;
  return isSameValue(text, isSuggesting ? value.slice(0, text.length) : value) || isShownAsTags(element, text, beside);
}

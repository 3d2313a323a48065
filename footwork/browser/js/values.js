// Whether a field holds what was asked. A page may dress a value up, but may not lose, swap or change any of it.

const SEPARATOR = /[\s()/.:+_-]/g;
const AMOUNT = /^[\p{Sc}\s]*[-+]?[\p{Sc}\s]*(?!0\d)[\d.,' ]*\d\.?[\p{Sc}%\s]*$/u;
const UNIT = /^\p{L}{1,3} |(?<=\d) ?\p{L}+$/u;
const TIME = /^(\d{1,2})(?:[:.](\d\d)(?::(\d\d))?)? ?(?:([AP])\.?M\.?)?$/;
const SHORTEST_GROUPED_CODE = 5;
const DAY_OR_TIME = /^(\d{1,4}([./-])\d{1,2}\2\d{1,4}|\d{1,2}:\d\d)(?![\d./-])/;
const NAMED_DAY = /^(\d{1,2}\S{0,2} \p{L}+\.?|\p{L}+\.? \d{1,2}\p{L}{0,2}),? \d{4}$/u;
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
  const sign = before.replace(/\p{L}-/u, "").includes("-") || after.trim() === "-" ? "-" : "";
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

/** Part by part, since a mask can turn 1/2/2031 into 12/20/31. */
function isSameDayOrTime(/** @type {string} */ wanted, /** @type {string} */ held) {
  const isAlike = (one, other) => one.join().replace(/(,0)+$/, "") === other.join().replace(/(,0)+$/, "");
  const isCompact = /^\d{6,}$/.test(held) && !/(?<!\d)\d(?!\d)/.test(wanted) && held === wanted.replace(SEPARATOR, "");
  return isCompact || isAlike(partsOf(wanted), partsOf(held)) || isRewordedDay(wanted, held);
}

const partsOf = (/** @type {string} */ text) =>
  (text.match(/\d+|[AP]M/g) ?? []).map((each) => each.replace(/^0+(?=.)/, ""));

/** The days that a text may mean, each with its time. Figures alone leave open whether the day or the month is first. */
function daysIn(/** @type {string} */ text) {
  const namesOf = (month) =>
    ["en", pageLocale()].map((each) =>
      folded(new Date(2000, month).toLocaleString(each, { month: "short" })).replace(".", ""),
    );
  const words = text.match(/\p{L}{3,}/gu) ?? [];
  const named = [...Array(12).keys()].findLast((month) =>
    namesOf(month).some((name) => words.some((word) => word.startsWith(name))),
  );
  const parts = partsOf(text);
  const [a, b, c = ""] = parts;
  if (!b) return [];
  const time = parts
    .slice(named === undefined ? 3 : 2)
    .join()
    .replace(/(^0)?(,0)+$/, "");
  const days =
    named !== undefined
      ? [a.length === 4 ? [a, named + 1, b] : [b, named + 1, a]]
      : a.length === 4
        ? [[a, b, c]]
        : [
            [c, a, b],
            [c, b, a],
          ];
  return days.map(([year, month, day]) => [year.slice(-2), month, day, time].join());
}

/** Two dates that both leave the order open must keep it: 3/4/2031 is not 4/3/2031. */
function isRewordedDay(/** @type {string} */ wanted, /** @type {string} */ held) {
  const [asked, shown] = [wanted, held].map(daysIn);
  const [first, second] = [wanted, held].map((each) => partsOf(each).find((part) => part.length === 4));
  if (first && second && first !== second) return false;
  return asked.length + shown.length === 4 ? asked[0] === shown[0] : asked.some((day) => shown.includes(day));
}

/** On either clock. Null unless the field shows a time. */
function isSameTime(/** @type {string} */ wanted, /** @type {string} */ held) {
  const [asked, shown] = [wanted, held].map((each) => TIME.exec(each));
  // 1.30 is a time only beside AM or PM.
  if (!asked || !shown || !held.includes(":") || (wanted.includes(".") && !asked[4])) return null;
  const secondsOf = (/** @type {any[]} */ [, hour, minute = 0, second = 0, half]) =>
    (half ? (hour % 12) + (half === "P" ? 12 : 0) : Number(hour)) * 3600 + minute * 60 + Number(second);
  return secondsOf(asked) === secondsOf(shown);
}

/** Such as a phone number, a postcode or an IBAN, whose separators are the page's to choose. */
function isSameCode(/** @type {string} */ wanted, /** @type {string} */ held) {
  if (wanted.startsWith("-") !== held.startsWith("-")) return false;
  if (!(wanted.match(ONE_DECIMAL) ?? []).every((each) => held.includes(each))) return false;
  const [asked, shown] = [wanted, held].map((each) => each.replace(SEPARATOR, ""));
  // In 1/2, 10-12 or a version, the groups are numbers of their own.
  const areGroupsNumbers = /\d\D\d/.test(wanted) && asked.length < SHORTEST_GROUPED_CODE && !/\p{L}/u.test(asked);
  const isRegrouped = partsOf(wanted).join() !== partsOf(held).join();
  if (isRegrouped && (areGroupsNumbers || [wanted, held].every((each) => /\d\.\d/.test(each)))) return false;
  const countryCode = /^\+(\d{1,3})\D/.exec(held)?.[1];
  // The 0 that begins a number at home gives way to the country's code.
  return (
    shown === asked || [asked, asked.replace(/^0/, "")].some((each) => countryCode && shown === countryCode + each)
  );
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
  const asTime = isSameTime(wanted, held);
  if (asTime !== null) return asTime;
  const unit = UNIT.exec(wanted)?.[0].trim();
  const figure = unit && held.match(/\p{L}+/gu)?.join() === unit ? wanted.replace(UNIT, "") : wanted;
  const asAmount = AMOUNT.test(figure) ? isSameAmount(figure, held) : null;
  // Groups of digits may be a phone number as well as an amount.
  if (asAmount || (asAmount === false && !figure.includes(" "))) return asAmount;
  if (DAY_OR_TIME.test(wanted)) return isSameDayOrTime(wanted, held);
  if (NAMED_DAY.test(wanted) && isRewordedDay(wanted, held)) return true;
  const isCode = /\d/.test(wanted) && !/\p{L}{5}|@/u.test(wanted);
  return isCode ? isSameCode(wanted, held) : isOnlyDressed(wanted, held);
}

/** A code may be split over boxes, each of which passes the cursor on. */
function isSplitOverBoxes(/** @type {AnyElement} */ first, /** @type {string} */ text) {
  const boxes = [...first.getRootNode().querySelectorAll("input:not([type=hidden])")];
  const wanted = folded(text).replace(SEPARATOR, "");
  // A field that cut 100 to 10 may well stand before one that holds 0.
  const isFull = (box) => box.value.length === box.maxLength || (box.value.length === 1 && wanted.length >= 4);
  let held = "";
  for (const box of boxes.slice(boxes.indexOf(first))) {
    if (!isFull(box) || !wanted.startsWith((held += folded(box.value)))) break;
    if (held === wanted) return box !== first;
  }
  return false;
}

/** A field for tags or recipients moves each out of its input, and shows it alongside. */
function isShownAsTags(/** @type {AnyElement} */ input, /** @type {string} */ text, shownBefore) {
  const shown = folded(wordsBeside(input));
  const tags = folded(text).split(/ ?[,;] ?/);
  if (input.value && !tags.includes(folded(input.value))) return false;
  return shown !== folded(shownBefore) && tags.every((tag) => shown.includes(tag) || folded(input.value) === tag);
}

/** Without messages, which may quote a value that the page has thrown out. */
function wordsBeside(/** @type {AnyElement} */ input) {
  const box = closest(parentOf(input), hasBorder);
  if (!box || box.offsetHeight > 160 || hasBorder(input)) return "";
  return textOf(box, 2000, (each) => each.matches(MESSAGE));
}

/** Compared here, so that a secret is never read out. */
function holdsAsked(
  /** @type {AnyElement} */ element,
  /** @type {Asked} */ { text, isExact, beside = "" },
  isSent = false,
) {
  const value = valueIn(element) ?? "";
  if (value === text) return true;
  if (element.role === "slider" && Number(element.ariaValueNow ?? NaN) === Number(text)) return true;
  if (!(element instanceof HTMLInputElement))
    return isExact || codeModelOf(element) ? false : foldedLines(value) === foldedLines(text);
  if (isSplitOverBoxes(element, text)) return true;
  if (element.type === "password" || element.validity.badInput) return false;
  // What a field suggests after the typed text is selected, and gives way to the next key.
  const isSuggesting =
    !isSent && text && element.selectionStart === text.length && element.selectionEnd === value.length;
  return isSameValue(text, isSuggesting ? value.slice(0, text.length) : value) || isShownAsTags(element, text, beside);
}

// Finds the controls that turn a list's pages or lengthen it, and the total that the page states.

const MOST_PAGER_ELEMENTS = 1500;
const NEAR_PX = 200;
// The handle that folds a side bar away bears a pager's arrow.
const TALLEST_PAGER_PX = 120;
const PRESSABLE = "a[href], button, [role=button], [role=link], input:is([type=submit], [type=button], [type=image])";
const PAGER_NAME = /pagina|pager|paging|page[-_]?(nav|link|item|list|num|btn|button)|\bpages\b/i;
const OTHER_STEPS =
  /wizard|stepper|\bsteps?\b|rating|\bstars?\b|calendar|datepicker|carousel|slider|radiogroup|tablist/i;
// Markup is in English whatever the page's language, so its names come first. Then signs, and last of all words.
const PAGER_MARKUP = {
  previous: /\bprev(ious)?(page)?\b|^(?!.*double).*(chevron|arrow|angle|caret) (left|back)|navigate before/,
  next: /\bnext(page)?\b|^(?!.*double).*(chevron|arrow|angle|caret) (right|forward)/,
  first: /\bfirst(page)?\b|double (arrow )?left|left double|backward (step|fast)/,
  last: /\blast(page)?\b|double (arrow )?right|right double|forward (step|fast)/,
  more: /(load|show|view|see) ?more|\bmore (btn|button|link|results|rows|items)|^more$/,
};
const PAGER_SIGNS = {
  first: /^(\|[<‹◀]|⏮|⇤)$/,
  last: /^([>›▶]\||⏭|⇥)$/,
  previous: /^[<‹←◀◄❮〈⟨]$/,
  next: /^[>›→▶►❯〉⟩]$/,
};
const PAGER_WORDS = {
  first: /^(first|erste|première|primera?|prima|eerste|首页|最初)$/,
  last: /^(last|letzte|dernière|últim[ao]|ultima|laatste|末页|尾页|最後)$/,
  previous:
    /^(prev(ious)?|newer|zurück|vorherige|précédente?|anterior|precedente|vorige|poprzednia|föregående|назад|предыдущая|上一?[页頁]|前へ|이전|السابق)$/,
  next: /^(next|older|weiter|nächste|suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|volgende|następna|nästa|далее|следующая|下一?[页頁]|次へ|다음|التالي)$/,
  more: /^((load|show|see|view)( \d+)? (more|older)|more$|more (results|rows|items))|^(mehr|weitere)\b.*(laden|anzeigen)$|^(voir|afficher|charger) plus|^(ver|cargar|mostrar|carregar) m(ás|ais)|^(carica|mostra) altr|^meer (laden|tonen)|^(toon|laad) meer|więcej$|^visa fler|ещ[её]$|更多$|もっと|더 ?보기|المزيد$/,
};
const PAGE_NOUN = /page|seite|p[aá]gina/i;
const PAGE_OF = new RegExp(
  `(?<!(?:per|pro|por|par|/) ?)(?:${PAGE_NOUN.source}) ?(\\d*) ?(?:\\p{L}+|/) ?(\\d+)(?![,.]?\\d)`,
  "iu",
);
const STEP_MARK = "[aria-current=step], :is([class*=wizard i], [class*=stepper i]):has(> * + *)";
const SMALLEST_PAGE = 5;
const DATE_OR_TIME = /\b\d{1,4}([-/.:])\d{1,2}\1\d{1,4}\b/g;
const PAGE_WORD = /\b(go to|the|page|seite|página|pagina|posts|entries|results|\d+$)\b/g;

const markupOf = (/** @type {AnyElement} */ element) =>
  [...element.attributes]
    .filter(({ name }) => /^(class|id|rel|name|role|icon|data-.*)$/.test(name))
    .map(({ name, value }) => (value ? value.slice(0, 200) : name))
    .join(" ");
const plainWords = (text) =>
  squeeze(text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^\p{L}\p{N}]+/gu, " ")).toLowerCase();
const isNamed = (element, /** @type {RegExp} */ name) =>
  [...lineage(element)]
    .slice(0, 5)
    .some((each) => !isPage(each) && name.test(`${markupOf(each)} ${each.ariaLabel ?? ""}`));
const withWrapper = (/** @type {AnyElement} */ element) =>
  parentOf(element)?.childElementCount === 1 ? [element, parentOf(element)] : [element];
const isSwitchedOff = (element) =>
  isDisabled(element) ||
  styleOf(element).pointerEvents === "none" ||
  withWrapper(element).some(
    (each) => each.hasAttribute("disabled") || [...each.classList].some((name) => /disabled$/i.test(name)),
  );

/** As the link to a manual's next chapter does. A list's other pages have its address, or a number in theirs. */
function leadsElsewhere(/** @type {AnyElement} */ element) {
  const there = linkOf(element) && URL.parse?.(element.href);
  if (!there || there.pathname === location.pathname) return false;
  const [own, other] = [location, there].map(({ pathname, search }) => (pathname + search).split(/[/?&]/));
  const differing = [...own.filter((each) => !other.includes(each)), ...other.filter((each) => !own.includes(each))];
  return there.origin !== location.origin || !differing.some((each) => /^\d+(\.\w+)?$|=|\bp(age)?[-_]?\d/i.test(each));
}

/** Which way a control leads, if it is a pager's. */
function wayOf(/** @type {AnyElement} */ element) {
  const named = (tests, text) => Object.keys(tests).find((way) => tests[way].test(text));
  const shown = squeeze(element.localName === "input" ? element.value : element.textContent);
  if (
    shown.length > 40 ||
    /^\d+$/.test(shown) ||
    element.matches("[aria-haspopup]:not([aria-haspopup=false]), [role=tab]")
  )
    return null;
  const related = /\b(next|prev|first|last)\b/.exec(element.getAttribute("rel") ?? "")?.[1];
  const labels = [shown, givenName(element), iconName(element) ?? ""].map(plainWords);
  const icons = [...element.querySelectorAll("*")].slice(0, 3);
  const markup = [element, ...withWrapper(element).slice(1), ...icons].map((each) => plainWords(markupOf(each)));
  // An arrow also decorates links that say something else.
  const isWordless = !/\p{L}/u.test(textOf(element, 40, isIconWord));
  const ownMarkup = markup.slice(0, withWrapper(element).length);
  const way =
    related?.replace("prev", "previous") ??
    labels
      .map((each) => named(PAGER_WORDS, each) ?? named(PAGER_WORDS, squeeze(each.replace(PAGE_WORD, ""))))
      .find(Boolean) ??
    (isWordless ? [...markup, labels[0]] : ownMarkup).map((each) => named(PAGER_MARKUP, each)).find(Boolean);
  if (way) return way;
  const sign = isWordless
    ? shown.replace(/\s/g, "")
    : isNamed(element, PAGER_NAME)
      ? shown.replace(/[\p{L}\s]/gu, "")
      : "";
  return named(PAGER_SIGNS, sign) ?? (/^(»|>>|››)$/.test(sign) ? "onward" : /^(«|<<|‹‹)$/.test(sign) ? "back" : null);
}

/** The controls and the short texts around a list, the nearest first. */
function surroundingsOfList(/** @type {RowList} */ list) {
  const [controls, numbers, texts] = [[], [], []];
  const rows = new Set(
    rowElementsOf(list).filter(
      (each) => list.pattern || (each.childElementCount > 1 && !each.matches("tfoot > tr")) || each.role === "row",
    ),
  );
  const [firstRow] = rows;
  let budget = MOST_PAGER_ELEMENTS;
  function visit(/** @type {AnyElement} */ element) {
    if (rows.has(element) || budget-- < 0 || isUndrawn(element, styleOf(element)) || element.matches("select, svg"))
      return;
    const text = element.childElementCount < 12 ? element.textContent.trim() : "";
    const isPressable =
      element.matches(PRESSABLE) ||
      (text.length < 30 &&
        element.childElementCount < 3 &&
        !element.querySelector(PRESSABLE) &&
        (listensFor(element, ["click"]) || styleOf(element).cursor === "pointer"));
    if (isPressable) {
      const words = text || element.value || "";
      if (/^(\d{1,6}|\.\.\.|…)$/.test(words)) numbers.push({ element, number: Number(words), isPressable });
      return void controls.push(element);
    }
    if (text.length < 120 && /\d/.test(text) && !isWithin(firstRow, element)) texts.push(element);
    for (const child of childrenOf(element)) {
      const bare = child instanceof Text && /^[\s[(|]*(\d{1,6})[\s\])|]*$/.exec(child.data);
      if (bare) numbers.push({ element, number: Number(bare[1]), isPressable: false });
      else if (child instanceof Element) visit(child);
    }
  }
  visit(list.root);
  for (const node of lineage(list.root)) {
    if (isPage(node) || budget < 0) break;
    const siblings = drawnElementsIn(parentOf(node));
    const at = siblings.indexOf(node);
    const isLong = (each) => each.getElementsByTagName("*")[MOST_PAGER_ELEMENTS / 3];
    for (const each of [...siblings.slice(at + 1, at + 40), ...siblings.slice(Math.max(0, at - 20), at)])
      isLong(each) || visit(each);
  }
  return { controls, numbers, texts };
}

/** Pages' numbers side by side, of which one is marked as this page's. */
function numberedPager(numbers) {
  const counts = new Map();
  for (const each of numbers.flatMap(({ element }) => [...lineage(element)].slice(0, 5)))
    counts.set(each, (counts.get(each) ?? 0) + 1);
  const groups = Map.groupBy(numbers, ({ element }) => closest(element, (each) => counts.get(each) > 1));
  for (const [holder, group] of groups) {
    const pages = group.filter(({ number }) => number);
    const follows = (each, at) => at && each.number === pages[at - 1].number + 1;
    if (!holder || !pages.some(follows) || !pages.some((each) => each.isPressable)) continue;
    const isMarked = ({ element }) =>
      withWrapper(element).some(
        (each) =>
          (each.ariaCurrent ?? "false") !== "false" ||
          [...each.classList].some((name) => /(^|[-_])(active|current|selected)$/i.test(name)),
      );
    const lookOf = ({ element }) =>
      ["color", "backgroundColor", "fontWeight"].map((name) => styleOf(element)[name]).join();
    const usual = commonest(pages.map(lookOf));
    const isUnlike = (each) => pages.length > 2 && isNamed(holder, PAGER_NAME) && lookOf(each) !== usual;
    const tests = [isMarked, (each) => !each.isPressable || isSwitchedOff(each.element), isUnlike];
    const current = tests.map((test) => pages.filter(test)).find((found) => found.length === 1)?.[0];
    if (!current) continue;
    const numbered = (number) => pages.find((each) => each.number === number && each.isPressable)?.element;
    const dots = (step) =>
      Number.isNaN(group[group.indexOf(current) + step]?.number) ? group[group.indexOf(current) + step].element : null;
    const earlier = pages.find((each) => each.number < current.number && each.isPressable)?.element;
    const hasLater = pages.some((each) => each.number > current.number);
    return {
      page: current.number,
      first: numbered(1),
      next: numbered(current.number + 1),
      dots: dots(1),
      back: earlier ?? dots(-1),
      hasLater,
    };
  }
  return {};
}

/** As in "26–50 of 1,234" or "20 of 95", in any language. It counts only if it fits the rows that are there. */
function rangeIn(/** @type {AnyElement[]} */ texts, count) {
  const found = texts.flatMap((element) => {
    const text = textOf(element, 120).replace(DATE_OR_TIME, "");
    const numbers = (text.match(/\d{1,3}(?:[,.'’ ]\d{3})+(?!\d)|\d+/g) ?? []).map((each) =>
      Number(each.replace(/\D/g, "")),
    );
    const at = numbers.findIndex((first, place) => first > 0 && numbers[place + 1] - first + 1 === count);
    const total = at < 0 ? 0 : (numbers[at + 2] ?? numbers[at - 1]);
    if (total >= numbers[at + 1]) return [{ first: numbers[at], total, length: text.length }];
    const isShare = numbers.length === 2 && numbers[0] === count && count > 4 && numbers[1] >= count;
    return isShare && /\d\s*(\/|\s\p{L}+( \p{L}+)?\s)\s*\d/u.test(text) && !PAGE_NOUN.test(text)
      ? [{ first: 0, total: numbers[1], length: 200 }]
      : [];
  });
  return found.sort((a, b) => a.length - b.length)[0] ?? { first: 0, total: 0 };
}

/** As in "Page 2 of 7", where the first number may be in a field. */
function pageIn(/** @type {AnyElement[]} */ texts) {
  for (const element of texts.toReversed()) {
    const [, shown, last] = PAGE_OF.exec(textOf(element, 120)) ?? [];
    const field = /** @type {AnyElement} */ (last && element.querySelector("input, select"));
    const page = Number(shown || (field && valueIn(field)));
    if (page && page <= Number(last)) return { page, hasLater: page < Number(last) };
  }
  return { page: 0, hasLater: false };
}

/** By ARIA. Grids disagree on whether the count takes in their headings. */
function declaredTotal(/** @type {RowList} */ list) {
  const rows = rowElementsOf(list);
  const count = Math.max(numberIn(list.root, "aria-rowcount"), rows[0] ? numberIn(rows.at(-1), "aria-setsize") : 0, 0);
  const data = new Set(placedRows(list).map(({ element }) => element));
  const heads = rows
    .filter((each) => !data.has(each) && each.ariaRowIndex && each.checkVisibility())
    .map((each) => each.ariaRowIndex);
  const total = Math.max(0, count - new Set(heads).size);
  return { total, leeway: count && !heads.length ? headingRowsOf(list).length : 0 };
}

/** `count` is that of the rows on this page. The controls are those that can be pressed. @returns {Pager} */
function pagerOf(/** @type {RowList} */ list, count, rivals = listsOnPage()) {
  const around = surroundingsOfList(list);
  const frameOf = ({ root }) =>
    overlap(
      boxOf(root),
      closest(root, (each) => !isPage(each) && each === paneAround(root)) ? boxOf(paneAround(root)) : EVERYWHERE,
    ) ?? boxOf(root);
  const frame = frameOf(list);
  const others = rivals
    .filter(
      (each) =>
        (each.isHeaded || each.shape === list.shape) &&
        !isWithin(each.root, list.root) &&
        !isWithin(list.root, each.root),
    )
    .map((each) => ({ root: each.root, box: frameOf(each) }));
  // A pager more often follows its list than leads it.
  const distance = (element, box) => gapBetween(boxOf(element), box) * (boxOf(element).bottom <= box.top ? 3 : 1);
  function isOwn(element) {
    if (!isShown(element) || isNamed(element, OTHER_STEPS)) return false;
    const shared = others.length && closest(element, (each) => isWithin(list.root, each));
    return !others.some(({ root, box }) => isWithin(root, shared) && distance(element, box) < distance(element, frame));
  }
  const numbered = numberedPager(
    around.numbers.length > 1 ? around.numbers.filter(({ element }) => isOwn(element)) : [],
  );
  const texts = around.texts.slice(0, 60).filter(isOwn);
  const [range, told] = [rangeIn(texts, count), pageIn(texts)];
  const page = numbered.page || told.page;
  const isStated = page || range.total;
  let isBare = !isStated;
  const ways = /** @type {Record<string, AnyElement>} */ ({});
  for (const element of around.controls) {
    const way = wayOf(element);
    if (!way || way in ways || leadsElsewhere(element) || !isOwn(element)) continue;
    if (way !== "more" && boxOf(element).height > TALLEST_PAGER_PX) continue;
    const level = { ...boxOf(element).toJSON(), left: frame.left, right: frame.right };
    const isNear = [frame, boxOf(list.root)].some((box) => gapBetween(level, box) < NEAR_PX);
    const isPagers =
      isNamed(element, PAGER_NAME) ||
      /\bpage\b/i.test(`${element.ariaLabel} ${element.title} ${element.value ?? element.textContent}`);
    // The Next of a form with several steps sends that form.
    const sendsForm = element.form?.method === "post" && /submit|image/.test(element.type);
    const isLikely = isStated || element.relList?.length || !sendsForm;
    if (!(way === "more" ? isNear && boxOf(element).top > frame.top : isPagers || (isNear && isLikely))) continue;
    ways[way] = element;
    isBare &&= !isPagers && !linkOf(element) && /next|previous/.test(way);
  }
  const usable = (element) => (element && !isSwitchedOff(element) ? element : null);
  // Nothing but their names tells such buttons from those that take a form to another step.
  const hasSteps = () =>
    [...document.querySelectorAll(STEP_MARK)].some((each) => isShown(each) && !isWithin(each, list.root)) ||
    around.texts.some((each) => /\bstep \d/i.test(each.textContent));
  const doubted = isBare && (usable(ways.next) ?? usable(ways.previous));
  if (doubted && (hasSteps() || (count < SMALLEST_PAGE && doubted === ways.next)))
    return { doubted, position: 0, ...declaredTotal(list) };
  const isFirst = page === 1 || range.first === 1;
  const isLast = (range.first ? range.first + count > range.total : told.page && !told.hasLater) && !numbered.hasLater;
  // A double arrow leads to the end where there is a single one too.
  const onward = ways.next ?? (numbered.hasLater || !numbered.page ? ways.onward : null);
  const next = isLast ? null : (numbered.next ?? usable(onward) ?? numbered.dots ?? usable(ways.more));
  // Any row of links may call one of them first.
  const toStart = usable(ways.previous) && (usable(ways.first) ?? usable(ways.back));
  const back = isFirst ? null : (numbered.first ?? toStart ?? numbered.back ?? usable(ways.previous ?? ways.back));
  const declared = declaredTotal(list);
  const stated = range.total > declared.total ? { total: range.total, leeway: 0 } : declared;
  const isOwed = Boolean(numbered.hasLater || told.hasLater || (next && next === numbered.dots));
  return { next, back, isOwed, isPaged: Boolean(page || onward), position: range.first || page, ...stated };
}

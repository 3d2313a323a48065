// Finds the page's tables, grids and lists of like items, and the panes in which they scroll.

const TABLE_ROW = "tr, [role=row]";
const TABLE_CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const BESIDE_CONTENT =
  "nav, aside, header, footer, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=toolbar]";
const FEWEST_ITEMS = 3;
const MOST_LISTS = 12;

/** The outermost elements of a kind under `root`, through shadow roots. */
function outermostIn(root, selector, found = /** @type {AnyElement[]} */ ([])) {
  for (const child of childrenOf(root)) {
    if (child instanceof Element) child.matches(selector) ? found.push(child) : outermostIn(child, selector, found);
  }
  return found;
}

const drawnElementsIn = (element) =>
  /** @type {AnyElement[]} */ (
    [...childrenOf(element)].filter((each) => each instanceof Element && !UNDRAWN.has(each.localName))
  );
const lastingClasses = (/** @type {AnyElement} */ element) =>
  [...element.classList].filter((name) => !/odd|even|select|active|hover|focus|first|last/i.test(name));
const tagAndClass = (/** @type {AnyElement} */ element) =>
  element ? `${element.localName}.${lastingClasses(element)[0] ?? ""}` : "";
const holdsWords = (element) =>
  /\S/.test(element.textContent) || Boolean((shadowOf(element) || element.querySelector("slot")) && textOf(element, 2));

/** @template T @param {T[]} values */
function commonest(values) {
  const counts = /** @type {Map<T, number>} */ (new Map());
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, each) => (each[1] > best[1] ? each : best), [null, 0])[0];
}

const tagsIn = (element) =>
  elementsIn(element)
    .map((each) => each.localName)
    .join();

/** What most of a container's children are like, outside and inside. */
function patternOfItems(container) {
  const children = drawnElementsIn(container).slice(0, 40).filter(holdsWords);
  const outside = commonest(children.map(tagAndClass));
  const alike = children.filter((each) => tagAndClass(each) === outside);
  const inside = commonest(alike.map((each) => tagAndClass(each.firstElementChild)));
  return { outside, inside, tags: commonest(alike.map(tagsIn)) };
}

/** An item may have a class for its state, and is then known by what it holds. */
function itemsIn(container, { outside, inside, tags }) {
  const holdsTheSame = (each) =>
    tagAndClass(each.firstElementChild) === inside || (tags.includes(",") && tagsIn(each) === tags);
  const isItem = (/** @type {AnyElement} */ each) =>
    tagAndClass(each) === outside ||
    lastingClasses(each).some((name) => `${each.localName}.${name}` === outside) ||
    (outside.startsWith(`${each.localName}.`) && holdsTheSame(each));
  return drawnElementsIn(container).filter((each) => isItem(each) && holdsWords(each));
}

/** Cards are often laid out a few to a line, each line in an element of its own. */
function isLineOfCards(/** @type {AnyElement} */ item) {
  const cards = drawnElementsIn(item);
  if (cards.length < 2 || new Set(cards.map(tagAndClass)).size > 1) return false;
  const fields = cards.map((each) => fieldsOfItem(each).map(({ key }) => key));
  return fields.every((keys) => keys.length > 1 && keys[0] === fields[0][0]);
}

/** The elements of a list's rows, with those that head it. */
function rowElementsOf(/** @type {RowList} */ { root, pattern, hasLines }) {
  if (!pattern) return outermostIn(root, TABLE_ROW);
  return hasLines ? itemsIn(root, pattern).flatMap(drawnElementsIn) : itemsIn(root, pattern);
}

/** @returns {RowList} */
function listAt(/** @type {AnyElement} */ root, fewest) {
  if (root.matches(TABLE)) {
    // A grid may be made of several tables.
    const outer = closest(parentOf(root), (each) => each.matches(`${TABLE}, ${TABLE_ROW}`));
    if (outer?.matches(TABLE)) return null;
    const rows = outermostIn(root, TABLE_ROW);
    const data = rows.filter((each) => !each.matches("thead > tr") && !each.querySelector("[role=columnheader]"));
    if (rows.length) {
      const width = Math.max(...rows.slice(0, 4).map((each) => cellElementsOf(each).length));
      const isHeaded = data.length < rows.length || Boolean(rows[0].querySelector("th"));
      return { root, size: data.length, weight: Math.min(width, 8) * (isHeaded ? 3 : 1), isHeaded, shape: "table" };
    }
  }
  if (root.matches("thead, tbody, tfoot, tr, select, p, pre, code, [role=row]") || root instanceof SVGElement)
    return null;
  const pattern = patternOfItems(root);
  const items = pattern.outside ? itemsIn(root, pattern) : [];
  if (
    items.length < fewest ||
    (items[0].matches(`${TABLE_ROW}, ${TABLE_CELL}`) && closest(root, (each) => each.matches(TABLE)))
  )
    return null;
  const sample = items[items.length >> 1];
  if (styleOf(sample).display === "inline" && !sample.firstElementChild) return null;
  const hasLines = isLineOfCards(items[0]);
  const [own, others] = [sample, items.at(-1)].map((each) => fieldsOfItem(each).map(({ key }) => key));
  // The parts of a page's layout have little in common, and paragraphs are no records.
  const likeness = own.filter((key) => others.includes(key)).length / Math.max(own.length, others.length, 1);
  const weight = Math.min(own.length, 8) * likeness * (sample.matches("p") ? 0.2 : 1);
  return { root, pattern, hasLines, size: items.length, weight, shape: `${tagAndClass(root)} ${pattern.outside}` };
}

function possibleLists(root, fewest, found = /** @type {AnyElement[]} */ ([])) {
  for (const element of root.querySelectorAll("*")) {
    if (
      element.childElementCount >= fewest ||
      element.localName === "table" ||
      /^(table|(tree)?grid)$/.test(element.role)
    )
      found.push(element);
    const shadow = shadowOf(element);
    if (shadow) possibleLists(shadow, fewest, found);
  }
  return found;
}

/** The main one comes first. */
function listsOnPage(most = MOST_LISTS) {
  const bulk = (/** @type {AnyElement} */ each) =>
    each.matches(TABLE) ? 20 + (each.getElementsByTagName("tr").length || 20) : each.childElementCount;
  const roots = possibleLists(document, FEWEST_ITEMS - 1)
    .filter((each) => !/^(tr|tbody|thead|p|head|select)$/.test(each.localName) && each.role !== "row")
    .map((root) => ({ root, bulk: bulk(root) }))
    .sort((a, b) => b.bulk - a.bulk);
  const lists = /** @type {RowList[]} */ ([]);
  for (const { root } of roots.slice(0, most * 10)) {
    const list = root.checkVisibility({ visibilityProperty: true }) && listAt(root, FEWEST_ITEMS - 1);
    if (!list?.size || !list.weight || closest(root, (each) => isVeiled(each, styleOf(each)))) continue;
    const standing = closest(root, (each) => each.matches(":modal, [aria-modal=true]")) ? 100 : 1;
    const isBeside = closest(root, (each) => each.matches(BESIDE_CONTENT));
    const breadth = Math.min(Math.max(boxOf(root).width / innerWidth, 0.25), 0.5);
    list.score = list.size * list.weight * breadth * standing * (isBeside ? 0.02 : 1);
    if (lists.push(list) === most * 3) break;
  }
  // What holds a longer list in one of its rows only lays out the page.
  const isLayout = (/** @type {RowList} */ outer) =>
    !outer.isHeaded &&
    lists.some(
      (inner) =>
        inner !== outer &&
        (inner.isHeaded || (inner.size > outer.size && outer.size <= FEWEST_ITEMS * 2)) &&
        isWithin(inner.root, outer.root) &&
        inner.root.textContent.length > outer.root.textContent.length / outer.size / 2,
    );
  return lists
    .filter((each) => !isLayout(each))
    .sort((a, b) => b.score - a.score)
    .slice(0, most);
}

/** The list that holds the element, or that it holds, or else the next after it, as after a heading. */
function listMeantBy(/** @type {AnyElement} */ element) {
  const lists = listsOnPage(MOST_LISTS * 5);
  const around = lists.filter(({ root }) => isWithin(element, root));
  const isInRow = (list) => !list.pattern || rowElementsOf(list).some((row) => isWithin(element, row));
  const follows = ({ root }) => element.compareDocumentPosition(root) & Node.DOCUMENT_POSITION_FOLLOWING;
  const distance = ({ root }) => gapBetween(boxOf(element), boxOf(root));
  return (
    around.find((each) => each.root === element || each.isHeaded) ??
    lists.find(({ root }) => isWithin(root, element)) ??
    around.find(isInRow) ??
    lists.filter(follows).sort((a, b) => distance(a) - distance(b))[0] ??
    around[0]
  );
}

/** @param {Box} a @param {Box} b */
const gapBetween = (a, b) =>
  Math.max(0, a.top - b.bottom, b.top - a.bottom) + Math.max(0, a.left - b.right, b.left - a.right);

/** In the page's order, however few rows they have, as on a last page. */
function listsShaped(shape) {
  const mayFit = (/** @type {AnyElement} */ each) =>
    shape === "table" ? each.matches(TABLE) : shape.startsWith(`${tagAndClass(each)} `);
  return possibleLists(document, 1)
    .filter((each) => mayFit(each) && each.checkVisibility())
    .map((each) => listAt(each, 1))
    .filter((list) => list?.shape === shape);
}

/** What scrolls the element that way. A pane that draws its own scroll bars hides its overflow. */
function paneAround(element, isAcross = false) {
  const scrolls = (/** @type {AnyElement} */ each) => {
    const spare = isAcross ? each.scrollWidth - each.clientWidth : each.scrollHeight - each.clientHeight;
    if (spare < 4 || (isPage(each) && !scrollRoom(each, styleOf(each)))) return false;
    const overflow = styleOf(each)[isAcross ? "overflowX" : "overflowY"];
    return /auto|scroll/.test(overflow) || (overflow === "hidden" && spare > 100);
  };
  return closest(element, scrolls) ?? /** @type {AnyElement} */ (document.scrollingElement ?? document.documentElement);
}

/** Frozen rows and columns are in panes that only follow the one which scrolls. */
function paneOfRows(/** @type {RowList} */ list, rows) {
  const middle = rows.length >> 1;
  const panes = (rows.length ? rows.slice(middle, middle + 3) : [{ element: list.root }]).map(({ element }) =>
    paneAround(element),
  );
  return panes.find((each) => each !== document.scrollingElement && styleOf(each).overflowY !== "hidden") ?? panes[0];
}

const windowOfPane = (pane) => (pane === document.scrollingElement ? viewport() : boxOf(pane));

/** The room that a list takes up in its pane, drawn or not. */
function roomOfList(/** @type {RowList} */ { root }, /** @type {AnyElement} */ pane) {
  const isWholePage = pane === document.scrollingElement;
  // A pane of the list's own may also hold its headings.
  const most = isWholePage ? root.textContent.trim().length : root.textContent.length * 1.2 + 200;
  let outer = root;
  while (!isWithin(pane, outer) && parentOf(outer)?.textContent.trim().length <= most) outer = parentOf(outer);
  // It may run over the end of what holds it.
  if (!isWithin(pane, outer))
    return { top: boxOf(outer).top, bottom: Math.max(boxOf(outer).bottom, boxOf(root).bottom) };
  const top = windowOfPane(pane).top - pane.scrollTop;
  return { top, bottom: top + pane.scrollHeight };
}

/** A virtual list keeps room for rows that it has not drawn. Room of up to `least` pixels does not count. */
function hasUndrawnRows(/** @type {RowList} */ list, least = 18) {
  const rows = placedRows(list);
  if (!rows.length) return false;
  const pane = paneOfRows(list, rows);
  const [room, view, last] = [roomOfList(list, pane), windowOfPane(pane), rows.at(-1).box];
  const height = last.bottom - last.top;
  const slack = pane === document.scrollingElement ? 300 : Math.max(height * 0.9, least);
  const isBlankBelow =
    room.bottom - Math.max(last.bottom, view.bottom) > slack && last.bottom > view.bottom - height * 3;
  // A title may come before it in its pane.
  const isTitle = (each) => each && holdsWords(each) && styleOf(each).position === "static" && isWithin(each, pane);
  const title = [...lineage(list.root)].map((each) => each.previousElementSibling).find(isTitle);
  const top = title && boxOf(title).bottom <= view.top ? Math.max(room.top, boxOf(title).bottom) : room.top;
  return isBlankBelow || Math.min(rows[0].box.top, view.top) - top > slack + (list.isHeaded ? height * 2 : 0);
}

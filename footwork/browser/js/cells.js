// Reads the rows that a table or list has drawn, as cells under columns.

const LONGEST_CELL = 32_000;
const ROWS_AT_ONCE = 400;
const CELL_FIELD = "input:not([type=hidden]), select, textarea, [role=checkbox], [role=switch]";
const PINNED_PLACE = 1e7;

function cellElementsOf(/** @type {AnyElement} */ row) {
  const cells = outermostIn(row, TABLE_CELL);
  return (cells.length ? cells : drawnElementsIn(row)).filter((each) => styleOf(each).display !== "none");
}

/** An icon font draws a word, such as arrow_upward, as a picture. */
const isIconWord = (/** @type {AnyElement} */ element) =>
  !element.firstElementChild && /icon|symbols|awesome/i.test(styleOf(element).fontFamily);

function wordsOfField(/** @type {AnyElement} */ field) {
  if (field.matches(TOGGLE)) return isChecked(field) ? "Yes" : "No";
  if (!field.checkVisibility()) return "";
  return isSecret(field) ? field.value && "(hidden)" : (valueIn(field) ?? "");
}

/** The same cell is drawn at several stops of a scroll. */
function knownWordsOf(/** @type {RowList} */ { wordsByCell }, /** @type {AnyElement} */ cell) {
  const [known, raw] = [wordsByCell?.get(cell), cell.textContent];
  if (known?.raw === raw) return known.words;
  const words = wordsOfCell(cell);
  if (words && words === squeeze(raw)) wordsByCell?.set(cell, { raw, words });
  return words;
}

function wordsOfCell(/** @type {AnyElement} */ cell) {
  const words = textOf(cell, LONGEST_CELL, isIconWord);
  if (!cell.firstElementChild && !cell.matches(CELL_FIELD)) return words;
  const fields = cell.matches(CELL_FIELD) ? [cell] : [...cell.querySelectorAll(CELL_FIELD)];
  // A tick box beside words picks the row, and says nothing of it.
  const values = fields.filter((each) => !words || !each.matches(TOGGLE)).map(wordsOfField);
  return shorten(
    fields.length ? squeeze([...new Set(values), words].join(" ")) : words || wordsOfIcon(cell),
    LONGEST_CELL,
  );
}

/** A tick or a flag says something of its row, and a button's icon does not. */
function wordsOfIcon(/** @type {AnyElement} */ cell) {
  const icons = /** @type {AnyElement[]} */ ([...cell.querySelectorAll("img[alt], [aria-label], [title], svg")]);
  return (
    icons
      .filter((each) => each.checkVisibility() && !cell.contains(each.closest("button, [role=button]")))
      .map((each) => squeeze(each.alt || each.ariaLabel || each.title || each.querySelector("title")?.textContent))
      .find(Boolean) ?? ""
  );
}

/** The pieces of a card, each under its path, so that a piece which some cards lack shifts no other. Its slot is its place. */
function fieldsOfItem(/** @type {AnyElement} */ element, path = "", slot = path, found = []) {
  const children = drawnElementsIn(element);
  const isWords = (node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data);
  if (!children.length || isNativeField(element) || [...childrenOf(element)].some(isWords)) {
    if (holdsWords(element) || element.matches(CELL_FIELD)) found.push({ key: path, slot, element });
    return found;
  }
  const counts = new Map();
  for (const [at, child] of children.entries()) {
    if (found.length > 60 || isIconWord(child)) continue;
    const step = tagAndClass(child);
    counts.set(step, (counts.get(step) ?? 0) + 1);
    fieldsOfItem(child, `${path}/${step}#${counts.get(step)}`, `${slot}/${at}`, found);
  }
  return found;
}

/** What the markup calls a piece of a card. */
function nameOfField(/** @type {AnyElement} */ element, item) {
  for (const each of lineage(element)) {
    if (each === item) break;
    const given = ["data-label", "itemprop", "data-field"].map((name) => each.getAttribute(name)).find(Boolean);
    const [first = "", another] = lastingClasses(each);
    // Several classes are more often for looks, such as "flex text-sm".
    const word = (another ? /^([a-z]{4,})$/ : /(?:^|[-_])([a-z]{2,})$/).exec(first)?.[1];
    const name = given ?? (CSS.supports("display", word) || CSS.supports("position", word) ? "" : word);
    if (name) return name;
    if (parentOf(each).childElementCount > 1) break;
  }
  return "";
}

const isFirstRow = (row) => row.rowIndex === 0;

/** Older pages have plain cells for headings, and set them in bold. An unread message is bold too, but has a date. */
function isBoldFirstRow(/** @type {AnyElement} */ row) {
  const isBold = (cell) => Number(styleOf(cell.querySelector("b, strong") ?? cell).fontWeight) >= 600;
  const areBold = (each) => each && elementsIn(each).filter(holdsWords).every(isBold);
  if (!isFirstRow(row) || row.childElementCount < 2 || /\d\W?\d/.test(row.textContent)) return false;
  return holdsWords(row) && areBold(row) && areBold(row.nextElementSibling) === false;
}

function isHeadingRow(/** @type {RowList} */ list, /** @type {AnyElement} */ row) {
  if (list.pattern) return /(^|[\s_-])head(er|ings?)?($|[\s_-])/i.test(row.getAttribute("class") ?? "");
  if (row.matches("thead > tr") || isBoldFirstRow(row)) return true;
  const heads = (/** @type {AnyElement} */ each) =>
    each.matches("th:not([scope=row], [role=gridcell]), [role=columnheader]");
  const cells = outermostIn(row, TABLE_CELL);
  if (!cells.some(heads) || cells.some((each) => !heads(each) && holdsWords(each))) return false;
  if (cells.length === 1) return !(cells[0].colSpan > 1);
  // A row of data may begin with its own heading, and hold only fields or blanks after that.
  const next = row.nextElementSibling?.firstElementChild;
  return (
    cells.findLastIndex(heads) > 0 || cells[0].role === "columnheader" || (isFirstRow(row) && !(next && heads(next)))
  );
}

/** A row whose cells are placed by coordinates has no size of its own. */
function boxOfRow(/** @type {AnyElement} */ row) {
  const box = boxOf(row);
  return box.height || !row.firstElementChild ? box : boxOf(row.firstElementChild);
}

/** An empty row that keeps the room of those that are not drawn. */
const isSpacer = (/** @type {AnyElement} */ row) =>
  row.localName === "tr" && row.childElementCount < 2 && !row.firstElementChild?.hasChildNodes();

function isRowDrawn(/** @type {AnyElement} */ row) {
  const isDrawn = (each) => each?.checkVisibility({ visibilityProperty: true });
  return isDrawn(row) || (styleOf(row).display === "contents" && elementsIn(row).some(isDrawn));
}

const numberIn = (/** @type {AnyElement} */ element, name) => Number.parseInt(element.getAttribute(name), 10) || 0;

/** The rows of data in the order in which they are seen. */
function placedRows(/** @type {RowList} */ list) {
  const all = rowElementsOf(list);
  const heads = all.slice(0, 12).filter((each) => isHeadingRow(list, each));
  // A row of filters stands with the headings.
  const headGroups = new Set(heads.map(parentOf).filter((each) => each !== parentOf(all.at(-1))));
  const isWithHeads = (row) => list.root.localName !== "table" && headGroups.has(parentOf(row));
  const rows = all
    .filter(
      (each) =>
        !heads.includes(each) && !isWithHeads(each) && !each.matches(":is(thead, tfoot) > tr") && !isSpacer(each),
    )
    .map((element) => ({ element, box: boxOfRow(element) }))
    .filter(({ element, box }) => box.height > 1 && box.top + scrollY > -9e6 && isRowDrawn(element));
  const sample = rows[rows.length >> 1]?.element;
  const isPlaced = (each) => each && (styleOf(each).position === "absolute" || styleOf(each).transform !== "none");
  // A grid may have its frozen rows and columns in tables of their own.
  const isInParts = sample?.ariaRowIndex && parentOf(rows[0].element) !== parentOf(rows.at(-1).element);
  if (isInParts || isPlaced(sample) || isPlaced(sample?.firstElementChild))
    rows.sort((a, b) => Math.round(a.box.top - b.box.top) || a.box.left - b.box.left);
  return rows;
}

/** Sideways, counted from the side on which the pane's writing begins. */
function spanIn(/** @type {AnyElement} */ pane, element) {
  const [box, view] = [boxOf(element), windowOfPane(pane)];
  const start = styleOf(pane).direction === "rtl" ? view.right - box.right : box.left - view.left;
  return { start, end: start + box.width };
}

function isPinnedIn(pane, cell) {
  const sticks = (each) =>
    styleOf(each).position === "sticky" && (styleOf(each).left !== "auto" || styleOf(each).right !== "auto");
  return closest(cell, (each) => each === pane || sticks(each)) !== pane;
}

/** Where columns come and go and have no numbers, a cell's place says which it is in. */
function placeOfCell(/** @type {AnyElement} */ pane, cell) {
  const { start } = spanIn(pane, cell);
  if (styleOf(cell).position !== "sticky") return Math.round(start + Math.abs(pane.scrollLeft));
  return Math.round(start + (start < pane.clientWidth / 2 ? -PINNED_PLACE : PINNED_PLACE));
}

/** Each row's cells with their columns' numbers. One that spans rows is in each of them. */
function laidOut(/** @type {AnyElement[]} */ rows, /** @type {AnyElement} */ widePane) {
  const hanging = new Map();
  return rows.map((row) => {
    const cells = [];
    let column = 1;
    const passHanging = () => {
      for (; hanging.get(column)?.rows > 0; column++) {
        cells.push({ key: column, element: hanging.get(column).element, width: 1 });
        hanging.get(column).rows--;
      }
    };
    for (const element of cellElementsOf(row)) {
      passHanging();
      const width = element.colSpan ?? (numberIn(element, "aria-colspan") || 1);
      const key = numberIn(element, "aria-colindex") || (widePane ? placeOfCell(widePane, element) : column);
      cells.push({ key, element, width });
      for (let at = 0; at < width && element.rowSpan > 1; at++)
        hanging.set(column + at, { element, rows: element.rowSpan - 1 });
      column += width;
    }
    passHanging();
    return cells;
  });
}

/** Some tables keep their headings still by having them in another table, and a list in a block before it. */
function headingRowsOf(/** @type {RowList} */ list) {
  const all = rowElementsOf(list).slice(0, 12);
  const firstData = all.findIndex((each) => !isHeadingRow(list, each) && cellElementsOf(each).length > 1);
  const own = all
    .slice(0, firstData < 0 || list.root.localName !== "table" ? 12 : firstData)
    .filter((each) => isHeadingRow(list, each));
  if (own.length) return own;
  const before = [all[0], ...[...lineage(list.root)].slice(0, 4)]
    .map((each) => each?.previousElementSibling)
    .filter(Boolean);
  if (list.pattern)
    return before.filter((each) => isHeadingRow(list, each) && !each.querySelector("h1, h2, h3")).slice(0, 1);
  const apart = before.map((each) => outermostIn(each, TABLE_ROW));
  return apart.find((rows) => rows.length && rows.every((each) => isHeadingRow(list, each))) ?? [];
}

function wordsOfHeading(/** @type {AnyElement} */ cell) {
  if (cell.querySelector("input:not([type=checkbox]), select") && !textOf(cell, LONGEST_NAME)) return "";
  // A heading may be an icon, or be kept out of sight while a copy of it is shown.
  const unseen = () =>
    cell.querySelector(TOGGLE) ? "" : cell.ariaLabel || cell.title || cell.innerText || cell.textContent;
  return shorten(
    squeeze(textOf(cell, LONGEST_NAME, isIconWord) || unseen()).replace(/\s*[▲▼△▽↑↓↕⇅▴▾]+$/, ""),
    LONGEST_NAME,
  );
}

/** By the columns' keys. One under a group's heading is called by both. */
function headingsOf(/** @type {RowList} */ list, widePane = null) {
  const [rows, names] = [headingRowsOf(list), new Map()];
  if (list.pattern) {
    const heads = rows[0] ? fieldsOfItem(rows[0]) : [];
    const items = heads.length ? rowElementsOf(list).filter((each) => each !== rows[0]) : [];
    const fields = items
      .slice(0, 20)
      .map((each) => fieldsOfItem(each))
      .find((each) => each.length === heads.length);
    for (const [at, { key }] of fields?.entries() ?? []) names.set(key, wordsOfHeading(heads[at].element));
    return names;
  }
  const cells = laidOut(rows, widePane);
  // Headings that are hidden may be those of another layout.
  const row = rows.length && !cellElementsOf(rows[0])[0]?.checkVisibility() && placedRows(list).at(-1);
  if (row && cellElementsOf(row.element).length !== cells.at(-1).length) return names;
  // In a table a heading stands over its cell, though it may be numbered only among those that are drawn.
  const below = widePane && rows.at(-1)?.closest("table")?.querySelector("tbody > tr:has(> * + *)");
  const [under] = below ? laidOut([/** @type {AnyElement} */ (below)], widePane) : [];
  if (under && under.length === cells.at(-1).length)
    for (const [at, { key }] of under.entries()) cells.at(-1)[at].key = key;
  for (const { key, element, width } of cells.flat()) {
    const words = wordsOfHeading(element);
    if (!words && element.querySelector(TOGGLE)) list.pickingKey = key;
    for (let at = key; at < key + width; at++)
      names.set(at, [...new Set([...(names.get(at) ?? []), words])].filter(Boolean));
  }
  return new Map([...names].map(([key, parts]) => [key, parts.join(" / ")]));
}

/** Some grids have no rows at all, but only cells that are placed by coordinates or by a style. */
function areLooseCells(/** @type {RowList} */ list, rows) {
  if (!list.pattern || rows.length < 4 || Math.abs(rows[0].box.top - rows[1].box.top) > 1) return false;
  const isPlaced = (each) => styleOf(each).position === "absolute" || styleOf(list.root).display === "grid";
  const isBare = ({ element }) => isPlaced(element) && fieldsOfItem(element).length === 1;
  return rows.slice(0, 4).every(isBare) && rows[0].box.height < 80;
}

/** A table with no headings may hold a whole record in one cell, in pieces that its markup names. */
function piecesOfCell(cell) {
  const pieces = fieldsOfItem(cell.element, `${cell.key}`).map((each) => ({ ...each, item: cell.element }));
  return pieces.filter(({ element, item }) => nameOfField(element, item)).length > 1 ? pieces : [cell];
}

/** The drawn rows from the height `from` in the pane onwards. A row that is drawn in parts comes as one. */
function drawnRecords(/** @type {RowList} */ list, /** @type {AnyElement} */ pane, widePane, from = -Infinity) {
  const origin = windowOfPane(pane).top - pane.scrollTop;
  const all = placedRows(list).filter(({ box }) => box.bottom > origin || pane.scrollTop < 0);
  const isLoose = areLooseCells(list, all);
  const isWhole = isLoose || Boolean(list.root.querySelector("td[rowspan], tbody th[rowspan]"));
  const start = isWhole
    ? 0
    : Math.max(
        0,
        all.findIndex(({ box }) => box.bottom - origin > from),
      );
  const rows = all.slice(start, isWhole ? undefined : start + ROWS_AT_ONCE);
  const elements = rows.map(({ element }) => element);
  const across = isLoose && paneAround(elements[0], true);
  const cellsByRow = isLoose
    ? elements.map((element) => [{ key: placeOfCell(across, element), element }])
    : list.pattern
      ? elements.map((each) => fieldsOfItem(each))
      : laidOut(elements, widePane).map((cells) => (list.splitsCells ? cells.flatMap(piecesOfCell) : cells));
  const records = /** @type {Map<unknown, RowRecord>} */ (new Map());
  let line = null;
  for (const [at, { element, box }] of rows.entries()) {
    if (at + start > 0 && !list.pattern && isHeadingRow(list, element)) continue;
    const number = numberIn(element, "aria-rowindex") || numberIn(element, "aria-posinset");
    const top = box.top - origin;
    if (!line || box.top >= line.bottom - 2) line = box;
    const id = isLoose ? line : (element.ariaRowIndex ?? element);
    if (!records.has(id))
      records.set(id, { number, top, height: box.height, left: box.left, cells: new Map(), parts: [] });
    const [record, cells] = [records.get(id), cellsByRow[at]];
    record.spans = cells.length === 1 && cells[0].width > 1;
    const button = record.spans && element.querySelector("button, [role=button]");
    record.isButton = Boolean(button) && squeeze(button.textContent) === squeeze(element.textContent);
    record.hasWideCell ||= cells.some(({ width }) => width > 1);
    record.parts.push(...cells);
    for (const cell of cells) {
      record.cells.set(cell.key, knownWordsOf(list, cell.element));
      if (typeof cell.key === "string" && list.names?.has(cell.key) === false) {
        list.names.set(cell.key, nameOfField(cell.element, cell.item ?? element));
        list.slots.set(cell.key, cell.slot);
      }
    }
  }
  return { records: [...records.values()], isCut: start + rows.length < all.length };
}

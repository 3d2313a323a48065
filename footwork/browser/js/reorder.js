// Dragging a row to a place in a list, and reading the list's order afterwards.

const ROWS_TOLD = 12;
const LONGEST_ROW = 60;
let reordering = /** @type {Record<"moved" | "mark", { row: AnyElement, words: string, around: AnyElement[] }>} */ (
  null
);

const wordsOfListRow = (row) => textOf(row, LONGEST_ROW, (each) => each.matches("button, [aria-hidden=true]"));

/** The row that the element is, or is the handle or the caption of. */
function listRowOf(/** @type {AnyElement} */ element) {
  const isAlike = (row, other) => other?.localName === row.localName && other.classList[0] === row.classList[0];
  const hasLike = (row) => [row.previousElementSibling, row.nextElementSibling].some((other) => isAlike(row, other));
  const near = [...lineage(element)].slice(0, 6).filter((each) => !isPage(each));
  return (
    near.find((each) => each.matches(`${ROW}, [role=option], [role=treeitem], [role=tab]`)) ??
    near.find((each) => (each.draggable || hasLike(each)) && /[\p{L}\p{N}]/u.test(each.textContent)) ??
    element
  );
}

/** In the order in which they are drawn. */
function rowsBeside(/** @type {AnyElement} */ row) {
  const isRow = (each) => each.localName === row.localName && isShown(each);
  return /** @type {AnyElement[]} */ ([...inDrawnOrder(parentOf(row), styleOf(parentOf(row)))].filter(isRow));
}

function noteRows({ ref, mark }) {
  const [moved, marked] = [ref, mark].map((each) => listRowOf(resolve(each)));
  const note = (row) => ({ row, words: wordsOfListRow(row), around: [...lineage(parentOf(row))] });
  reordering = { moved: note(moved), mark: note(marked) };
  return moved !== marked;
}

/** A list that was drawn anew has other elements, or the same ones with other words. */
function rowNow({ row, words, around }) {
  const unnumbered = (text) => text.replace(/^\P{L}+(?=\p{L})/u, "");
  if (row.isConnected && wordsOfListRow(row) === words) return row;
  for (const block of around.filter((each) => each.isConnected).slice(0, 4)) {
    const rows = [...block.querySelectorAll(CSS.escape(row.localName))].slice(0, MOST_ELEMENTS_IN_PART);
    const same = rows.filter(
      (each) => listRowOf(each) === each && unnumbered(wordsOfListRow(each)) === unnumbered(words),
    );
    if (same.length === 1) return same[0];
  }
  return row.isConnected ? row : null;
}

/**
 * Where to take hold and where to let go. A gap has a row on each side. Most lists give
 * the dragged row the place of the row that it is over, so the nearer one is tried first, and `beyond` tries the other.
 */
function dropSpots({ ref, place, beyond }) {
  const [moved, mark] = [rowNow(reordering.moved), rowNow(reordering.mark)];
  if (!moved || !mark) throw new Refusal("stale");
  const rows = rowsBeside(mark);
  const gap = rows.indexOf(mark) + (place === "after" ? 1 : 0);
  const from = rows.indexOf(moved);
  const isNearerBefore = from < 0 ? place === "after" : from < gap;
  const isOnScreen = (row) => row && row !== moved && reach(row).point;
  const wanted = rows[isNearerBefore !== beyond ? gap - 1 : gap];
  const over = isOnScreen(wanted) ? wanted : mark;
  const [box, other] = [boxOf(over), boxOf(rows.find((row) => row !== over) ?? over)];
  const isAcross = other.left !== box.left && Math.abs(other.top - box.top) < box.height / 2;
  const isBackwards = isAcross && styleOf(over).direction === "rtl";
  const along = rows.indexOf(over) < gap !== isBackwards ? 0.85 : 0.15;
  const seen = overlap(box, viewport()) ?? box;
  const [x, y] = centreOf(seen);
  const grip = targetsByRef.get(ref).element.deref();
  const start = reach(moved.contains(grip) ? grip : moved).point;
  if (!start) throw new Refusal("unreachable");
  const end = isAcross
    ? [seen.left + along * (seen.right - seen.left), y]
    : [x, seen.top + along * (seen.bottom - seen.top)];
  return [start, end];
}

/** The rows around the dragged one, and on which side of the other it lies, if it is next to it. */
function rowOrder() {
  const [moved, mark] = reordering ? [rowNow(reordering.moved), rowNow(reordering.mark)] : [];
  if (!moved || !mark) return null;
  const rows = rowsBeside(mark);
  const at = rows.indexOf(moved);
  const first = Math.max(0, Math.min((at < 0 ? rows.indexOf(mark) : at) - ROWS_TOLD / 2, rows.length - ROWS_TOLD));
  const told = rows.slice(first, first + ROWS_TOLD).map(wordsOfListRow);
  return {
    rows: [...(first ? ["…"] : []), ...told, ...(first + ROWS_TOLD < rows.length ? ["…"] : [])],
    place: at < 0 ? null : ({ "-1": "before", 1: "after" }[at - rows.indexOf(mark)] ?? null),
  };
}

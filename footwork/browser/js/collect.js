// What Python asks about lists: which there are, how things stand with the chosen one, and what a reading leaves out.

const LARGE_CANVAS_PX = 30_000;

/** The list that is being collected, read or searched. */
let chosenList = /** @type {RowList} */ (null);

const columnsLine = (list) => [...headingsOf(list).values()].filter(Boolean).slice(0, 3).join(" | ");

function listSummary(/** @type {RowList} */ list) {
  const first = placedRows(list)[0]?.element;
  const name = columnsLine(list);
  const peers = listsShaped(list.shape).filter((each) => columnsLine(each) === name);
  return {
    ref: refFor(list.root, "scrollable", ""),
    name,
    begins: first ? textOf(first, 40) : "",
    shape: list.shape,
    place: Math.max(
      0,
      peers.findIndex(({ root }) => root === list.root),
    ),
    score: list.score,
  };
}

const largeCanvases = (inShadows = []) =>
  [...document.querySelectorAll("canvas"), ...inShadows].filter(
    (each) => areaOf(boxOf(each)) > LARGE_CANVAS_PX && isShown(each),
  );

/** With a ref, the list that it means. Without, the page's lists, the main one first. */
function describeLists({ ref = "", most = MOST_LISTS }) {
  const canvases = largeCanvases();
  const meant = ref && resolve(ref);
  // A grid that is painted on a canvas may keep a few of its rows in it, for screen readers.
  const isPainted = meant && canvases.some((each) => isWithin(each, meant) || isWithin(meant, each));
  const lists = meant ? [!isPainted && listMeantBy(meant)].filter(Boolean) : listsOnPage(most);
  listedFrames = [];
  const frames = [...document.querySelectorAll(FRAME)].filter(isShown);
  return {
    lists: lists
      .filter((each, at) => !at || each.isHeaded || most > MOST_LISTS || each.score > lists[0].score / 4)
      .map(listSummary),
    has_canvas: canvases.length > 0,
    has_painted_grid: canvases.some((each) => each.querySelector(TABLE)),
    items: frames.map((element) => frameItem({ element, box: boxOf(element) })),
  };
}

/** Finds the list again, as after a page was turned. `drawn` changes when its rows do. */
function chooseList({ ref, name, shape, place }) {
  const root = targetsByRef.get(ref)?.element.deref();
  const kept = root?.isConnected && root.checkVisibility() && listAt(root, 1);
  chosenList = kept?.shape === shape ? kept : listsShaped(shape).filter((each) => columnsLine(each) === name)[place];
  if (!chosenList) return null;
  const rows = placedRows(chosenList).filter(
    ({ element }) => holdsWords(element) && !element.querySelector(":scope > [colspan]:only-child"),
  );
  let hash = 0;
  for (const letter of rows.map(({ element }) => element.textContent.trim() || textOf(element, 200)).join())
    hash = (hash * 31 + letter.codePointAt(0)) | 0;
  return {
    count: rows.length,
    drawn: `${rows.length} ${hash}`,
    is_loading: isStillLoading(),
    has_failed: failedRequests > 0,
  };
}

function describePager({ count }) {
  const { next, back, isOwed, isPaged, ...stated } = pagerOf(chosenList, count);
  const controlOf = (element) => element && controlFor(element, declaredRole(element) ?? "clickable");
  return { next: controlOf(next), back: controlOf(back), is_owed: isOwed, is_paged: isPaged, ...stated };
}

let partlyDrawnLists = /** @type {RowList[]} */ ([]);

/** What a walk over the page does not reach. */
function beyondReach(/** @type {Entries} */ entries) {
  const lists = listsOnPage(MOST_LISTS / 2);
  const isWide = (list) => list.root.localName !== "table" && !list.pattern && widePaneOf(list);
  partlyDrawnLists = lists.filter((each) => each.size >= FEWEST_ITEMS && (hasUndrawnRows(each) || isWide(each)));
  const pagers = lists
    .filter((each, at) => !at || (each.isHeaded && at < 3))
    .map((list) => ({ list, ...pagerOf(list, list.size, lists) }));
  const isShort = ({ list, total, leeway }) => total - leeway > list.size && !partlyDrawnLists.includes(list);
  return {
    partly_drawn: partlyDrawnLists.length,
    has_pages: pagers.some((each) => each.next || each.back || isShort(each)),
    has_canvas: largeCanvases(entries.filter(({ role }) => role === "canvas").map(({ element }) => element)).length > 0,
  };
}

function choosePartlyDrawn({ index }) {
  chosenList = partlyDrawnLists[index];
  if (!chosenList) throw new Refusal("stale");
  return declaredTotal(chosenList).total;
}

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
  const texts = rows.map(({ element }) => element.textContent.trim() || textOf(element, 200));
  const isStandIn = (text) => LOADING_WORDS.test(text) || !/[\p{L}\p{N}]/u.test(text);
  const isAbove = (each) => each.compareDocumentPosition(chosenList.root) & Node.DOCUMENT_POSITION_FOLLOWING;
  const titles = [...document.querySelectorAll("h1, h2")].filter(isAbove).map((each) => textOf(each, LONGEST_NAME));
  const title = titles.findLast(Boolean) ?? "";
  let hash = 0;
  for (const letter of texts.join()) hash = (hash * 31 + letter.codePointAt(0)) | 0;
  return {
    count: rows.length,
    drawn: `${rows.length} ${hash}`,
    are_stand_ins: texts.every(isStandIn),
    title: PAGE_NOUN.test(title) || /(?<![-\d])\d*1 ?[-–] ?\d/.test(title) ? "" : title,
    is_loading: isStillLoading(),
    has_failed: failedRequests > 0,
  };
}

function describePager({ count }) {
  const { next, back, doubted, isOwed, isPaged, ...stated } = pagerOf(chosenList, count);
  const controlOf = (element) => element && controlFor(element, declaredRole(element) ?? "clickable");
  return {
    next: controlOf(next),
    back: controlOf(back),
    doubted: controlOf(doubted),
    is_owed: isOwed,
    is_paged: isPaged,
    ...stated,
  };
}

let partlyDrawnLists = /** @type {RowList[]} */ ([]);

let growingList = /** @type {RowList} */ (null);

const watchedForSight = new WeakSet();
intercept(window.IntersectionObserver?.prototype, "observe", (proceed, args) => {
  if (args[0] instanceof Element) watchedForSight.add(args[0]);
  return proceed(...args);
});

/** Whether it runs on to about the end of its pane, and a script would hear of a scroll to there. */
function mayGrow(/** @type {RowList} */ list) {
  const [last, earlier] = [rowElementsOf(list).at(-1), sweeps.get(list.root)];
  const hasEnded = earlier?.loadsMore && earlier.isDone && earlier.records.length >= list.size - 1;
  if (list.size < SMALLEST_PAGE * 2 || hasEnded) return false;
  const pane = paneAround(last);
  const [box, view] = [boxOf(last), windowOfPane(pane)];
  const height = box.bottom - boxOf(list.root).top;
  if (box.bottom <= view.bottom || height < pane.scrollHeight / 3) return false;
  const hearers = pane === document.scrollingElement ? [window, document] : [pane];
  if (hearers.some((each) => scrollHearers.has(each) || each.onscroll)) return true;
  const ends = [...lineage(last)].slice(0, 5).flatMap((each) => [each, each.nextElementSibling]);
  return [...ends, ...ends.map((each) => each?.nextElementSibling)].some((each) => watchedForSight.has(each));
}

/** What a walk over the page does not reach. */
function beyondReach(/** @type {Entries} */ entries) {
  const lists = listsOnPage(MOST_LISTS / 2);
  const isWide = (list) => list.root.localName !== "table" && !list.pattern && widePaneOf(list);
  partlyDrawnLists = lists
    .filter((each) => each.size >= FEWEST_ITEMS && (hasUndrawnRows(each) || isWide(each)))
    // The cells of one of its rows are like items too.
    .filter((each, at, all) => !all.slice(0, at).some(({ root }) => isWithin(each.root, root)));
  const pagers = lists
    .filter((each, at) => !at || (each.isHeaded && at < 3))
    .map((list) => ({ list, ...pagerOf(list, list.size, lists) }));
  const isShort = ({ list, total, leeway }) => total - leeway > list.size && !partlyDrawnLists.includes(list);
  const hasPages = pagers.some((each) => each.next || each.back || each.isOwed || isShort(each));
  growingList = !hasPages && lists[0] && !partlyDrawnLists.includes(lists[0]) && mayGrow(lists[0]) ? lists[0] : null;
  return {
    partly_drawn: partlyDrawnLists.length,
    has_pages: hasPages,
    may_grow: Boolean(growingList),
    has_canvas: largeCanvases(entries.filter(({ role }) => role === "canvas").map(({ element }) => element)).length > 0,
  };
}

/** With no index, the list that may grow. */
function choosePartlyDrawn({ index }) {
  chosenList = index === null ? growingList : partlyDrawnLists[index];
  if (!chosenList) throw new Refusal("stale");
  return declaredTotal(chosenList).total;
}

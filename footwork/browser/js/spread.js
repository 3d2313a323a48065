// Lets out what scrolls inside the page while it is saved as a PDF, which would otherwise hold only what is in sight.

const SPREAD = "data-footwork-spread";
const SMALLEST_SPREAD_PX = 20_000;
const LEAST_UNDRAWN_PX = 200;
// Between the margins of A4.
const PAPER_PX = { portrait: 718, landscape: 1046 };
const SPREAD_RULES = `
  [${SPREAD}] { height: auto !important; max-height: none !important; min-height: auto !important;
    overflow: visible !important; contain: none !important }
  [${SPREAD}=placed] { position: relative !important; inset: auto !important }`;

let spreadUndoers = /** @type {(() => void)[]} */ ([]);

function addPrintRules(/** @type {Document | ShadowRoot} */ root, rules) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@media print { ${rules} }`);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  spreadUndoers.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)));
}

function markToSpread(/** @type {AnyElement} */ element) {
  if (element.hasAttribute(SPREAD)) return;
  const { scrollTop: top, scrollLeft: left } = element;
  element.setAttribute(SPREAD, /absolute|fixed/.test(styleOf(element).position) ? "placed" : "");
  spreadUndoers.push(() => [element.removeAttribute(SPREAD), element.scrollTo({ top, left, behavior: "instant" })]);
}

function scrollingPanes() {
  const scrolls = (/** @type {AnyElement} */ each) =>
    (each.scrollHeight > each.clientHeight + 4 && /auto|scroll/.test(styleOf(each).overflowY)) ||
    (each.scrollWidth > each.clientWidth + 4 &&
      /auto|scroll/.test(styleOf(each).overflowX) &&
      each.querySelector(TABLE));
  return possibleLists(document, 0).filter(
    (each) => scrolls(each) && !isNativeField(each) && areaOf(boxOf(each)) > SMALLEST_SPREAD_PX && isShown(each),
  );
}

/** How far the widest table reaches when it is as narrow as it can be. */
function reachOfTables() {
  const reaches = outermostIn(document.documentElement, "table")
    .filter(isShown)
    .map((table) => {
      // An animation leaves the markup alone.
      const narrowing = table.animate({ width: ["min-content", "min-content"] }, { fill: "both" });
      const reach = table.offsetWidth + Math.max(0, boxOf(table).left);
      narrowing.cancel();
      return reach;
    });
  return Math.max(0, ...reaches);
}

/** Frames go first, and leave their height on their element. Returns whether some of it stays cut off. */
function spreadForPrint() {
  const virtual = listsOnPage().filter((each) => each.size >= FEWEST_ITEMS && hasUndrawnRows(each, LEAST_UNDRAWN_PX));
  const panes = scrollingPanes().filter(
    (pane) => !virtual.some(({ root }) => isWithin(root, pane) || isWithin(pane, root)),
  );
  const frames = /** @type {AnyElement[]} */ ([...document.querySelectorAll(`:is(${FRAME})[${SPREAD}]`)]);
  const heights = frames.map((each) => each.getAttribute(SPREAD));
  const marked = [...panes, ...frames.map(parentOf)].flatMap((each) => [...lineage(each)]);
  const reach = reachOfTables();
  marked.forEach(markToSpread);
  for (const root of new Set(marked.map((each) => each.getRootNode())))
    addPrintRules(/** @type {Document} */ (root), SPREAD_RULES);
  for (const height of heights) addPrintRules(document, `[${SPREAD}="${height}"] { height: ${height}px !important }`);
  // The browser itself shrinks a page by up to a third.
  if (window === top && reach > PAPER_PX.portrait * 1.4)
    addPrintRules(document, `@page { size: A4 landscape } html { zoom: ${Math.min(1, PAPER_PX.landscape / reach)} }`);
  const hidden = [...panes, document.scrollingElement ?? document.documentElement]
    .map((each) => each.scrollHeight - each.clientHeight)
    .reduce((sum, each) => sum + each, 0);
  const owner = window.frameElement;
  if (owner && hidden > 4) {
    owner.setAttribute(SPREAD, String(innerHeight + hidden));
    spreadUndoers.push(() => owner.removeAttribute(SPREAD));
  }
  return (
    virtual.length > 0 || (window !== top && !owner && hidden > 4 && innerWidth * innerHeight > SMALLEST_SPREAD_PX)
  );
}

function endSpread() {
  for (const undo of spreadUndoers.reverse()) undo();
  spreadUndoers = [];
}

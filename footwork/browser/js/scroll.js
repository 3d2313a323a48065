// Scrolling the page, or the part of it that scrolls.

const SIDES = { up: "above", top: "above", down: "below", bottom: "below", left: "left", right: "right" };
// A little of the last screen stays, since fixed headers hide some of the next.
const STEP = 0.85;

/** Pixels left to scroll on each side, or null when the element does not scroll. */
function scrollRoom(/** @type {AnyElement} */ element, /** @type {Style} */ style) {
  const isRoot = element === document.scrollingElement;
  if (!isRoot && (!/auto|scroll/.test(style.overflow) || isNativeField(element))) return null;
  if (element === document.body && !isRoot && styleOf(document.documentElement).overflow === "visible") return null;
  const down = isRoot || /auto|scroll/.test(style.overflowY) ? element.scrollHeight - element.clientHeight : 0;
  const across = isRoot || /auto|scroll/.test(style.overflowX) ? element.scrollWidth - element.clientWidth : 0;
  if (down < 4 && across < 4) return null;
  // Right-to-left and bottom-up boxes count from their far end.
  const above = style.flexDirection === "column-reverse" && !isRoot ? down + element.scrollTop : element.scrollTop;
  const left = style.direction === "rtl" ? across + element.scrollLeft : element.scrollLeft;
  const room = { above, below: down - above, left, right: across - left };
  return Object.fromEntries(Object.entries(room).map(([side, pixels]) => [side, Math.max(0, Math.round(pixels))]));
}

function scrollerAround(element, side) {
  const sides = side === "left" || side === "right" ? ["left", "right"] : ["above", "below"];
  return closest(element, (each) => sides.some((one) => scrollRoom(each, styleOf(each))?.[one]));
}

/** What "scroll down" means here: an open dialog, else the page, else its largest scrolling part. */
function mainScroller(/** @type {Entries} */ entries) {
  const scrollsDown = (element) => element && scrollerAround(element, "below") === element;
  const panes = entries.filter(({ kind, element }) => kind === "control" && scrollsDown(element));
  panes.sort((a, b) => areaOf(b.box) - areaOf(a.box));
  const modal = entries.findLast(
    ({ kind, element }) => kind === "dialog" && element.matches(":modal, [aria-modal=true]"),
  )?.element;
  const inModal = modal && panes.find(({ element }) => isWithin(element, modal) || isWithin(modal, element));
  if (inModal) return inModal.element;
  const page = document.scrollingElement;
  const fillsScreen = panes[0] && areaOf(panes[0].box) > innerWidth * innerHeight * 0.6;
  if (fillsScreen && page.scrollHeight < innerHeight * 1.2) return panes[0].element;
  return [page, document.body].find(scrollsDown) ?? panes[0]?.element ?? page;
}

/** Returns the pixels moved, or null when there is nothing here that scrolls that way. */
function scrollOnce({ ref, direction }) {
  const side = SIDES[direction];
  const scroller = scrollerAround(ref ? resolve(ref) : mainScroller(screenAsLastSeen()), side);
  if (!scroller) return null;
  const [before, isAcross] = [scroller.scrollTop + scroller.scrollLeft, side === "left" || side === "right"];
  const screenful = isAcross
    ? Math.min(scroller.clientWidth, innerWidth)
    : Math.min(scroller.clientHeight, innerHeight);
  const distance = direction === "top" || direction === "bottom" ? scroller.scrollHeight : screenful * STEP;
  scroller.scrollBy({
    [isAcross ? "left" : "top"]: side === "above" || side === "left" ? -distance : distance,
    behavior: "instant",
  });
  noteStir();
  return Math.round(Math.abs(scroller.scrollTop + scroller.scrollLeft - before));
}

async function reveal({ ref }) {
  const element = resolve(ref);
  await bringIntoView(element, boxOf(element).height > innerHeight * 0.8 ? "start" : "center");
}

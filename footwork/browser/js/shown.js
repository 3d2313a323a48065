// The words that a person could read on the page, for checking quotes against. It makes no refs.

const LONGEST_SHOWN = 1_000_000;
const MOST_SHOWN_LINKS = 5000;
// So that a page of ordinary length is kept whole, however busy the computer is.
const NODES_ALWAYS_SHOWN = 6000;
const SHOWN_WORD = /[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+|\s+/g;

const fieldsGivenInput = new WeakSet();
addEventListener("input", (event) => fieldsGivenInput.add(event.composedPath()[0]), true);

/** What the site itself put into a field. */
function presetValue(/** @type {AnyElement} */ field) {
  const isPlain = field.matches("textarea, input:not([type=checkbox], [type=radio], [type=file], [type=range])");
  return isPlain && !fieldsGivenInput.has(field) && field.value === field.defaultValue && !isSecret(field)
    ? field.value
    : "";
}

/** Put where no scrolling brings it, or far off to the side. */
function isParked(/** @type {Style} */ style, /** @type {DOMRect} */ box, inPane) {
  if (inPane || box.width * box.height === 0) return false;
  if (style.position === "fixed") return !touches(box, viewport());
  const isMoved = style.position !== "static" || style.transform !== "none" || parseFloat(style.marginLeft) > 900;
  return isMoved && box.left >= innerWidth;
}

/** Tells `reader` of each piece of text in reading order. Returns whether it reached the end before `reader.isFull`. */
function walkShown(wholePage, reader) {
  const screen = wholePage ? wholePageBox() : viewport();
  const mustVisit = wholePage ? null : ancestorsOfVisible();
  const range = document.createRange();

  function visit(/** @type {AnyElement} */ element, outer) {
    if (UNDRAWN.has(element.localName)) return true;
    const box = element.getBoundingClientRect();
    if (mustVisit && box.height > 0 && !touches(box, screen) && !mustVisit.has(element) && !shadowOf(element))
      return true;
    const style = styleOf(element);
    const opacity = outer.opacity * Number(style.opacity);
    if (style.display === "none" || opacity < FAINTEST || isVeiled(element, style)) return true;
    if (isParked(style, box, outer.inPane) || (isEditingHost(element) && !codeModelOf(element)?.isReadOnly))
      return true;
    const clip = style.position === "fixed" ? screen : style.position === "absolute" ? outer.positioned : outer.clip;
    const seen = style.visibility === "visible" && overlap(box, clip);
    if (element.matches(FRAME)) {
      if (seen) reader.frame(element, seen);
      return true;
    }
    if (isNativeField(element)) {
      const value = seen && isLegible(element, style) && presetValue(element);
      if (value) reader.value(` ${value} `, seen);
      return true;
    }
    if (style.contentVisibility === "hidden" || element.matches("canvas, video, audio")) return true;
    if (linkOf(element)) reader.link?.(element.href);

    const inside = { ...outer, opacity, clip: clipInside(element, style, box, clip, wholePage) };
    if (style.position !== "static" || style.transform !== "none") inside.positioned = inside.clip;
    inside.inPane ||= !isPage(element) && /auto|scroll/.test(style.overflow);
    const isCell = style.display === "table-cell";
    const isBlock = !isInline(style) || element.localName === "br" || element.localName === "text";
    const gap = isCell ? "\t" : isBlock ? "\n" : "";
    reader.gap(gap);
    let legible;
    for (const child of inDrawnOrder(element, style)) {
      if (reader.isFull()) return false;
      if (child.nodeType === Node.ELEMENT_NODE && !visit(/** @type {Element} */ (child), inside)) return false;
      if (child.nodeType !== Node.TEXT_NODE) continue;
      const { data } = /** @type {Text} */ (child);
      if (!data.trim()) {
        reader.gap(style.whiteSpace.startsWith("pre") ? data : " ");
        continue;
      }
      range.selectNodeContents(child);
      const place = overlap(range.getBoundingClientRect(), inside.clip);
      const isSeen = place && place.bottom - place.top >= SMALLEST_FONT_PX && (legible ??= isLegible(element, style));
      if (isSeen) reader.text(child, element, style, place);
    }
    // An inline block may sit in the middle of a word, but one with room around it stands apart.
    reader.gap(gap || (parseFloat(style.marginRight) + parseFloat(style.paddingRight) > 2 ? " " : ""));
    return true;
  }

  const root = document.documentElement;
  return !root || visit(root, { clip: screen, positioned: screen, opacity: 1, inPane: false });
}

/** Each word on screen with its box, and the gaps between. A word that is covered or cut off has no box. */
function wordsOnScreen(frames) {
  const words = [];
  const range = document.createRange();
  walkShown(false, {
    isFull: () => words.length > 12_000,
    gap: (gap) => gap && words.at(-1)?.[0] !== gap && words.push([gap, null]),
    value: (value, box) => words.push([value, boxList(box)]),
    frame: (element, box) => frames.set(element, box),
    text(node, element, _style, place) {
      const isCovered = isPaintedOver({ element, box: place });
      const part = node.length > 400 ? partWithin(node, range, place) : node.data;
      const offset = node.data.indexOf(part);
      for (const { 0: word, index } of part.matchAll(SHOWN_WORD)) {
        range.setStart(node, offset + index);
        range.setEnd(node, offset + index + word.length);
        const box = !isCovered && word.trim() && overlap(range.getClientRects()[0] ?? NOWHERE, place);
        words.push([word.trim() || " ", box ? boxList(box) : null]);
      }
    },
  });
  return words;
}

/** The whole page, or as much as can be walked in the time. */
function shownText({ milliseconds }) {
  const [parts, links, frames, framesOnScreen] = [[], new Set(), [], new Map()];
  const words = wordsOnScreen(framesOnScreen);
  const until = performance.now() + milliseconds;
  let [length, steps] = [0, 0];
  const add = (text) => (length += parts[parts.push(text) - 1].length);
  const isWhole = walkShown(true, {
    isFull: () =>
      length > LONGEST_SHOWN || (++steps > NODES_ALWAYS_SHOWN && steps % 64 === 0 && performance.now() > until),
    gap: (gap) => gap && add(gap),
    value: add,
    text: (node, _, style) =>
      add(style.whiteSpace.startsWith("pre") ? node.data : node.data.replace(/[ \t\r\n]+/g, " ")),
    frame: (element, box) => framesOnScreen.has(element) || frames.push({ element, box }),
    link: (address) => links.size < MOST_SHOWN_LINKS && links.add(address),
  });
  listedFrames = [];
  return {
    text: parts.join("").slice(0, LONGEST_SHOWN),
    is_whole: isWhole && length <= LONGEST_SHOWN,
    words,
    links: [...links],
    items: [...[...framesOnScreen].map(([element, box]) => ({ element, box })), ...frames].map(frameItem),
  };
}

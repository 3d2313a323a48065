// The tree as it is drawn (through shadow roots and slots), and what of it a person can see.

const UNDRAWN = new Set(["script", "style", "noscript", "template", "head", "defs", "title", "desc", "datalist"]);
const SMALLEST_FONT_PX = 4;
const FAINTEST = 0.05;

const styleOf = (/** @type {Element} */ element) => getComputedStyle(element);
const squeeze = (text) =>
  String(text ?? "")
    .replace(/\s+/g, " ")
    .trim();
/** @param {string} text */
const shorten = (text, length) => (text.length > length ? `${noteUnlisted(text).slice(0, length - 1)}…` : text);
const isInline = (/** @type {Style} */ style) => /^(inline|contents|ruby)/.test(style.display);

/** @returns {AnyElement} */
function parentOf(node) {
  // assignedSlot is null when the slot's root is closed.
  const closedRoot = node.parentNode && !node.assignedSlot && closedRootOf(node.parentNode);
  const slot = closedRoot
    ? [...closedRoot.querySelectorAll("slot")].find((each) => each.assignedNodes().includes(node))
    : node.assignedSlot;
  return slot ?? node.parentElement ?? (node instanceof ShadowRoot ? node.host : node.parentNode?.host) ?? null;
}

function childrenOf(/** @type {AnyElement} */ element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  return (shadowOf(element) ?? element).childNodes;
}

/** Not `children`, which on a booking form is the field of that name. */
const elementsIn = (/** @type {Node} */ node) => [...node.childNodes].filter((child) => child instanceof Element);

function* lineage(/** @type {AnyElement} */ element) {
  for (let each = element; each; each = parentOf(each)) yield each;
}

function closest(element, /** @type {ElementTest} */ test) {
  for (const each of lineage(element)) if (test(each)) return each;
  return null;
}

const isWithin = (element, ancestor) => Boolean(closest(element, (each) => each === ancestor));

/** @returns {AnyElement} */
function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

/** @returns {AnyElement} */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)); element = inner) {
    if (inner.getRootNode() !== shadowOf(element)) break;
  }
  return element;
}

const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const areaOf = (/** @type {Box} */ box) => (box.right - box.left) * (box.bottom - box.top);
/** @type {(box: Box) => Point} */
const centreOf = (box) => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
const boxList = (/** @type {Box} */ box) => [box.left, box.top, box.right, box.bottom].map(Math.round);
/** @param {Box} a @param {Box} b */
const touches = (a, b) => a.right >= b.left && a.left <= b.right && a.bottom >= b.top && a.top <= b.bottom;

/** The part that two boxes share, or null when it is too thin to see. */
function overlap(/** @type {Box} */ a, /** @type {Box} */ b) {
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  const [top, bottom] = [Math.max(a.top, b.top), Math.min(a.bottom, b.bottom)];
  return right - left > 1 && bottom - top > 1 ? { left, top, right, bottom } : null;
}

/** An SVG line has no thickness of its own. */
function boxOf(/** @type {AnyElement} */ element) {
  const box = element.getBoundingClientRect();
  if (!(element instanceof SVGGeometryElement) || box.width > 1 === box.height > 1) return box;
  return new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);
}

/** @param {AnyElement} element @param {Style} style */
const isUndrawn = (element, style) => UNDRAWN.has(element.localName) || style.display === "none";

/** Drawn, but so that neither it nor anything in it can be seen. */
function isVeiled(/** @type {AnyElement} */ element, /** @type {Style} */ style) {
  if (Number(style.opacity) < FAINTEST || style.filter.includes("opacity(0)")) return true;
  if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath)) return true;
  if (style.position !== "static" && /^rect\([01]px, [01]px, [01]px, [01]px/.test(style.clip)) return true;
  if (style.overflow === "visible" || element === document.body || element === document.documentElement) return false;
  if (style.display === "inline" || style.display === "contents") return false;
  const box = element.getBoundingClientRect();
  return box.width <= 1 && box.height <= 1;
}

function isShown(/** @type {AnyElement} */ element) {
  if (!element.checkVisibility({ visibilityProperty: true }) || !overlap(boxOf(element), boxOf(element))) return false;
  return !closest(element, (each) => isVeiled(each, styleOf(each)));
}

function colourOf(/** @type {string} */ css) {
  const numbers = css.startsWith("rgb") && css.match(/[\d.]+/g).map(Number);
  return numbers ? { rgb: numbers.slice(0, 3), alpha: numbers[3] ?? 1 } : { rgb: null, alpha: 1 };
}

/** @param {Style} style */
const hasBackground = (style) => style.backgroundImage !== "none" || colourOf(style.backgroundColor).alpha > 0;

/** Whether the element's own text can be read: large enough, and not the colour of what lies behind it. */
function isLegible(element, /** @type {Style} */ style) {
  if (style.visibility !== "visible" || style.contentVisibility === "hidden") return false;
  if (element instanceof SVGElement) return true;
  if (parseFloat(style.fontSize) < SMALLEST_FONT_PX || parseFloat(style.textIndent) < -900) return false;
  const ink = colourOf(style.webkitTextFillColor);
  if (ink.alpha < FAINTEST) return Boolean(closest(element, (each) => styleOf(each).backgroundClip === "text"));
  const backing = closest(element, (each) => hasBackground(styleOf(each)));
  const behind = backing ? styleOf(backing) : { backgroundColor: "rgb(255, 255, 255)", backgroundImage: "none" };
  const paper = colourOf(behind.backgroundColor);
  if (!ink.rgb || !paper.rgb || paper.alpha < 1 || behind.backgroundImage !== "none") return true;
  if (ink.rgb.some((value, channel) => Math.abs(value - paper.rgb[channel]) > 12)) return true;
  return (
    style.textShadow !== "none" || (!backing && style.colorScheme.includes("dark")) || liesOverArtwork(element, backing)
  );
}

/** White words on a white page are often laid over a picture or a panel that is not their ancestor. */
function liesOverArtwork(/** @type {AnyElement} */ element, backing) {
  const box = element.getBoundingClientRect();
  /** @param {AnyElement} each */
  const isArtwork = (each) => each.matches("img, video, canvas, svg, picture") || hasBackground(styleOf(each));
  for (const ancestor of lineage(element)) {
    if (["::before", "::after"].some((pseudo) => hasBackground(getComputedStyle(ancestor, pseudo)))) return true;
    if (ancestor === backing) break;
    const siblings = elementsIn(ancestor.parentNode)
      .slice(0, 30)
      .filter((each) => each !== ancestor);
    const under = siblings.filter((each) => overlap(each.getBoundingClientRect(), box));
    if (under.some((each) => isArtwork(each) || each.querySelector("img, video, canvas, svg"))) return true;
  }
  return false;
}

/** The words that can be seen in an element, without the contents of fields. */
function textOf(root, length, /** @type {ElementTest} */ skip = () => false) {
  let text = "";
  const visit = (/** @type {AnyElement} */ element) => {
    const style = styleOf(element);
    if (isUndrawn(element, style) || isVeiled(element, style) || element.matches("select, textarea, iframe")) return;
    const gap = style.display === "inline" && element.localName !== "br" ? "" : " ";
    let legible;
    text += gap;
    for (const child of childrenOf(element)) {
      if (text.length > length * 2 && (text = `${squeeze(text)} `).length > length + 1) break;
      if (child instanceof Element) skip(child) || visit(child);
      else if (child instanceof Text && (!child.data.trim() || (legible ??= isLegible(element, style))))
        text += child.data;
    }
    text += gap;
  };
  visit(root);
  return shorten(squeeze(text), length);
}

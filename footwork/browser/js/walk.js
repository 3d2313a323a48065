// Walks the drawn tree in reading order, over the screen or the whole page, and lists what can be seen.

const EVERYWHERE = { left: -1e9, top: -1e9, right: 1e9, bottom: 1e9 };
const NOWHERE = { left: -1e9, top: -1e9, right: -1e9, bottom: -1e9 };
const SMALL_PAGE_ELEMENTS = 5000;
const FRAME = "iframe, frame";
const NOTICE_CLASS = /(^|[\s_-])(alert|flash|toast|snackbar|notice|success|error(note|list|s)?)($|[\s_-])/i;

/** Ancestors of what is on screen. A fixed banner can be the child of something far off screen. */
function ancestorsOfVisible() {
  const ancestors = new Set();
  const mark = (element) => closest(element, (each) => ancestors.has(each) || !ancestors.add(each));
  const screen = viewport();
  const all = document.getElementsByTagName("*");
  if (!all[SMALL_PAGE_ELEMENTS]) {
    for (const element of all) if (overlap(element.getBoundingClientRect(), screen)) mark(element);
  }
  // A huge page takes too long to measure, and shadow trees are not listed, so the screen is sampled as well.
  for (const across of [0.03, 0.2, 0.5, 0.8, 0.97]) {
    for (const down of [0.02, 0.25, 0.5, 0.75, 0.92, 0.98]) mark(elementAt(across * innerWidth, down * innerHeight));
  }
  return ancestors;
}

/** What is left of `clip` for the element's children. Over the whole page, what can be scrolled to counts as seen. */
function clipInside(element, /** @type {Style} */ style, box, clip, wholePage) {
  if (isPage(element) || style.overflow === "visible" || /^(inline|contents)$/.test(style.display)) return clip;
  if (wholePage && /auto|scroll/.test(style.overflow)) return overlap(box, clip) ? EVERYWHERE : NOWHERE;
  const across = style.overflowX === "visible" ? EVERYWHERE : box;
  const down = style.overflowY === "visible" ? EVERYWHERE : box;
  return overlap({ left: across.left, right: across.right, top: down.top, bottom: down.bottom }, clip) ?? NOWHERE;
}

function wholePageBox() {
  const left = styleOf(document.documentElement).direction === "rtl" ? EVERYWHERE.left : -scrollX;
  return { ...EVERYWHERE, left, top: -scrollY };
}

/**
 * Returns entries in reading order: text, control, picture, frame, dialog, and the breaks and cell borders between.
 * Over the screen there are also the starts and ends of table rows and of areas, and the notices that text is in.
 * Each has the `element` it came from. Text inside a control that its name may repeat has that control as `owner`.
 * With `wholeParts`, a dialog, menu or form that is partly on screen is walked to its end.
 */
function walk(wholePage, wholeParts = false) {
  const entries = /** @type {Entries} */ ([]);
  const screen = wholePage ? wholePageBox() : viewport();
  const mustVisit = wholePage ? null : ancestorsOfVisible();
  const range = document.createRange();

  /** @param {Text} node @param {Style} style @param {Inherited} inside */
  function addText(node, element, style, inside, state) {
    const keepsLines = style.whiteSpace.startsWith("pre") || style.whiteSpace === "break-spaces";
    if (!node.data.trim()) {
      if (keepsLines && node.data.includes("\n")) return entries.push({ kind: "break", text: node.data });
      return entries.push({ kind: "space", text: keepsLines ? node.data : " " });
    }
    range.selectNodeContents(node);
    const whole = range.getBoundingClientRect();
    const seen = overlap(whole, inside.clip);
    const box = seen ?? (inside.extent && overlap(whole, inside.extent));
    if (!box || !(state.legible ??= isLegible(element, style))) return;
    const text = node.length > 400 && !wholePage && seen ? partWithin(node, range, inside.clip) : node.data;
    (keepsLines ? text.split("\n") : [text]).forEach((line, index) => {
      if (index) entries.push({ kind: "break" });
      entries.push({
        kind: "text",
        text: line,
        element,
        box,
        owner: inside.owner,
        heading: inside.heading,
        label: inside.label,
        isCode: inside.isCode,
        notice: inside.notice,
        isOffScreen: !seen,
        isInPart: Boolean(inside.extent),
        listRow: inside.listRow,
      });
    });
  }

  function visit(/** @type {AnyElement} */ element, /** @type {Inherited} */ inherited) {
    if (UNDRAWN.has(element.localName)) return;
    const box = boxOf(element);
    const isAway = mustVisit && !inherited.extent && box.height > 0 && !touches(box, screen);
    if (isAway && !mustVisit.has(element) && !shadowOf(element)) return;
    const style = styleOf(element);
    if (style.display === "none") return;
    const clip =
      style.position === "fixed" ? screen : style.position === "absolute" ? inherited.positionedClip : inherited.clip;
    const seen = style.visibility === "visible" && overlap(box, clip);
    let extent = style.position === "fixed" ? null : inherited.extent;
    const beyond = !seen && extent && style.visibility === "visible" && overlap(box, extent);
    const where = { isOffScreen: Boolean(beyond), isInPart: Boolean(extent) };
    if (isVeiled(element, style)) {
      if ((seen || beyond) && isStyledOver(element))
        entries.push({
          kind: "control",
          element,
          role: declaredRole(element),
          box: seen || beyond,
          owner: inherited.owner,
          ...where,
        });
      return;
    }
    const isCell = !inherited.inRowCell && (style.display === "table-cell" || /cell|header$/.test(element.role));
    const edge = isCell ? "cell" : isInline(style) || inherited.inCell ? "space" : "break";
    const hasEdge = isCell || (style.display !== "inline" && style.display !== "contents");
    // An inline block may sit in the middle of a word.
    const isTight = edge === "space" && isInline(style);
    if (element.localName === "br" || element.localName === "text")
      entries.push({ kind: inherited.inCell ? "space" : "break" });
    else if (hasEdge) entries.push({ kind: edge, element, isTight, box: (beyond || touches(box, clip)) && box });
    const isRow = !wholePage && !inherited.inRow && isDataRow(element, style, box);
    if (isRow) entries.push({ kind: "row", element });
    const area = !wholePage && !inherited.inRow && !inherited.inSideArea && areaRoleOf(element);
    if (area) entries.push({ kind: "area", element, role: area });
    const endings = /** @type {Entry[]} */ ([isRow && { kind: "row_end" }, area && { kind: "end", role: area }]);

    const inside = { ...inherited, cursor: style.cursor, clip: clipInside(element, style, box, clip, wholePage) };
    if (style.position !== "static" || style.transform !== "none") inside.positionedClip = inside.clip;
    if (wholeParts && seen && !extent && (isListedWhole(element) || isFloatingBox(element, style, box)))
      extent = { ...EVERYWHERE, left: Math.min(box.left, 0), right: Math.max(box.right, innerWidth), top: box.top };
    inside.extent = extent && extentInside(element, style, box, extent);
    if (wholeParts && isListRow(element, style, box)) inside.listRow = element;
    inside.inRow ||= isRow;
    inside.inRowCell ||= isCell && inside.inRow;
    inside.inCell ||= isRow || (isCell && box.height < 80);
    inside.inSideArea ||= area && area !== AREAS.main;
    inside.isCode ||= element.localName === "pre";
    if (/^h[1-6]$/.test(element.localName) || element.role === "heading")
      inside.heading = parseInt(element.ariaLevel ?? element.localName[1], 10) || 2;
    if (!wholePage && seen && !inside.notice && isNotice(element, style)) inside.notice = element;
    if (element.localName === "label") inside.label = fieldOf(element) ?? inside.label;
    if (seen && element.matches(FRAME)) return entries.push({ kind: "frame", element, box: seen });
    if (seen && style.position === "fixed" && areaOf(seen) > innerWidth * innerHeight * 0.1) entries.hasOverlay = true;
    if (seen && element.matches(DIALOG)) {
      entries.push({ kind: "dialog", element, box: seen });
      endings.unshift({ kind: "end", role: "dialog" });
    }

    // A control around floated or positioned content may have no size of its own, or lie elsewhere.
    const place = seen || beyond || (style.visibility === "visible" && childBox(element, inside.clip));
    let role = place && roleOf(element, style, inherited);
    if (role === "clickable" && mouseListeners.has(element) && onlyDelegates(element, style, box)) {
      role = scrollRoom(element, style) && "scrollable";
      inside.delegates = areaOf(box) < innerWidth * innerHeight * 0.5;
    }
    if (
      role &&
      !(role === "clickable" && inside.label && element.localName === "label" && !listensFor(element, PRESS_EVENTS))
    ) {
      const entry = /** @type {Entry} */ ({ kind: "control", element, role, box: place, owner: inherited.owner });
      Object.assign(entry, where);
      entry.inSentence = style.display === "inline" && /^(link|clickable|hoverable)$/.test(role);
      entries.push(entry);
      if (isNativeField(element) || isEditingHost(element) || element.matches("canvas, video, audio"))
        return close(endings);
      if (scrollRoom(element, style)) endings.unshift({ kind: "end", role: "pane", owner: entry });
      const isRegion = GUESSED_ROLES.has(role) || role === "listbox" || role === "treeitem";
      Object.assign(inside, { owner: entry, inControl: inherited.inControl || !isRegion });
      if (role === "clickable")
        inside.delegates =
          (style.cursor !== "pointer" && areaOf(box) < innerWidth * innerHeight * 0.5) ||
          element.matches("ul, ol, table, tbody");
    } else if (seen && (inside.inRow || !inherited.owner) && element.matches("img[alt], [role=img][aria-label]")) {
      const text = element.getAttribute("alt") ?? element.ariaLabel;
      entries.push({ kind: "picture", element, box: seen, text, owner: inherited.owner });
    }
    if (isNativeField(element) || element.matches("iframe, frame, canvas, video, audio")) return close(endings);
    if (seen && element.useMap) entries.push(...mapAreas(element, clip));
    if (isPage(element) || mouseListeners.has(element))
      inside.selectors = [...inside.selectors, ...delegatedSelectors(element)];

    const state = {};
    if (style.contentVisibility !== "hidden") {
      for (const child of inDrawnOrder(element, style)) {
        if (child.nodeType === Node.ELEMENT_NODE) visit(/** @type {Element} */ (child), inside);
        else if (child.nodeType === Node.TEXT_NODE) addText(/** @type {Text} */ (child), element, style, inside, state);
      }
    }
    close(endings);
    if (hasEdge) entries.push({ kind: isCell ? "space" : edge, isTight });
  }

  function close(endings) {
    if (!wholePage) entries.push(...endings.filter(Boolean));
  }

  const root = document.documentElement;
  if (root)
    visit(root, { clip: screen, positionedClip: screen, cursor: "auto", selectors: delegatedSelectors(document) });
  return entries;
}

/** A row of a table that holds data, and is not there to lay out the page. */
function isDataRow(/** @type {AnyElement} */ element, /** @type {Style} */ style, /** @type {DOMRect} */ box) {
  if (element.role !== "row" && (style.display !== "table-row" || element.childElementCount < 2)) return false;
  if (element.querySelector("table, iframe, pre, [role=row], label ~ label")) return false;
  return box.height < 160 || Boolean(element.closest(TABLE)?.querySelector("th, [role=columnheader]"));
}

const isListRow = (/** @type {AnyElement} */ element, /** @type {Style} */ style, /** @type {DOMRect} */ box) =>
  box.width > 150 && style.display !== "inline" && (element.matches(`${ROW}, [role=option]`) || isUnread(element));

/** Many sites mark a message of success or error by its class alone. */
function isNotice(/** @type {AnyElement} */ element, style) {
  const isLive = /^(alert|status)$/.test(element.role) || /^(polite|assertive)$/.test(element.ariaLive);
  if (!isLive && (isInline(style) || !NOTICE_CLASS.test(element.getAttribute("class") ?? ""))) return false;
  if (isPage(element) || declaredRole(element) || element.matches("tr, td, label")) return false;
  return !element.querySelector("input:not([type=hidden]), select, textarea, table, h1");
}

/** Virtual lists and grids place their rows by coordinates, in whatever order they were made. */
function inDrawnOrder(/** @type {AnyElement} */ parent, /** @type {Style} */ style) {
  const children = childrenOf(parent);
  const first = parent.firstElementChild;
  /** @param {AnyElement} each */
  const isPlaced = (each) => each.style && (each.style.transform || each.style.top || each.style.left);
  if (!first?.nextElementSibling || !isPlaced(first)) return children;
  const isPart = (each) => each instanceof Element || (each instanceof Text && each.data.trim());
  const parts = /** @type {Element[]} */ ([...children].filter(isPart));
  /** @param {AnyElement} each */
  const isAlike = (each) => each.localName === first.localName && each.role === first.role && isPlaced(each);
  if (!parts.every((each) => isAlike(each) && styleOf(each).position === "absolute")) return children;
  const forward = style.direction === "rtl" ? -1 : 1;
  return parts
    .map((part) => ({ part, box: part.getBoundingClientRect() }))
    .sort((a, b) => Math.round(a.box.top - b.box.top) || forward * (a.box.left - b.box.left))
    .map(({ part }) => part);
}

/** A see-through native input that lies over its own artwork, and has no label to stand for it. */
function isStyledOver(/** @type {AnyElement} */ element) {
  if (!element.matches("select, input:is([type=checkbox], [type=radio], [type=file], [type=range])")) return false;
  return element.matches("select, [type=range]") || ![...element.labels].some(isShown);
}

function childBox(/** @type {AnyElement} */ element, clip) {
  if (!element.matches("a[href], button, [role], [onclick]") && !mouseListeners.has(element)) return null;
  return elementsIn(element)
    .map((child) => overlap(boxOf(child), clip))
    .find(Boolean);
}

/** @param {AnyElement} area */
function areaBox(area, image = document.querySelector(`img[usemap="#${CSS.escape(area.closest("map").name)}"]`)) {
  const { x, y, width, height } = image.getBoundingClientRect();
  const numbers = area.coords.split(/[ ,]+/).map(Number);
  if (numbers.length < 3) return new DOMRect(x, y, width, height);
  const [a, b, radius] = numbers;
  const points = numbers.length === 3 ? [a - radius, b - radius, a + radius, b + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => points.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(x + left, y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

function mapAreas(/** @type {AnyElement} */ image, clip) {
  const areas = image.getRootNode().querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`);
  const entries = [...areas].map((element) => ({
    kind: /** @type {const} */ ("control"),
    element,
    role: "link",
    box: overlap(areaBox(element, image), clip),
  }));
  return entries.filter((entry) => entry.box);
}

/** The lines of a long text node that lie inside the clip. */
function partWithin(/** @type {Text} */ node, /** @type {Range} */ range, /** @type {Box} */ clip) {
  const firstOffset = (isPast) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, Math.min(middle + 8, node.length));
      if (isPast(range.getBoundingClientRect())) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return notedSlice(
    node.data,
    firstOffset((box) => box.bottom > clip.top),
    firstOffset((box) => box.top >= clip.bottom),
  );
}

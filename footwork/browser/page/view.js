// Turns the walk over the screen into the lines of a view.

const documentId = `${performance.timeOrigin}-${Math.random()}`;
const SEPARATORS = /^[\s|»›·•,.;:()[\]/¶]*$/;
let listedFrames = [];

const frameElement = ({ index }) => listedFrames[index];

/** Where a frame's own coordinates start in this document, and by how much they are scaled. */
function frameOrigin(frame) {
  const [box, style] = [frame.getBoundingClientRect(), styleOf(frame)];
  const scale = box.width / frame.offsetWidth || 1;
  const [left, top] = [
    frame.clientLeft + parseFloat(style.paddingLeft),
    frame.clientTop + parseFloat(style.paddingTop),
  ];
  return [box.left + left * scale, box.top + top * scale, scale];
}

function frameItem({ element, box }) {
  const name = element.title || element.getAttribute("aria-label") || element.name;
  return {
    kind: "frame",
    text: shorten(name, 60),
    index: listedFrames.push(element) - 1,
    origin: frameOrigin(element),
    box: boxList(box),
  };
}

/** Whether something solid lies over the text. */
function isPaintedOver({ element, box }) {
  const isSolid = (each) =>
    colourOf(styleOf(each).backgroundColor).alpha > 0.95 && Number(styleOf(each).opacity) > 0.95;
  const coveredAt = ([x, y]) => {
    for (const each of lineage(elementAt(x, y))) {
      if (isWithin(element, each) || each === element) break;
      if (
        isSolid(each) &&
        !isWithin(each, element) &&
        overlap(boxOf(each), { left: x - 1, right: x + 1, top: y - 1, bottom: y + 1 })
      )
        return true;
    }
    return false;
  };
  const corners = [centreOf(box), [box.left + 1, box.top + 1], [box.right - 1, box.bottom - 1]];
  return styleOf(element).pointerEvents !== "none" && corners.every(coveredAt);
}

/** Whether a control's line already says these words. */
function isSaidBy(control, text) {
  return Boolean(control) && `${control.name} ${control.value ?? ""}`.includes(squeeze(text));
}

function itemsOf(entries) {
  // Hit tests are slow on huge pages, so those get them only when something large floats above.
  const testsHits = entries.hasOverlay || !document.getElementsByTagName("*")[SMALL_PAGE_ELEMENTS];
  const controls = new Map();
  const found = entries.filter((entry) => entry.kind === "control");
  const holdsControls = new Set(found.flatMap(({ element }) => [...lineage(parentOf(element))]));
  for (const { element, role, box } of found) {
    const control = { ...controlFor(element, role), box: boxList(box), focused: element === focusedElement() };
    if (GUESSED_ROLES.has(role) && holdsControls.has(element) && !givenName(element)) {
      // Its words follow, in order with the controls inside it.
      Object.assign(control, { is_region: true, name: shorten(control.name, 30) });
    }
    if (testsHits && !reach(element, box).point) control.covered = true;
    controls.set(element, control).set(holderOf(element), control);
  }

  const items = [];
  let line = null;
  let gap = "";
  for (const entry of entries) {
    if (entry.kind === "space") gap ||= " ";
    else if (entry.kind === "cell") gap = " | ";
    else if (entry.kind === "text") {
      if (entry.label) noteUnlisted(entry.text, entry.box);
      const owner = controls.get(entry.owner?.element);
      const isInName = owner && !owner.is_region && !owner.name.endsWith("…") && isSaidBy(owner, entry.text);
      if (isInName || isSaidBy(controls.get(entry.label), entry.text) || (testsHits && isPaintedOver(entry))) continue;
      if (line) {
        line.text += gap + entry.text;
        line.box = boxList(entry.box).map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, line.box[side]));
      } else
        items.push((line = { kind: entry.heading ? "heading" : "text", text: entry.text, box: boxList(entry.box) }));
      gap = "";
    } else {
      line = null;
      if (entry.kind === "control") items.push(controls.get(entry.element));
      if (entry.kind === "frame") items.push(frameItem(entry));
      if (entry.kind === "dialog")
        items.push({ kind: "dialog", text: dialogName(entry.element), box: boxList(entry.box) });
      if (entry.kind === "picture" && entry.text.trim())
        items.push({ kind: "picture", text: shorten(entry.text, 80), box: boxList(entry.box) });
    }
  }
  markTwins(found, controls);
  return items.filter((item) => item.kind !== "text" || !SEPARATORS.test(item.text));
}

function markTwins(found, controls) {
  const label = ({ element }) => `${controls.get(element).role} ${controls.get(element).name}`;
  const counts = new Map();
  for (const entry of found) counts.set(label(entry), (counts.get(label(entry)) ?? 0) + 1);
  for (const entry of found) {
    if (counts.get(label(entry)) > 1 && entry.role !== "link" && !controls.get(entry.element).is_region)
      controls.get(entry.element).context = contextOf(entry.element);
  }
}

/** Changes when a class or style shows that a control was picked, which no line of the view may say. */
function looksOf(entries) {
  const still = entries.filter(({ kind, element }) => kind === "control" && !closest(element, isRestless));
  const classes = ({ element }) => (element.getAttribute("class") ?? "").replace(/\S*(focus|hover)\S*|\s/gi, "");
  const scrolled = ({ element }) =>
    `${Math.round(element.scrollTop)},${isNativeField(element) ? 0 : Math.round(element.scrollLeft)}`;
  let hash = 0;
  for (const character of still
    .map((each) => classes(each) + (each.element.getAttribute("style") ?? "") + scrolled(each))
    .join()) {
    hash = (hash * 31 + character.charCodeAt(0)) | 0;
  }
  return hash;
}

function snapshot() {
  listedFrames = [];
  const entries = walk(false);
  const restless = restlessElements().map((element) => overlap(boxOf(element), viewport()));
  const scroller = mainScroller(entries);
  const result = {
    document_id: documentId,
    title: shorten(document.title, 150),
    content_type: document.contentType,
    items: itemsOf(entries),
    room: (scroller && scrollRoom(scroller, styleOf(scroller))) ?? {},
    restless: restless.filter((box) => box && areaOf(box) < innerWidth * innerHeight * 0.6).map(boxList),
    messages: [...seenMessages].filter(Boolean).slice(-3),
    loading: isStillLoading(),
    looks: looksOf(entries),
  };
  action.underWay = false;
  seenMessages.clear();
  return result;
}

// Turns the walk over the screen into the lines of a view.

const documentId = `${performance.timeOrigin}-${Math.random()}`;
const SEPARATORS = /^[\s|»›·•,.;:()[\]/¶]*$/;
const LONGEST_NOTICE = 250;
let listedFrames = [];
let dialogsInLastView = new WeakSet();

const listedFrame = ({ index }) => listedFrames[index];

/** Where a frame's own coordinates start in this document, and by how much they are scaled. */
function frameOrigin(/** @type {AnyElement} */ frame) {
  const [box, style] = [frame.getBoundingClientRect(), styleOf(frame)];
  const scale = box.width / frame.offsetWidth || 1;
  const [left, top] = [
    frame.clientLeft + parseFloat(style.paddingLeft),
    frame.clientTop + parseFloat(style.paddingTop),
  ];
  return [box.left + left * scale, box.top + top * scale, scale];
}

function frameItem(/** @type {Partial<Entry>} */ { element, box }) {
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
function isPaintedOver(/** @type {Partial<Entry>} */ { element, box }) {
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
function isSaidBy(/** @type {Control} */ control, text) {
  return Boolean(control) && `${control.name} ${control.value ?? ""}`.includes(squeeze(text));
}

/** The line of each control, by its element and by the input or the layers that it stands for. */
function controlsOf(/** @type {Entries} */ entries, /** @type {Map<Entry, Entry>} */ repeats, testsHits) {
  const controls = /** @type {Map<AnyElement, Control>} */ (new Map());
  const found = entries.filter((entry) => entry.kind === "control" && !repeats.has(entry));
  const holdsControls = new Set(found.flatMap(({ element }) => [...lineage(parentOf(element))]));
  let backdrop = null;
  for (const { element, role, box, isOffScreen } of found) {
    const isFocused = [element, holderOf(element)].includes(focusedControl()) && element.localName !== "label";
    const control = { ...controlFor(element, role), box: isOffScreen ? null : boxList(box), focused: isFocused };
    if (GUESSED_ROLES.has(role) && holdsControls.has(element) && !givenName(element)) {
      // Its words follow, in order with the controls inside it.
      Object.assign(control, { is_region: true, name: shorten(control.name, 30) });
      if (!control.name && element.matches(ROW)) nameByRow(control, element);
    }
    if (isOffScreen) control.is_off_screen = true;
    else if (testsHits) {
      const { point, cover } = reach(element, box);
      if (!point) [control.covered, backdrop] = [true, backdrop ?? backdropOver(element, cover)];
    }
    controls.set(element, control).set(holderOf(element), control);
  }
  for (const [layer, standIn] of repeats) {
    let entry = standIn;
    while (repeats.has(entry)) entry = repeats.get(entry);
    const control = controls.get(entry?.element);
    if (!control || controls.has(layer.element)) continue;
    controls.set(layer.element, control);
    control.focused ||= layer.element === focusedElement();
    if (WRAPPER_ROLES.test(layer.role) && isWithin(entry.element, layer.element))
      control.flags = [...new Set([...control.flags, ...flagsOf(layer.element)])];
  }
  return { controls, backdrop };
}

/** The entries that a modal lies over. What is off screen goes with what is on screen around it. */
function entriesBehind(/** @type {Entries} */ entries, /** @type {Map<AnyElement, Control>} */ controls, backdrop) {
  const behind = new Set();
  if (!backdrop) return behind;
  const content = entries.filter(({ kind }) => /^(text|control|picture|frame|dialog)$/.test(kind));
  const isReached = (entry) => entry.kind === "control" && !controls.get(entry.element)?.covered;
  const onScreen = content.filter((entry) => !entry.isOffScreen);
  for (const entry of onScreen) if (!isReached(entry) && !entry.notice && isBehind(entry, backdrop)) behind.add(entry);
  const inFront = onScreen.filter((entry) => !behind.has(entry));
  // A bare veil, as while a page loads, leaves nothing else to look at.
  if (!inFront.some((entry) => entry.kind !== "text" && entry.element !== backdrop)) return new Set();
  const besideFront = new Set(inFront.filter((entry) => !entry.notice).flatMap(({ element }) => [...lineage(element)]));
  for (const entry of content.filter((each) => each.isOffScreen)) {
    const shared = closest(entry.element, (each) => besideFront.has(each));
    if (shared !== backdrop && isWithin(backdrop, shared)) behind.add(entry);
  }
  return behind;
}

const around = (a, b) => (a ? b.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, a[side])) : b);

/** Gathers a sentence or a table row into one line. The controls in it follow, each on a line of its own. */
class Composer {
  items = [];
  line = null;
  row = null;
  gap = "";
  tablesShown = new Set();
  /** Cells that reach down into later rows. */
  tallCells = [];
  held = [];

  /** `isNews` is false for words that a control's line says too. A line with no news is left out. */
  write(/** @type {Partial<Entry>} */ { text, box, heading, isCode, isOffScreen, isBehind }, isNews) {
    const kind = this.row ? "text" : heading ? "heading" : isCode ? "code" : "text";
    const line = (this.line ??= { kind, level: heading, text: "", is_off_screen: true, is_behind: true });
    const [left, top] = boxList(box);
    const isApart = this.isLoose && this.lastBox && (left - this.lastBox[2] > 2 || top >= this.lastBox[3] - 2);
    const words = (this.gap || (isApart ? " " : "")) + text;
    if (this.row) (this.row.cells.at(-1) ?? this.startCell({ box })).text += words.replaceAll("|", "¦");
    else line.text += words;
    this.lastBox = boxList(box);
    if (!isOffScreen) Object.assign(line, { box: around(line.box, this.lastBox), is_off_screen: undefined });
    if (!isBehind) line.is_behind = undefined;
    line.hasNews ||= isNews && (kind === "code" || !SEPARATORS.test(text));
    [this.gap, this.isLoose] = ["", false];
  }

  space({ isTight, text = " " }) {
    if (isTight) this.isLoose = true;
    else this.gap = text;
  }

  add(item, inSentence = false) {
    this.held.push(item);
    if (!inSentence && !this.row) this.endLine();
  }

  endLine(indent = "") {
    if (this.row) return void (this.gap = " ");
    if (this.line?.mark) this.line.text += ` (${this.line.mark})`;
    if (this.line?.hasNews) this.items.push(this.line);
    this.items.push(...this.held);
    [this.line, this.held, this.gap, this.isLoose] = [null, [], indent, false];
  }

  /** Words that only name the field after them are in its line. */
  takeBackCaption(name) {
    const last = this.line ?? this.items.at(-1);
    if (this.row || this.held.length || last?.kind !== "text" || last.mark || squeeze(last.text) !== name) return;
    const [left, top, right, bottom] = last.box ?? [];
    noteUnlisted(last.text, last.box && { left, top, right, bottom });
    if (this.line) this.line = null;
    else this.items.pop();
  }

  startRow({ element }) {
    this.endLine();
    this.row = { element, cells: [] };
  }

  startCell(/** @type {Partial<Entry>} */ { element, box }) {
    if (!this.row) return void (this.gap = this.line ? " | " : "");
    if (!box) return;
    const cell = { element, box, text: "" };
    this.row.cells.push(cell);
    return cell;
  }

  endRow() {
    const { element, cells } = this.row;
    const table = element.closest(TABLE);
    const isHeader = cells.every((cell) => cell.element?.matches("th, [role=columnheader]"));
    const forward = styleOf(element).direction === "rtl" ? -1 : 1;
    const reaching = this.tallCells.filter((cell) => cell.table === table && cell.box.bottom > boxOf(element).top + 2);
    this.tallCells = [
      ...reaching,
      ...cells.filter((cell) => cell.element?.rowSpan > 1).map((cell) => ({ ...cell, table, text: "" })),
    ];
    const columns = [...cells, ...reaching]
      .sort((a, b) => forward * (a.box.left - b.box.left))
      .flatMap((cell) => [squeeze(cell.text), ...Array(Math.min(cell.element?.colSpan ?? 1, 12) - 1).fill("")]);
    if (this.line) {
      this.line.text = columns.length > 1 ? `| ${columns.join(" | ")} |` : (columns[0] ?? "");
      this.line.hasNews ||= columns.length > 1 && (isHeader || this.tablesShown.has(table));
      if (this.line.hasNews) this.tablesShown.add(table);
    }
    this.row = null;
    this.endLine();
  }

  /** An area with nothing on screen needs no lines. */
  endArea({ role }) {
    if (this.row) return role === "dialog" && this.add({ kind: "end", role });
    this.endLine();
    const last = this.items.at(-1);
    if (last?.kind === "area" && last.role === role) this.items.pop();
    else this.items.push({ kind: "end", role });
  }
}

function itemsOf(/** @type {Entries} */ entries) {
  // Hit tests are slow on huge pages, so those get them only when something large floats above.
  const testsHits = entries.hasOverlay || !document.getElementsByTagName("*")[SMALL_PAGE_ELEMENTS];
  const repeats = repeatsAmong(entries);
  const { controls, backdrop } = controlsOf(entries, repeats, testsHits);
  for (const entry of entriesBehind(entries, controls, backdrop)) {
    entry.isBehind = true;
    if (entry.kind === "control" && !repeats.has(entry)) controls.get(entry.element).is_behind = true;
  }
  const listed = [...new Set(controls.values())];
  markTwins(listed.filter((control) => !control.is_behind));
  // When a modal with no role closes, its refs must not pass to their namesakes behind it.
  const namesBehind = new Set(listed.filter((control) => control.is_behind).map(({ name }) => name));
  for (const { ref, name, is_behind: isBehind } of listed) {
    const target = !isBehind && namesBehind.has(name) && targetsByRef.get(ref);
    if (target && target.likeness.dialog === null) target.hasTwins = true;
  }
  const marks = rowMarks(entries);
  const showsContent = new Set();
  for (const entry of entries.filter(({ kind }) => /^(text|picture|control)$/.test(kind))) {
    for (let owner = entry.owner; owner; owner = owner.owner) showsContent.add(owner);
  }
  const out = new Composer();

  function addText(/** @type {Entry} */ entry) {
    if (entry.label) noteUnlisted(entry.text, entry.box);
    const owner = controls.get(entry.owner?.element);
    // The rest of what a scripted list's box shows is its placeholder and its arrow.
    const isDressing = owner?.role === "combobox" && hiddenInputOf(entry.owner.element) && !entry.notice;
    const isInName =
      isDressing || (owner && !owner.is_region && owner.name.length < LONGEST_NAME && isSaidBy(owner, entry.text));
    const isLabel = isSaidBy(controls.get(entry.label), entry.text);
    const isRowsName = isInName && entry.owner.element === out.row?.element;
    const mark = marks.get(entry.listRow);
    if (!out.row && isInName && marks.delete(entry.listRow)) owner.flags.push(mark);
    if (!out.row && (isLabel || (isInName && !entry.owner.inSentence))) return;
    if (testsHits && !entry.isOffScreen && isPaintedOver(entry)) return;
    out.write(entry, isRowsName || !(isInName || isLabel));
    if (marks.delete(entry.listRow)) Object.assign(out.line, { mark, hasNews: true });
  }

  function addControl(/** @type {Entry} */ entry) {
    if (repeats.has(entry)) return;
    const control = controls.get(entry.element);
    if (out.row && !showsContent.has(entry) && !isTableCell(entry.element) && control.role !== "draggable") {
      const isNamed = control.name && /^(link|button|clickable)$/.test(control.role);
      out.write({ ...entry, text: ` [${isNamed ? shorten(control.name, 30) : control.role}] ` }, false);
    }
    if (FIELD_ROLES.has(control.role) || control.role === "switch") out.takeBackCaption(control.name);
    out.add(control, entry.inSentence && !control.is_region);
  }

  function addPicture({ text, box, isBehind }) {
    if (out.row) out.write({ box, isBehind, text: ` (picture "${shorten(text, 80)}") ` }, true);
    else out.add({ kind: "picture", text: shorten(text, 80), box: boxList(box), is_behind: isBehind });
  }

  const handlers = {
    text: addText,
    control: addControl,
    picture: (entry) => entry.text.trim() && addPicture(entry),
    space: (entry) => out.space(entry),
    break: ({ text = "" }) => out.endLine(text.split("\n").at(-1)),
    cell: (entry) => out.startCell(entry),
    row: (entry) => out.startRow(entry),
    row_end: () => out.endRow(),
    frame: (entry) => out.add({ ...frameItem(entry), is_behind: entry.isBehind }),
    dialog: ({ element, box, isBehind }) =>
      out.add({ kind: "dialog", text: dialogName(element), box: boxList(box), is_behind: isBehind }),
    area: ({ element, role }) => out.add({ kind: "area", role, text: shorten(givenName(element), 60) }),
    end: (entry) => repeats.has(entry.owner) || out.endArea(entry),
  };
  for (const entry of entries) handlers[entry.kind](entry);
  out.endLine();
  return withoutIdleMarks(out.items);
}

/** Main content needs no mark when it is all there is, and the end of the view ends every area. */
function withoutIdleMarks(items) {
  const isMain = (item) => item.role === AREAS.main;
  const kept = items.length && isMain(items[0]) && isMain(items.at(-1)) ? items.slice(1) : items;
  return kept.slice(0, kept.findLastIndex((item) => item.kind !== "end") + 1);
}

const isBanner = (/** @type {AnyElement} */ element) =>
  /^(alert|status)$/.test(element.role) || NOTICE_CLASS.test(element.getAttribute("class") ?? "");

function noticesOf(/** @type {Entries} */ entries) {
  const elements = new Set(entries.filter((entry) => entry.notice).map((entry) => entry.notice));
  const texts = [...elements]
    .filter((element) => !isRestless(element))
    .map((element) => textOf(element, LONGEST_NOTICE, (each) => each.matches("button, [role=button]")));
  return [...new Set(texts)].filter((text) => /\p{L}/u.test(text)).slice(0, 3);
}

/** Changes when a class or style shows that a control was picked, which no line of the view may say. */
function looksOf(/** @type {Entries} */ entries) {
  const still = entries.filter(({ kind, element }) => kind === "control" && !closest(element, isRestless));
  const classes = (element) => (element.getAttribute("class") ?? "").replace(/\S*(focus|hover)\S*|\s/gi, "");
  const scrolled = (element) =>
    `${Math.round(element.scrollTop)},${isNativeField(element) ? 0 : Math.round(element.scrollLeft)}`;
  const looks = still.map(
    ({ element }) => classes(element) + (element.getAttribute("style") ?? "") + scrolled(element),
  );
  let hash = 0;
  for (const character of looks.join()) {
    hash = (hash * 31 + character.charCodeAt(0)) | 0;
  }
  return hash;
}

/** @returns {Entries} */
const screenAsLastSeen = () => remembered("screen", () => walk(false));

function snapshot() {
  listedFrames = [];
  const withParts = withinBounds(walk(false, true));
  const entries = withParts.filter((entry) => !entry.isOffScreen);
  untilChanged.set("screen", entries);
  dialogsInLastView = new WeakSet(entries.filter(({ kind }) => kind === "dialog").map(({ element }) => element));
  const restless = restlessElements().map((element) => overlap(boxOf(element), viewport()));
  const mayScroll = (/** @type {Entry} */ { kind, element }) =>
    kind === "dialog" || (kind === "control" && scrollRoom(element, styleOf(element)));
  const scroller = mainScroller(entries.filter(mayScroll));
  const result = {
    document_id: documentId,
    title: shorten(document.title, 150),
    content_type: document.contentType,
    items: itemsOf(withParts),
    is_part_cut: withParts.isCut,
    room: (scroller && scrollRoom(scroller, styleOf(scroller))) ?? {},
    is_room_in_pane: Boolean(scroller) && !isPage(scroller),
    restless: restless.filter((box) => box && areaOf(box) < innerWidth * innerHeight * 0.6).map(boxList),
    messages: [...seenMessages].filter(Boolean).slice(-3),
    notices: noticesOf(entries),
    banners: noticesOf(entries.filter((entry) => entry.notice && isBanner(entry.notice))),
    loading: isStillLoading(),
    looks: looksOf(entries),
    may_have_drawn: mayHaveDrawn(entries),
    unsteady: unsteadyBoxes(entries),
    animated: animatedBoxes(entries),
  };
  action.underWay = false;
  seenMessages.clear();
  return result;
}

// Scrolls through a list and keeps each row once. Python drives it a slice at a time, so it ends when the calls do.

const SWEEP_SLICE_MS = 250;
const SLOW_ROWS_MS = 10_000;
const LATE_ROWS_MS = 3000;
const STILL_FRAMES = 4;
const BUSY = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=loading i], [class*=spinner i]";

/** The latest sweep of each list. */
const sweeps = /** @type {WeakMap<Element, Sweep>} */ (new WeakMap());
let sweep = /** @type {Sweep} */ (null);

// Since rows last came. A list that fails to load more looks just like one that has ended.
let failedRequests = 0;
let failureObserver = /** @type {PerformanceObserver} */ (null);

function watchFailures() {
  const hasFailed = (each) => /fetch|xmlhttp/.test(each.initiatorType) && each.responseStatus >= 429;
  failureObserver ??= new PerformanceObserver(
    (heard) => (failedRequests += heard.getEntries().filter(hasFailed).length),
  );
  failureObserver.observe({ type: "resource" });
  failedRequests = 0;
}

const filledCells = (/** @type {RowRecord} */ record) => [...record.cells.values()].filter(Boolean);
const recordsAgree = (/** @type {RowRecord} */ a, /** @type {RowRecord} */ b) =>
  [...a.cells].every(([key, words]) => (b.cells.get(key) ?? words) === words);

/** Where drawn rows that have no numbers go among those known. Equal rows are told apart by their places. */
function offsetAmong(/** @type {RowRecord[]} */ known, /** @type {RowRecord[]} */ drawn) {
  const [first, last] = [drawn[0], known.at(-1)];
  if (!last) return 0;
  const distance = (at) => Math.abs(known[at].top - first.top) + Math.abs(known[at].left - first.left) / 1e4;
  const recent = [...known.keys()].slice(-ROWS_AT_ONCE * 2).sort((a, b) => distance(a) - distance(b));
  const fits = (at) => drawn.every((each, step) => !known[at + step] || recordsAgree(each, known[at + step]));
  if (first.top > last.top + last.height / 2) return known.length;
  // A list that only estimates its rows' heights moves them as it learns better.
  return recent.find(fits) ?? recent[0];
}

function keepRecords(/** @type {RowRecord[]} */ drawn) {
  const { records, byNumber } = sweep;
  sweep.isNumbered ??=
    drawn.every((each) => each.number) && new Set(drawn.map((each) => each.number)).size === drawn.length;
  const offset = sweep.isNumbered ? 0 : offsetAmong(records, drawn);
  const last = records.at(-1);
  if (!sweep.isNumbered && last && offset === records.length && drawn[0].top > last.top + last.height * 2 + 40)
    sweep.hasGaps = true;
  for (const [at, { parts, ...record }] of drawn.entries()) {
    const known = sweep.isNumbered ? byNumber.get(record.number) : records[offset + at];
    // A row that is drawn anew may not have all of its cells yet.
    const cells = [...record.cells].filter(([key, words]) => words || !known?.cells.has(key));
    if (filledCells(record).length) for (const [key, words] of cells) words || sweep.sparseKeys.add(key);
    if (known) Object.assign(known, record, { cells: new Map([...known.cells, ...cells]) });
    else byNumber.set(record.number, records[records.push(record) - 1]);
    for (const { key, element } of sweep.widePane ? parts : []) {
      if (!sweep.lefts.has(key))
        sweep.lefts.set(key, spanIn(sweep.widePane, element).start + Math.abs(sweep.widePane.scrollLeft));
    }
  }
}

/** Rows that wait for their data are blank, or nearly so, or all alike, or lack a cell that others had. */
function lookUnfinished(/** @type {RowRecord[]} */ drawn) {
  const counts = drawn.filter((each) => !each.spans).map((each) => filledCells(each).length);
  const usual = Math.max(...counts, sweep.widePane ? 1 : filledCells(sweep.records[0] ?? drawn[0]).length);
  const wording = (record) =>
    filledCells(record)
      .join()
      .replace(sweep.widePane ? "" : /^\d+$/, "");
  const repeats = drawn.some((each, at) => at && wording(each) === wording(drawn[at - 1]));
  const hasNewBlank = drawn.some(({ cells }) =>
    [...cells].some(([key, words]) => !words && !sweep.sparseKeys.has(key)),
  );
  return repeats || hasNewBlank || counts.some((count) => count <= usual / 2) || drawn.at(-1).spans;
}

function coversPane(/** @type {RowRecord[]} */ drawn) {
  const { pane, list } = sweep;
  const [view, last] = [windowOfPane(pane), drawn.at(-1)];
  const end = Math.min(view.bottom, roomOfList(list, pane).bottom) - view.top + pane.scrollTop;
  return last.top + last.height * 2 >= end;
}

/** The rows once the list has drawn them. Its timers and requests are waited for only while they seem to be missing. */
async function* recordsWhenDrawn(from, textBefore) {
  const { list } = sweep;
  const began = now();
  for (let [frames, changes, text] = [1, 0, textBefore]; ; frames++) {
    yield await nextFrame();
    const [earlier, waited] = [text, now() - began];
    text = list.root.textContent;
    changes = text === earlier ? 0 : changes + 1;
    // A list of live prices is never still.
    if (changes && changes < STILL_FRAMES * 5) continue;
    if (text === textBefore && frames < STILL_FRAMES) continue;
    const drawn = drawnRecords(list, sweep.pane, sweep.widePane, from);
    const isThere = drawn.records.length && (drawn.isCut || coversPane(drawn.records));
    if (isThere && text !== textBefore && !lookUnfinished(drawn.records)) return drawn;
    const isBlank = !isThere || drawn.records.some((each) => each.parts.length > 1 && !filledCells(each).length);
    const mayCome = isWorking() || isStillLoading() || (isBlank && sweep.isVirtual && waited < sweep.patience);
    if (frames >= STILL_FRAMES && !mayCome) {
      // Blank rows that stay so are the list's own.
      if (isBlank) sweep.patience = 0;
      return drawn;
    }
    if (waited > SLOW_ROWS_MS) return Object.assign(sweep, { problem: "slow" }) && drawn;
  }
}

function scrollPane(/** @type {AnyElement} */ pane, /** @type {ScrollToOptions} */ to) {
  const before = [pane.scrollTop, pane.scrollLeft];
  const sign = styleOf(pane).direction === "rtl" ? -1 : 1;
  pane.scrollTo({ top: to.top, left: to.left && to.left * sign, behavior: "instant" });
  return Math.abs(pane.scrollTop - before[0]) + Math.abs(pane.scrollLeft - before[1]) >= 1;
}

async function* recordsAfterScrolling(pane, to, from) {
  const text = sweep.list.root.textContent;
  if (scrollPane(pane, to)) return yield* recordsWhenDrawn(from, text);
  return drawnRecords(sweep.list, sweep.pane, sweep.widePane, from);
}

/** The pane that scrolls sideways, if the list draws only some of its columns. */
function widePaneOf(/** @type {RowList} */ list) {
  if (list.root.localName === "table" && !list.root.ariaColCount) return null;
  const record = drawnRecords(list, paneAround(list.root), null).records.findLast((each) => each.parts.length > 1);
  const cells = record?.parts.map(({ element }) => element) ?? [];
  if (list.pattern && typeof record?.parts[0].key !== "number") return null;
  const panes = cells.map((each) => paneAround(parentOf(each), true));
  const pane = panes.find((each) => each !== document.scrollingElement);
  const drawn = cells.filter((each) => pane && isWithin(each, pane)).reduce((sum, each) => sum + boxOf(each).width, 0);
  return pane && pane.scrollWidth - drawn > 40 ? pane : null;
}

/** How far to scroll so that the first column which is not drawn comes next to the pinned ones. */
function stepAcross(/** @type {RowRecord} */ { parts }) {
  const pane = sweep.widePane;
  const spans = (pinned) =>
    parts.filter(({ element }) => isPinnedIn(pane, element) === pinned).map(({ element }) => spanIn(pane, element));
  const begins = Math.max(0, ...spans(true).map(({ end }) => (end < pane.clientWidth * 0.7 ? end : 0)));
  // A cell that has the focus stays drawn, however far away.
  let ends = begins;
  for (const { start, end } of spans(false).sort((a, b) => a.start - b.start))
    if (start < ends + 40) ends = Math.max(ends, end);
  return Math.max(ends - begins - 2, 50);
}

/** Keeps what is drawn, and then the same rows' other columns, going right and left in turn. Returns those seen whole. */
async function* keepAcross(/** @type {RowRecord[]} */ drawn, from) {
  const { list, widePane, stops } = sweep;
  const isFirst = stops.length === 1;
  let whole = drawn;
  for (let stop = 1; ; stop++) {
    const kept = drawn.filter((each) => (widePane || sweep.isNumbered ? each.parts.length : filledCells(each).length));
    if (kept.length) keepRecords(kept);
    if (!sweep.headedStops.has(stops[stop - 1])) {
      for (const [key, name] of headingsOf(list, widePane)) if (name || !list.names.has(key)) list.names.set(key, name);
      sweep.headedStops.add(stops[stop - 1]);
    }
    if (!widePane || !kept.length) return whole;
    // A grid may draw rows ahead only while it moves down.
    whole = whole.filter(({ top }) => top > kept[0].top - 2 && top < kept.at(-1).top + 2);
    const left = Math.abs(widePane.scrollLeft);
    if (isFirst && left + widePane.clientWidth < widePane.scrollWidth - 2 && !(left <= stops.at(-2)))
      stops.push(left + stepAcross(kept[kept.length >> 1]));
    if (stop === stops.length) return stops.reverse() && whole;
    drawn = (yield* recordsAfterScrolling(widePane, { left: stops[stop] }, from)).records;
  }
}

/** An endless list loads more when its end comes into view, or the pane's. Returns whether it grew. */
async function* waitForMore() {
  const { list, pane } = sweep;
  const extent = () =>
    `${placedRows(list).at(-1)?.element.textContent} ${rowElementsOf(list).length} ${pane.scrollHeight}`;
  const [before, view, last] = [extent(), windowOfPane(pane), sweep.lowest];
  const height = view.bottom - view.top;
  const isBusyNear = () => [...(parentOf(list.root) ?? list.root).querySelectorAll(BUSY)].some(isShown);
  scrollPane(pane, { top: last.top - height * 2 });
  yield await nextFrame();
  for (const top of [last.top + last.height - height / 2, pane.scrollHeight]) {
    const began = now();
    if (!scrollPane(pane, { top }) && top === pane.scrollHeight) break;
    for (let frames = 0; extent() === before; frames++) {
      const waited = now() - began;
      if (waited > SLOW_ROWS_MS) return Object.assign(sweep, { problem: "slow" }) && false;
      const left = LATE_ROWS_MS - waited;
      const isOwed = left > 0 && (sweep.expected > sweep.records.length || isTimerDue(left) || isBusyNear());
      if (frames >= STILL_FRAMES && !isWorking() && !isStillLoading() && !isOwed) break;
      yield await nextFrame();
    }
    if (extent() !== before) return true;
  }
  return false;
}

/** A list draws some rows beyond both edges of its pane. Numbered rows show whether a step that counts on it missed any. */
async function* recordsBelow(/** @type {RowRecord} */ first, /** @type {RowRecord} */ last, height) {
  const { pane } = sweep;
  const [top, from] = [Math.max(last.top - last.height, pane.scrollTop + height / 2), last.top - height];
  const spare = Math.min(pane.scrollTop - first.top, last.top - pane.scrollTop - height);
  if (sweep.isNumbered && !sweep.hasOvershot && spare > last.height) {
    const drawn = yield* recordsAfterScrolling(pane, { top: top + spare }, from);
    if (drawn.records.some(({ number }) => number === last.number + 1)) return drawn;
    sweep.hasOvershot = true;
  }
  return yield* recordsAfterScrolling(pane, { top }, from);
}

async function* sweepSteps(/** @type {boolean} */ loadsMore) {
  const { list, widePane } = sweep;
  if (widePane) yield* recordsAfterScrolling(widePane, { left: 0 });
  let from = -Infinity;
  let drawn = sweep.isVirtual
    ? yield* recordsAfterScrolling(sweep.pane, { top: 0 })
    : drawnRecords(list, sweep.pane, widePane);
  for (let idleRounds = 0; !sweep.problem; ) {
    const [count, { pane }] = [sweep.records.length, sweep];
    const whole = yield* keepAcross(drawn.records, from);
    yield;
    if (!list.root.isConnected) return void (sweep.problem = "gone");
    const view = windowOfPane(pane);
    const height = view.bottom - view.top;
    const rows = whole.filter((each) => filledCells(each).length);
    // A row that has the focus stays drawn, however far away.
    const isApart = (each, at) => at && each.top > pane.scrollTop + height && each.number > rows[at - 1].number + 1;
    const apart = sweep.isNumbered && sweep.isVirtual ? rows.findIndex(isApart) : -1;
    const last = (sweep.lowest = rows.at(apart < 0 ? -1 : apart - 1) ?? sweep.lowest);
    if (!last) return;
    const hasGrown = sweep.records.length > count;
    if (hasGrown) [idleRounds, failedRequests] = [0, 0];
    from = last.top - height;
    if (drawn.isCut) {
      drawn = drawnRecords(list, pane, widePane, (from = last.top - 1));
      continue;
    }
    const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 2;
    const isBlankBelow = roomOfList(list, pane).bottom - view.top + pane.scrollTop > last.top + last.height * 1.9;
    sweep.isVirtual ||= hasUndrawnRows(list);
    if (sweep.isVirtual && isBlankBelow && !isAtEnd) {
      const { scrollTop } = pane;
      drawn = yield* recordsBelow(rows[0] ?? last, last, height);
      if (pane.scrollTop <= scrollTop && !hasGrown && idleRounds++ > 3) sweep.problem = "gaps";
    } else if (loadsMore && idleRounds++ < 3 && (yield* waitForMore())) {
      // It has a scroll bar of its own only once it is long enough.
      if (paneOfRows(list, placedRows(list)) !== pane) return yield* restartInNewPane();
      scrollPane(pane, { top: last.top - last.height });
      drawn = yield* recordsWhenDrawn(from, "");
    } else return;
  }
}

async function* restartInNewPane() {
  beginSweep({ loadsMore: true, expected: sweep.expected }, null, sweep.list);
  yield* sweep.steps;
}

function beginSweep({ loadsMore = false, expected = 0 }, _element = null, list = chosenList) {
  Object.assign(list, { names: new Map(), slots: new Map(), wordsByCell: new WeakMap() });
  const rows = placedRows(list);
  const pane = paneOfRows(list, rows);
  const widePane = widePaneOf(list);
  list.splitsCells = !list.pattern && !widePane && !headingsOf(list).size;
  sweep = {
    ...{ list, pane, widePane, expected, loadsMore, isVirtual: hasUndrawnRows(list), patience: LATE_ROWS_MS },
    ...{
      records: [],
      byNumber: new Map(),
      lefts: new Map(),
      stops: [0],
      headedStops: new Set(),
      sparseKeys: new Set(),
    },
    home: { top: pane.scrollTop, left: Math.abs(widePane?.scrollLeft ?? 0) },
    steps: sweepSteps(loadsMore),
  };
  sweeps.set(list.root, sweep);
  watchFailures();
  if (loadsMore && pane !== document.scrollingElement) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
}

/** Goes on for a moment. With `text`, it tells of the rows so far that hold it. */
async function sweepOn({ text = "", most = 0 }) {
  if (!sweep) throw new Refusal("stale");
  const [until, { steps }] = [now() + SWEEP_SLICE_MS, sweep];
  let done = false;
  while (!done && now() < until) ({ done } = await steps.next());
  sweep.isDone = done;
  const wanted = fold(squeeze(text));
  const matches = [];
  for (const [index, record] of wanted ? sweep.records.entries() : []) {
    const cells = filledCells(record);
    if (!fold(cells.join(" ")).includes(wanted) && !fold(cells.join(" | ")).includes(wanted)) continue;
    const isExact = cells.some((each) => fold(each) === wanted);
    const name = snippetOf(cells.join(" | "), wanted);
    if (isExact || matches.length < most)
      matches.push({ kind: "text", role: "text", name, index, flags: isExact ? ["exact"] : [] });
  }
  return { is_done: done, count: sweep.records.length, matches };
}

/** The keys of the columns that hold anything, in the order in which the rows have them. */
function keysIn(/** @type {RowRecord[]} */ records) {
  const keys = [];
  for (const { cells } of records.filter((each) => !each.spans)) {
    let at = 0;
    for (const key of cells.keys()) at = keys.indexOf(key) + 1 || (keys.splice(at, 0, key) && at + 1);
  }
  return keys
    .filter((key) => typeof key === "number" || records.some(({ cells }) => cells.get(key)))
    .sort((a, b) => Number.parseFloat(a) - Number.parseFloat(b) || 0);
}

/** Each column's keys. A card's piece whose class tells its state, such as paid or late, has one for each state. */
function columnsOfKeys(/** @type {RowList} */ { slots, pickingKey }, /** @type {RowRecord[]} */ records) {
  const columns = [];
  for (const key of keysIn(records).filter((each) => each !== pickingKey)) {
    const areApart = (other) => !records.some(({ cells }) => cells.has(key) && cells.has(other));
    const same =
      slots.has(key) && columns.find((keys) => slots.get(keys[0]) === slots.get(key) && keys.every(areApart));
    if (same) same.push(key);
    else columns.push([key]);
  }
  return columns;
}

/** The rows in order. */
function sweptTable(/** @type {Sweep} */ { list, records, isNumbered }) {
  const ordered = isNumbered ? records.toSorted((a, b) => a.number - b.number) : records;
  const filled = ordered.filter((each) => filledCells(each).length);
  const keyed = columnsOfKeys(list, filled);
  const cellsOf = ({ cells }) => keyed.map((keys) => keys.map((key) => cells.get(key)).find(Boolean) ?? "");
  const isNote = (record) => record.spans && !record.isButton && /\p{L}/u.test(filledCells(record)[0]);
  const isGrouped = filled.length > 1 && isNote(filled[0]);
  const rows = [];
  let group = "";
  for (const record of filled) {
    if (!record.spans) rows.push([...(isGrouped ? [group] : []), ...cellsOf(record)]);
    else if (isNote(record)) [group] = filledCells(record);
  }
  const columns = keyed.map(([key, another]) =>
    another ? [list.slots.get(key), ""] : [String(key), list.names.get(key) ?? ""],
  );
  return {
    columns: isGrouped ? [["group", "Group"], ...columns] : columns,
    rows,
    notes: isGrouped ? 0 : filled.filter(isNote).length,
  };
}

/** Scrolls to the row with that index, or else back to where the list was. */
async function endSweep({ index = null, text = "", gives = false }) {
  if (!sweep) throw new Refusal("stale");
  const { pane, widePane, home, records, isVirtual, isNumbered } = sweep;
  const record = records[index ?? -1];
  const key = record && [...record.cells].find(([, words]) => fold(words).includes(fold(squeeze(text))))?.[0];
  const top = record ? record.top - pane.clientHeight / 2 : home.top;
  const left = record ? Math.max(0, (sweep.lefts.get(key) ?? 0) - (widePane?.clientWidth ?? 0) / 2) : home.left;
  const numbers =
    isNumbered && isVirtual ? records.filter((each) => filledCells(each).length).map((each) => each.number) : [];
  const span = numbers.reduce((a, b) => Math.max(a, b), 0) - numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const width = widePane && !sweep.list.pattern && sweep.isDone ? keysIn(records).length : 0;
  sweep.hasGaps ||= records.some(
    (each) => !each.hasWideCell && filledCells(each).length > 1 && each.cells.size < width,
  );
  sweep.problem ||= failedRequests ? "failed" : sweep.hasGaps || span >= numbers.length ? "gaps" : "";
  const { problem } = sweep;
  for (const [each, to] of [
    [pane, { top }],
    [widePane, { left }],
  ]) {
    if (!each || !(isVirtual || widePane)) continue;
    for await (const _ of recordsAfterScrolling(each, to));
  }
  if (!isVirtual) scrollPane(pane, { top });
  return { problem, ...(gives ? sweptTable(sweep) : {}) };
}

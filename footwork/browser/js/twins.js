// Tells apart controls of one name, by the row, column or section that each is in.

const WORDS_COMPARED = 12;
const TALLEST_CARD = 400;

/** Some siblings of the same kind. Rules and headings may lie between the rows of a list. */
function rowsLike(/** @type {AnyElement} */ row) {
  const alike = [];
  for (const way of ["previousElementSibling", "nextElementSibling"]) {
    for (let [other, steps] = [row[way], 0]; other && steps < 3; [other, steps] = [other[way], steps + 1]) {
      if (other.localName === row.localName && other.className === row.className) alike.push(other);
    }
  }
  return alike;
}

const isBesidesRow = (element) => (each) =>
  each === element || each.matches("button, [role=button]") || isListBeside(each, element);

/** The row or card that a control seems to be in, and its first words. They tell one "Delete" from the next. */
function rowOf(/** @type {AnyElement} */ element) {
  if (element.ownerSVGElement) return { words: "" };
  const row = closest(parentOf(element), (each) => each.matches(ROW) || each.role === "columnheader");
  if (row) return { row, words: firstWords(row, isBesidesRow(element)), isRepeated: true };
  let level = 0;
  for (const ancestor of lineage(parentOf(element))) {
    if (isPage(ancestor) || ++level > 3) break;
    const words = rowsLike(ancestor).length && firstWords(ancestor, isBesidesRow(element));
    if (words) return { row: ancestor, words, isRepeated: isRealRow(ancestor, element) };
  }
  return { words: "" };
}

/** Two bare blocks side by side are a list only when the control comes again in another. */
function isRealRow(/** @type {AnyElement} */ row, /** @type {AnyElement} */ element) {
  if (row.className || row.style?.transform || row.style?.top) return true;
  const wording = (/** @type {AnyElement} */ each) =>
    each.textContent.trim() || ["aria-label", "value", "class", "id"].map((name) => each.getAttribute(name)).join();
  const [own, others] = [wording(element), row.parentNode.querySelectorAll(CSS.escape(element.localName))];
  for (let at = 0; at < Math.min(others.length, 200); at++) {
    if (!row.contains(others[at]) && wording(others[at]) === own) return true;
  }
  return false;
}

/** For each list of words, the first that is in no other list. */
function ownWords(lists) {
  const counts = new Map();
  for (const words of lists.flatMap((list) => [...new Set(list)])) counts.set(words, (counts.get(words) ?? 0) + 1);
  return lists.map((list) => list.find((words) => counts.get(words) === 1) ?? "");
}

/** For a control that is listed without its neighbours: what its row says and the rows around it do not. */
function contextAmongRows(element) {
  const { row, isRepeated } = rowOf(element);
  if (!isRepeated) return "";
  return ownWords([row, ...rowsLike(row)].map((each) => wordsIn(each, isBesidesRow(element), WORDS_COMPARED)))[0];
}

/** For twins whose rows begin alike: words from the largest block around each that holds none of the others. */
function contextsWithin(/** @type {AnyElement[]} */ twins) {
  const held = new Map();
  for (const each of twins.flatMap((twin) => [...lineage(twin)])) held.set(each, (held.get(each) ?? 0) + 1);
  const isOwn = (each) => held.get(each) === 1 && boxOf(each).height <= TALLEST_CARD;
  return ownWords(
    twins.map((twin) => {
      const card = !twin.ownerSVGElement && !isInProse(twin) && [...lineage(parentOf(twin))].findLast(isOwn);
      return card ? wordsIn(card, isBesidesRow(twin), WORDS_COMPARED) : [];
    }),
  );
}

/** The first words of a paragraph say nothing about a link in the middle of it. */
const isInProse = (/** @type {AnyElement} */ each) => !each.closest(ROW) && each.closest("p")?.textContent.length > 80;

/** @param {AnyElement} each */
const isListBeside = (each, element) => each.matches("li > :is(ul, ol)") && !isWithin(element, each);

/** The entry of an outline that the control is listed under, or else the heading or caption before it. */
function sectionOf(element) {
  const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading], caption, legend, summary, dt";
  for (const ancestor of lineage(element)) {
    if (isPage(ancestor)) break;
    const entry = ancestor.matches("li > :is(ul, ol)") && firstWords(ancestor.parentNode, (each) => each === ancestor);
    if (entry) return entry;
    let before = ancestor.previousElementSibling;
    for (let steps = 0; before && steps < 30; steps++, before = before.previousElementSibling) {
      const words = before.matches(HEADING) && textOf(before, 40);
      if (words) return words;
    }
    const name = areaRoleOf(ancestor) && givenName(ancestor);
    if (name) return shorten(name, 40);
  }
  return "";
}

/** Dates, amounts, initials and a plain count from 1 differ from row to row, and still are no names for them. */
function areNames(/** @type {string[]} */ column) {
  const isVague = (words) => /^\D?$|^\P{L}*\d[-/:.,]\d\P{L}*([ap]m)?$/iu.test(words);
  return !column.some(isVague) && !column.every((words, at) => Number(words) === at + 1);
}

/** For each row, its words in the first column that differs in them all, or else in the first two that do together. */
function tellingWords(/** @type {AnyElement[]} */ rows, /** @type {AnyElement[]} */ controls) {
  const pieces = rows.map((row, at) => wordsIn(row, isBesidesRow(controls[at]), WORDS_COMPARED, [], LONGEST_VALUE));
  const columns = pieces[0].map((_, at) => withoutSharedStart(pieces.map((words) => words[at] ?? "")));
  const differs = (column) => column.every(Boolean) && new Set(column).size === column.length;
  const single = columns.filter(differs);
  if (single.length) return single.find(areNames) ?? single[0];
  const varied = columns.filter((column) => new Set(column).size > 1);
  const pairs = varied.flatMap((first, at) =>
    varied.slice(at + 1).map((second) => first.map((words, row) => `${words}, ${second[row]}`)),
  );
  return pairs.find(differs);
}

/** Shortened, so that long words which begin alike keep the part in which they differ. */
function withoutSharedStart(/** @type {string[]} */ column) {
  const short = column.map((words) => shorten(words, 40));
  if (new Set(short).size === new Set(column).size) return short;
  return column.map((words) =>
    words.length > 40 ? `${words.slice(0, 15)}…${notedSlice(words, words.length - 30, words.length)}` : words,
  );
}

/** A row that can be clicked has no name of its own, so it goes by what tells it from the rows around it. */
function nameByRow(/** @type {Control} */ control, /** @type {AnyElement} */ row) {
  const rows = [row.previousElementSibling, row, row.nextElementSibling].filter(
    (each) => each?.localName === row.localName,
  );
  const link = row.querySelector("a[href]");
  const words = (link && textOf(link, 40)) || tellingWords(rows, [])?.[rows.indexOf(row)];
  if (!words) return;
  Object.assign(control, { hint: "", context: words });
  setContext(control.ref, words);
}

/** The name of the field that a button is set into, such as its "Clear" or "+". */
function fieldBeside(/** @type {AnyElement} */ button) {
  if (declaredRole(button) !== "button") return "";
  const frame = [...lineage(button)].slice(1, 4).find((each) => each.querySelector(ENTRY_FIELD));
  const [field, another] = frame?.querySelectorAll(ENTRY_FIELD) ?? [];
  const isInset = field && !another && !textOf(frame, 1, (each) => each.matches("button, [role=button]"));
  return isInset ? shorten(givenName(field), 40) : "";
}

/** The nearest words that tell twins apart: their rows', else their columns', else their sections'. */
function contextsOf(/** @type {AnyElement[]} */ twins) {
  const variety = (contexts) => new Set(contexts).size;
  const fields = twins.map((each) => !each.closest(ROW) && fieldBeside(each));
  if (fields.every(Boolean) && variety(fields) === twins.length) return fields;
  const found = twins.map((each) => (isInProse(each) ? { row: null, words: "" } : rowOf(each)));
  const near = twins.map((each, at) => found[at].words || (each.ownerSVGElement ? "" : sectionOf(each)));
  if (variety(near) === twins.length && areNames(near)) return near;
  const rows = found.map(({ row }) => row);
  const byRow = rows.every(Boolean) && variety(rows) === twins.length && tellingWords(rows, twins);
  if (byRow || variety(near) === twins.length) return byRow || near;
  const joined = (wider) => twins.map((each, at) => [...new Set([near[at], wider(each)])].filter(Boolean).join(", "));
  const best = [joined(columnOf), joined(sectionOf)].reduce((a, b) => (variety(b) > variety(a) ? b : a), near);
  return variety(best) > 1 ? best : twins.map(() => "");
}

function columnOf(element) {
  const cell = closest(element, (each) => each.matches("td, [role=cell], [role=gridcell], [role=columnheader]"));
  const headers = cell?.closest(TABLE)?.querySelectorAll("thead th, tr:first-child > th, [role=columnheader]") ?? [];
  const across = cell && centreOf(boxOf(cell))[0];
  const header = [...headers].findLast((each) => boxOf(each).left <= across && across <= boxOf(each).right);
  return header ? textOf(header, 30) : "";
}

/** The first few pieces of text that can be seen in an element. */
function wordsIn(root, skip, most, found = [], longest = 40) {
  for (const child of childrenOf(root)) {
    if (found.length >= most) break;
    const text = child instanceof Text ? squeeze(child.data) : "";
    if (!SEPARATORS.test(text) && isLegible(root, styleOf(root))) found.push(shorten(text, longest));
    if (!(child instanceof Element) || skip(child) || isNativeField(child)) continue;
    if (/** @type {AnyElement} */ (child).isContentEditable) continue;
    const style = styleOf(child);
    if (!isUndrawn(child, style) && !isVeiled(child, style)) wordsIn(child, skip, most, found, longest);
  }
  return found;
}

const firstWords = (root, skip) => wordsIn(root, skip, 1)[0] ?? "";

/** The groups of two or more that share a label. */
function sharing(members, labelOf) {
  const groups = new Map();
  for (const member of members) {
    const label = labelOf(member);
    if (!groups.has(label)) groups.set(label, []);
    groups.get(label).push(member);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Says where each control is that shares its role and name with another, unless they are links to one place. */
function markTwins(controls) {
  const targetOf = ({ ref }) => targetsByRef.get(ref);
  const elementOf = (control) => targetOf(control).element.deref();
  const addressOf = (control) => targetOf(control).meaning.address?.replace(/^(#$|javascript:.*)/s, "") ?? "";
  const leadToOnePlace = (links) => addressOf(links[0]) && new Set(links.map(addressOf)).size === 1;
  const alikeAmong = (twins) => sharing(twins, ({ name, hint, context }) => stringify([name || hint, context]));
  function setContexts(group, contextsFor) {
    const contexts = contextsFor(group.map(elementOf));
    for (const twin of group) twin.context = contexts.shift();
  }
  const listed = [...controls].filter((control) => !control.is_region && control.role !== "text");
  for (const twins of sharing(listed, ({ role, name }) => `${role} ${name}`)) {
    if (leadToOnePlace(twins)) continue;
    setContexts(twins, contextsOf);
    for (const alike of alikeAmong(twins)) if (!leadToOnePlace(alike)) setContexts(alike, contextsWithin);
    for (const alike of alikeAmong(twins).filter((group) => !leadToOnePlace(group))) {
      for (const twin of alike) {
        twin.context = "";
        if (addressOf(twin)) twin.hint = shorten(addressOf(twin), 60);
        else twin.needs_place ||= !twin.name || Boolean(elementOf(twin).ownerSVGElement);
      }
    }
    for (const twin of twins) {
      if (twin.context === twin.name) twin.context = "";
      setContext(twin.ref, twin.context);
    }
    for (const twin of sharing(twins, ({ name, hint }) => name || hint).flat()) targetOf(twin).hasTwins = true;
  }
}

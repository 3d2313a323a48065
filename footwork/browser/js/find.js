// Searches the whole page, on screen or not.

const SNIPPET_MARGIN = 70;
const NEIGHBOURS = 4;

/** Without case or accents, and of the same length, so that a place in one is a place in the other. */
const fold = (text) =>
  text
    .toLowerCase()
    .replace(/[^\0-\x7f]/g, (letter) =>
      /[‘’]/.test(letter)
        ? "'"
        : /[À-ỿ]/.test(letter) && /^[a-z]/.test(letter.normalize("NFD"))
          ? letter.normalize("NFD")[0]
          : letter,
    );

/** Each block of text with the controls in it. A phrase can then be found across links and emphasis. */
function blocksOf(/** @type {Entries} */ entries) {
  const blocks = [];
  let block = null;
  for (const entry of entries) {
    if (entry.kind === "break") block = null;
    else if (entry.kind === "space" || entry.kind === "cell")
      block && (block.text += entry.kind === "cell" ? " | " : " ");
    else if (entry.kind !== "frame" && entry.kind !== "dialog") {
      if (!block) blocks.push((block = { text: "", parts: [], controls: [] }));
      if (entry.kind === "control") block.controls.push(entry);
      else {
        block.text += entry.text;
        block.parts.push(entry);
      }
    }
  }
  return blocks;
}

function wordsOfControl(/** @type {Entry} */ { element, role }) {
  const holder = holderOf(element);
  const options = holder instanceof HTMLSelectElement ? [...holder.options].map((each) => each.label) : [];
  const value = FIELD_ROLES.has(role) && !isSecret(holder) ? valueIn(holder, role) : "";
  // Naming a link properly is slow, and its bare text is enough to rule out most of 20,000.
  const isPlain = role === "link" && !element.firstElementChild && !element.ariaLabel && element.textContent.trim();
  return [isPlain ? element.textContent : nameOf(element, role), value ?? "", ...options].map((each) =>
    fold(squeeze(each)),
  );
}

function foundControl(/** @type {Entry} */ { element, role }) {
  const address =
    role === "link"
      ? { hint: shorten(element.getAttribute("href") ?? "", 80) }
      : { context: contextAmongRows(element) };
  return { ...controlFor(element, role), ...address };
}

function snippetOf(/** @type {string} */ text, wanted) {
  const at = fold(text).indexOf(wanted);
  const [start, end] = [Math.max(0, at - SNIPPET_MARGIN), at + wanted.length + SNIPPET_MARGIN];
  return (start ? "…" : "") + notedSlice(text, start, end) + (end < text.length ? "…" : "");
}

/** The controls of the element's row, with the parts of that row in a grid's pinned columns. Bare cells come last. */
function controlsInRowOf(/** @type {AnyElement} */ element, /** @type {Entries} */ entries) {
  const isItem = (each) => partlyDrawnLists.some(({ root }) => root === parentOf(each));
  const row = closest(element, (each) => each.matches(ROW) || isItem(each));
  if (!row) return [];
  const number = numberIn(row, "aria-rowindex");
  const parts = number ? [...(row.closest(TABLE)?.querySelectorAll(`[aria-rowindex="${number}"]`) ?? [row])] : [row];
  const isPart = (each) => parts.some((part) => part.contains(each));
  const controls = entries.filter((entry) => entry.kind === "control" && isPart(entry.element));
  return controls.sort((a, b) => Number(CELL_ROLES.has(a.role)) - Number(CELL_ROLES.has(b.role)));
}

function foundText(block, /** @type {string} */ text, wanted) {
  const name = snippetOf(text, wanted);
  const { element } = block.parts.find((part) => fold(squeeze(part.text)).includes(wanted)) ?? block.parts[0];
  return { kind: "control", role: "text", name, ref: refFor(element, "text") };
}

/** Only a search that is `thorough` looks for what it cannot reach. */
function find({ text, limit, thorough = false }) {
  const wanted = fold(squeeze(text));
  const entries = walk(true);
  const matches = [];
  const matched = new Set();
  const unreached = thorough ? beyondReach(entries) : {};
  const isInPartlyDrawn = (element) => thorough && partlyDrawnLists.some(({ root }) => isWithin(element, root));
  const others = (controls) =>
    controls
      .filter(({ element }) => !matched.has(element))
      .slice(0, NEIGHBOURS)
      .map(foundControl);
  let isExact = false;
  for (const block of blocksOf(entries)) {
    for (const control of block.controls) {
      const words = wordsOfControl(control);
      if (!words.some((each) => each.includes(wanted))) continue;
      matched.add(control.element);
      isExact ||= words[0] === wanted && !CELL_ROLES.has(control.role) && !isInPartlyDrawn(control.element);
      const beside = () => (isInPartlyDrawn(control.element) ? others(controlsInRowOf(control.element, entries)) : []);
      matches.push({ rank: words[0] === wanted ? 0 : 1, items: () => [foundControl(control), ...beside()] });
    }
    const words = squeeze(block.text);
    const isNamed = (part) =>
      (matched.has(part.owner?.element) && !GUESSED_ROLES.has(part.owner.role)) || matched.has(part.label);
    const rest = fold(
      squeeze(
        block.parts
          .filter((part) => !isNamed(part))
          .map((part) => part.text)
          .join(""),
      ),
    );
    if (!fold(words).includes(wanted) || (block.parts.some(isNamed) && !rest.includes(wanted))) continue;
    const { element } = block.parts[0];
    const beside = () =>
      isInPartlyDrawn(element)
        ? controlsInRowOf(element, entries)
        : block.controls.filter((control) => closest(control.element, (each) => each.matches(ROW)));
    const rank = block.parts[0].heading ? 0.5 : 1;
    matches.push({ rank, items: () => [foundText(block, words, wanted), ...others(beside())] });
  }
  listedFrames = [];
  const best = matches.sort((a, b) => a.rank - b.rank).slice(0, limit);
  const frames = entries.filter((entry) => entry.kind === "frame").map(frameItem);
  const items = best.flatMap((match) => match.items());
  markTwins(items);
  return { total: matches.length, is_exact: isExact, ...unreached, items: [...items, ...frames] };
}

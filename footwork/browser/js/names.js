// Finds a control by what a view calls it, and finds the one that a redraw has put in another's place.

// A model that has not seen a control yet can only guess how it is made.
const KINDRED_ROLES = [
  "button link clickable menuitem tab option treeitem columnheader gridcell hoverable draggable dropzone",
  "textbox searchbox spinbutton combobox listbox slider",
  "checkbox switch radio menuitemcheckbox menuitemradio",
].map((roles) => roles.split(" "));
const MOST_CANDIDATES = 200;

const comparable = (words) =>
  plainName(
    squeeze(words)
      .replace(/["‘’“”]/g, "'")
      .replaceAll("...", "…"),
  ).toLowerCase();

/** Words are matched whole, so that "Tom Berg" is not taken for "Tom Berg Jr.". */
function isIn(element, context, /** @type {AnyElement[]} */ twins) {
  const known = targetsByRef.get(refsByElement.get(element));
  const pieces = surroundingsOf(element, twins).flatMap((piece) => [piece, shorten(piece, 40)]);
  const isCurrent = known?.context && meansTheSame(element, known, meaningOf(element, known.role));
  const words = new Set([...pieces, isCurrent ? known.context : ""].map(comparable));
  return words.has(comparable(context)) || context.split(", ").every((part) => words.has(comparable(part)));
}

/** What lies under a dialog or a menu is no rival to what is on top. */
function uppermost(/** @type {Entry[]} */ entries) {
  const layers = [...new Set(entries.map(({ element }) => layerAround(element)))].filter(Boolean);
  function isUnderALayer(/** @type {Entry} */ { element }) {
    const above = layers.filter((layer) => !isWithin(element, layer));
    const { point, cover } = above.length ? reach(element) : { point: true, cover: null };
    if (point) return false;
    // A backdrop shuts off what is beyond the screen too.
    return above.some((layer) => isWithin(cover, layer)) || backdropOver(element, cover ?? elementAt(1, 1));
  }
  const onTop = entries.filter((entry) => !isUnderALayer(entry));
  return onTop.length ? onTop : entries;
}

/** As in a view, the layers of one control count once. */
function withoutLayers(/** @type {Entry[]} */ fitting, /** @type {Entries} */ entries) {
  const repeats = repeatsAmong(entries);
  const listed = fitting.filter((entry) => !repeats.has(entry));
  const distinct = listed.length ? listed : fitting;
  // A press on the inner one reaches the outer one too.
  const outer = new Set(distinct.flatMap(({ element }) => [...lineage(parentOf(element))]));
  return distinct.filter(({ element }) => !outer.has(element));
}

/** The controls that fit, or else those of the same sort, for Python to offer. */
function named({ role, name, hint, context }) {
  const entries = walk(true);
  const kindred = KINDRED_ROLES.find((roles) => roles.includes(role));
  const everyControl = entries.filter((entry) => entry.kind === "control");
  // A role that views do not use rules nothing out.
  const controls = everyControl.filter((entry) => kindred?.includes(entry.role) ?? true);
  const [wanted, isHinted] = [comparable(name), (entry) => describe(entry.element, entry.role).hint === hint];
  const isNamed = (entry) =>
    name === null
      ? entry.role === role
      : comparable(nameOf(entry.element, entry.role)) === wanted && (!hint || isHinted(entry));
  let alike = controls.filter(isNamed);
  // A view says this of the field whatever the page calls it.
  if (!alike.length && wanted === "password") alike = controls.filter(({ element }) => element.type === "password");
  const twins = alike.map(({ element }) => element);
  let fitting = context ? alike.filter(({ element }) => isIn(element, context, twins)) : alike;
  if (fitting.length > 1) fitting = uppermost(fitting);
  if (fitting.length > 1) fitting = withoutLayers(fitting, entries);
  if (fitting.some((entry) => entry.role === role)) fitting = fitting.filter((entry) => entry.role === role);
  const distinct = withoutRepeats(fitting.slice(0, MOST_CANDIDATES).map(({ element }) => element));
  fitting = fitting.filter(({ element }) => distinct.includes(element));
  const listed = [fitting, alike].find((each) => each.length) ?? [
    ...new Set([...everyControl.filter(isNamed), ...controls]),
  ];
  const items = listed.slice(0, MOST_CANDIDATES).map((entry) => controlFor(entry.element, entry.role));
  markTwins(items);
  if (fitting.length === 1 && context) setContext(items[0].ref, context);
  return { count: fitting.length, items };
}

/** A row's words up to the first that is no mere number, since a running number goes with the place. */
function leadingWords(row, element) {
  const words = wordsIn(row, isBesidesRow(element), 4);
  return stringify(words.slice(0, words.findIndex((each) => /\p{L}/u.test(each)) + 1 || undefined));
}

/** What must be the same for another element to be this control after a redraw. */
function likenessOf(/** @type {AnyElement} */ element, role, /** @type {string} */ label) {
  const { row, isRepeated } = rowOf(element);
  const dialog = closest(element, (each) => each.matches(DIALOG));
  return {
    label,
    dialog: dialog && dialogName(dialog),
    hint: label ? "" : hintOf(element, role),
    page: location.pathname + location.hash,
    isRepeated,
    row: row && { leading: leadingWords(row, element), text: row.textContent, among: row.parentNode.childElementCount },
  };
}

/** The one control with the same role, name and row, if the first was the only one too. */
function successorOf(/** @type {Target} */ target) {
  const { role, meaning, likeness: before, context, hasTwins } = target;
  if (role === "text" || (hasTwins && !context)) return null;
  const alike = controlsOnPage()
    .filter((entry) => entry.role === role && nameOf(entry.element, role) === before.label)
    .map(({ element }) => element);
  const same = alike.filter((element) => {
    const [{ address, name }, { page, dialog, hint, isRepeated, row }] = [
      meaningOf(element, role),
      likenessOf(element, role, before.label),
    ];
    if (page !== before.page || dialog !== before.dialog || hint !== before.hint) return false;
    if (address !== meaning.address || name !== meaning.name) return false;
    if (!isRepeated && !before.isRepeated) return !context || isIn(element, context, alike);
    if (!row || !before.row) return false;
    if (row.text === before.row.text)
      return row.among === before.row.among || !hasTwins || isIn(element, context, alike);
    // A cell may have changed. If a row has gone too, this may be another record that only begins alike.
    const isSameRecord = row.leading === before.row.leading && row.among === before.row.among;
    return isSameRecord && (!context || isIn(element, context, alike));
  });
  return same.length === 1 ? same[0] : null;
}

// Choosing from lists, native or scripted.

/** The options that fit best: by exact words, then by value, then in any case, then by a part of the words. */
function bestMatches(options, wanted, labelOf, exactly) {
  const [exact, lower] = [squeeze(wanted), squeeze(wanted).toLowerCase()];
  const tests = [
    (each) => labelOf(each) === exact,
    (each) => labelOf(each).toLowerCase() === lower,
    (each) => each.value === wanted,
    (each) =>
      lower &&
      ` ${labelOf(each)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, " ")} `.includes(` ${lower} `),
    (each) => lower.endsWith("…") && labelOf(each).toLowerCase().startsWith(lower.slice(0, -1)),
  ];
  const tried = exactly ? tests.slice(0, 2) : tests;
  const matches = tried.map((test) => options.filter(test)).find((found) => found.length) ?? [];
  if (new Set(matches.map(labelOf)).size > 1) throw new Refusal("many_options", listOptions(matches, labelOf));
  return matches;
}

const listOptions = (options, labelOf) => shorten(options.map((each) => `'${labelOf(each)}'`).join(", "), 600);

function chooseOptions({ ref, wanted, exactly }) {
  const select = resolve(ref);
  if (wanted.length > 1 && !select.multiple) throw new Refusal("one_option");
  const labelOf = (option) => squeeze(option.label);
  const options = [...select.options].filter((each) => !each.hidden);
  const chosen = wanted.map((each) => bestMatches(options, each, labelOf, exactly)[0]);
  if (chosen.includes(undefined)) throw new Refusal("no_option", listOptions(options, labelOf));
  if (chosen.some((option) => option.matches(":disabled"))) throw new Refusal("disabled_option");
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0].index;
  announceChange(select);
  return chosen.map(labelOf);
}

let controlsBeforeOpening = new WeakSet();
const controlsOnPage = () => walk(true).filter((entry) => entry.kind === "control");

function noteControls() {
  controlsBeforeOpening = new WeakSet(controlsOnPage().map((entry) => entry.element));
}

/** Looks for an option of a scripted list among what belongs to the list or appeared when it was opened. */
function findOption({ ref, wanted, exactly }) {
  const list = targetsByRef.get(ref)?.element.deref();
  const holder = list && holderOf(list);
  const ids = `${holder?.getAttribute("aria-controls")} ${holder?.getAttribute("aria-owns")}`.split(" ");
  const isOwned = (element) => closest(parentOf(element), (each) => each.id && ids.includes(each.id));
  const isOffered = (element) => isOwned(element) || isWithin(element, list) || !controlsBeforeOpening.has(element);
  // A button is an option only in a list that says it is this control's.
  const options = controlsOnPage().filter(({ role, element }) =>
    /^(option|menuitem|treeitem|clickable)/.test(role)
      ? element !== list && isOffered(element)
      : role === "button" && isOwned(element),
  );
  const labelOf = ({ element, role }) => nameOf(element, role);
  // A wrapper can have the same words as the option in it, and comes first.
  const match = bestMatches(options, wanted, labelOf, exactly).at(-1);
  const scroller = options.length ? scrollerAround(options.at(-1).element, "below") : null;
  return {
    ref: match && refFor(match.element, match.role),
    offered: listOptions(options, labelOf),
    scroller: scroller && !isPage(scroller) ? refFor(scroller, "scrollable") : null,
  };
}

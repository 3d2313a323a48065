// What counts as a control, and its role and name.

const LONGEST_NAME = 100;
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};
const FIELD_ROLES = new Set(["textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider"]);
const ARIA_ROLES = new Set([
  ...FIELD_ROLES,
  ..."button link checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio".split(" "),
]);
// These are known only from a listener or a style, so they may be whole regions of the page.
const GUESSED_ROLES = new Set(["clickable", "draggable", "hoverable", "dropzone", "scrollable", "canvas"]);
const CELL_ROLES = new Set(["gridcell", "columnheader"]);
const ROW = "tr, li, article, [role=row], [role=listitem]";
const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const AREAS = {
  nav: "navigation",
  navigation: "navigation",
  aside: "side pane",
  complementary: "side pane",
  main: "main content",
  contentinfo: "footer",
};
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

const isNativeField = (/** @type {AnyElement} */ element) => element.matches("input, select, textarea");

const hasBorder = (element) => parseFloat(styleOf(element).borderBottomWidth) > 0;

/** A scripted list draws its own box around a bare input, which may be a sliver, or invisible once it has a choice. */
function framedInputOf(/** @type {AnyElement} */ box) {
  const listens = (each) => listensFor(each, PRESS_EVENTS);
  if (!(hasBorder(box) || listens(box)) || box.offsetHeight > 160 || box.hasAttribute("role")) return null;
  const inputs = [...box.querySelectorAll("input:not([type=hidden], [aria-hidden=true]), select, textarea")];
  const [input, another] = inputs.filter((each) => styleOf(each).display !== "none");
  if (another || !input?.matches("input[role=combobox]")) return null;
  const near = [...lineage(input)].slice(0, 4);
  // A box whose line is drawn by other means is known by its listener.
  return (near.find(hasBorder) ?? near.slice(1).find(listens)) === box ? input : null;
}

/** The field that a label names, by either means. */
function fieldOf(/** @type {AnyElement} */ label) {
  if (label.control || !label.id) return label.control;
  return label.getRootNode().querySelector(`input[aria-labelledby~="${CSS.escape(label.id)}"]`);
}

/** The input that a label or a box stands for when the input itself cannot be seen. */
function hiddenInputOf(/** @type {AnyElement} */ element) {
  if (element.localName === "div") return framedInputOf(element);
  const input = element instanceof HTMLLabelElement && /** @type {AnyElement} */ (element.control);
  return input && /^(checkbox|radio|file)$/.test(input.type) && !isShown(input) ? input : null;
}

/** A switch often has two labels: its words, and its drawing. The first with words stands for it. */
function isSpareLabel(/** @type {AnyElement} */ label) {
  const labels = [...label.control.labels].filter(isShown);
  return labels.length > 1 && label !== (labels.find((each) => textOf(each, 1)) ?? labels[0]);
}

/** The element that holds the control's value. */
const holderOf = (/** @type {AnyElement} */ element) => hiddenInputOf(element) ?? element;

function declaredRole(/** @type {AnyElement} */ element) {
  const role = element.getAttribute("role")?.split(" ")[0];
  if (ARIA_ROLES.has(role)) return role;
  switch (element.localName) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : null;
    case "button":
    case "summary":
      return "button";
    case "input":
      return INPUT_ROLES[element.type] ?? (element.list ? "combobox" : "textbox");
    case "textarea":
      return "textbox";
    case "select":
      return element.multiple || element.size > 1 ? "listbox" : "combobox";
    case "video":
    case "audio":
      return element.controls ? element.localName : null;
    case "label":
      return hiddenInputOf(element) && !isSpareLabel(element) ? declaredRole(element.control) : null;
    case "div":
      if (framedInputOf(element)) return "combobox";
  }
  return isEditingHost(element) ? "textbox" : null;
}

const isPage = (element) => element === document.body || element === document.documentElement;

function areaRoleOf(/** @type {AnyElement} */ element) {
  const role = element.getAttribute("role") ?? element.localName;
  const isSection = (/** @type {AnyElement} */ each) => each.matches(`article, section, main, aside, ${DIALOG}`);
  if (role === "footer") return closest(element, isSection) ? null : role;
  return Object.hasOwn(AREAS, role) ? AREAS[role] : null;
}

/** A wrapper that listens on behalf of the controls in it, so that a click on the wrapper itself means nothing. */
function onlyDelegates(/** @type {AnyElement} */ element, /** @type {Style} */ style, box) {
  if (style.cursor === "pointer" || style.position === "fixed" || element.hasAttribute("onclick")) return false;
  // A framework's root listens for every event there is.
  if (mouseListeners.get(element)?.size >= MOUSE_EVENTS.size - 4) return true;
  if (areaOf(box) < innerWidth * innerHeight * 0.5 && !element.querySelector("main, [role=main]")) return false;
  if (element.matches("ul, ol, table, tbody, svg") || !element.querySelector("a[href], button, input, select"))
    return false;
  // Bare ground in the middle may be a board or a map.
  return elementAt(...centreOf(overlap(box, viewport()) ?? box)) !== element;
}

/** `inherited` says what the element's ancestors do: whether one is a control, and which clicks they delegate. */
function roleOf(/** @type {AnyElement} */ element, style, /** @type {Inherited} */ inherited) {
  if (inherited.owner?.role === "combobox" && holderOf(inherited.owner.element) === element) return null;
  const declared = declaredRole(element);
  if (declared || isPage(element)) return declared;
  const guessed = guessedRole(element, style, inherited);
  if (CELL_ROLES.has(element.role)) {
    const isLive = guessed || inherited.delegates || element.hasAttribute("tabindex");
    const isFilled = element.role === "gridcell" && isFilledByControls(element);
    return isLive && !isFilled ? element.role : null;
  }
  if (!guessed || !repeatsAnother(element, guessed, inherited.owner)) {
    const isBareSwitch = guessed === "clickable" && drawnSwitchState(element) !== null && !nameOf(element, guessed);
    return isBareSwitch ? "switch" : guessed;
  }
  return scrollRoom(element, style) && "scrollable";
}

function isFilledByControls(/** @type {AnyElement} */ cell) {
  const CONTROL = "a[href], button, input";
  return Boolean(cell.querySelector(CONTROL)) && !textOf(cell, 1, (each) => each.matches(`${CONTROL}, label`));
}

/** The cross on a chip, or the one that clears the list. Its arrow does what its box does. */
function takesChoiceOut(/** @type {AnyElement} */ element) {
  const words = `${element.getAttribute("class")} ${element.ariaLabel} ${element.getAttribute("title")}`;
  const isCross = /^[x×✕✖⨯⊗]$/.test(element.textContent.trim()) || /remove|clear|delete|close/i.test(words);
  return isCross && element.offsetWidth <= TALLEST_SWITCH;
}

/** Widgets listen at every layer. The layers that add nothing to the control in or around them need no line. */
function repeatsAnother(/** @type {AnyElement} */ element, role, /** @type {Entry} */ owner) {
  if (element.localName === "label")
    return element.control ? Boolean(hiddenInputOf(element)) : Boolean(fieldOf(element));
  if (role === "clickable" && drawsLabelledTick(element)) return true;
  if (element.role === "row") return role === "hoverable";
  if (CELL_ROLES.has(owner?.role)) return element.textContent.trim() === owner.element.textContent.trim();
  if (element.localName === "td" && /^(clickable|hoverable)$/.test(role) && holdsOnlyALink(element)) return true;
  if (owner?.role === "combobox" && hiddenInputOf(owner.element)) return !takesChoiceOut(element);
  if (role !== "draggable" && element.querySelector("[role=row] :is([role=gridcell], [role=columnheader])[tabindex]"))
    return true;
  const drawn = shadowOf(element) ? elementsIn(shadowOf(element)).filter((each) => !UNDRAWN.has(each.localName)) : [];
  return drawn.length === 1 && drawn[0].matches("a[href], button");
}

/** A click on the link reaches the cell too. */
function holdsOnlyALink(/** @type {AnyElement} */ cell) {
  const link = cell.childElementCount === 1 ? cell.firstElementChild : null;
  const words = cell.textContent.trim();
  return link?.matches("a[href], button") && words && link.textContent.trim() === words && isShown(link);
}

/** @param {AnyElement} element @param {Style} style @param {Inherited} inherited */
function guessedRole(element, style, inherited) {
  if (element.localName === "canvas") return "canvas";
  if (element.getAttribute("draggable") === "true") return "draggable";
  if (listensFor(element, PRESS_EVENTS)) return /-resize$/.test(style.cursor) ? "draggable" : "clickable";
  if (listensFor(element, DRAG_EVENTS)) return "dropzone";
  if (scrollRoom(element, style)) return "scrollable";
  if (listensFor(element, HOVER_EVENTS)) return style.cursor === "pointer" ? "clickable" : "hoverable";
  if (inherited.inControl || element.control) return null;
  if (style.cursor !== inherited.cursor) {
    if (style.cursor === "pointer") return "clickable";
    if (/grab|move|resize/.test(style.cursor)) return "draggable";
  }
  if (inherited.selectors.some((selector) => matchesSafely(element, selector))) return "clickable";
  if (inherited.delegates && isListItem(element)) return "clickable";
  return element.getAttribute("tabindex") === "0" && !element.firstElementChild ? "clickable" : null;
}

function matchesSafely(/** @type {AnyElement} */ element, selector) {
  try {
    return element.matches(selector);
  } catch {
    return false; // jQuery has selectors of its own.
  }
}

/** jQuery keeps one listener on an ancestor, and a list of the selectors that it is meant for. */
function delegatedSelectors(node) {
  try {
    const events = window.jQuery?._data?.(node, "events") ?? {};
    return PRESS_EVENTS.flatMap((type) => [...(events[type] ?? [])].map((each) => each.selector)).filter(Boolean);
  } catch {
    return [];
  }
}

/** One of several like things, such as the days of a calendar whose table has the only listener. */
function isListItem(/** @type {AnyElement} */ element) {
  const isAlike = (/** @type {AnyElement} */ other) => other?.localName === element.localName;
  if (!isAlike(element.previousElementSibling) && !isAlike(element.nextElementSibling)) return false;
  if (element.matches("p, br, tr, h1, h2, h3, h4") || element.querySelector("a, button, input, select, textarea"))
    return false;
  // The listener of a row is for the row, and not for each piece of text in its cells.
  if (element.matches("td > span, td > span > span") && listensFor(element.closest("tr"), PRESS_EVENTS)) return false;
  if (element.matches("td") && element.parentNode.querySelector("a[href], input")) return false;
  if (!element.firstElementChild) return Boolean(element.textContent.trim()) || element.attributes.length > 0;
  return element.matches("li, td") && !element.querySelector("li, td");
}

function textOfIds(/** @type {AnyElement} */ element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  // Some lists are labelled by the choice that they show, which is their value.
  const isValue = (each) =>
    element.role === "combobox" && each !== element && (element.contains(each) || each.role === "option");
  const named = ids.map((id) => element.getRootNode().getElementById?.(id)).filter((each) => each && !isValue(each));
  return named.map((each) => textOf(each, 200) || (attribute === "aria-labelledby" ? each.textContent : "")).join(" ");
}

function givenName(/** @type {AnyElement} */ element) {
  const labels = () =>
    [...(element.labels ?? [])].map((label) => textOf(label, LONGEST_NAME) || squeeze(label.innerText));
  return (
    squeeze(textOfIds(element, "aria-labelledby")) ||
    squeeze(element.getAttribute("aria-label")) ||
    squeeze(labels().join(" ")) ||
    codeEditorName(element)
  );
}

/** Tabs or links in a row, as above an editor, say nothing of the field. */
const isStrip = (/** @type {AnyElement} */ element) =>
  element.querySelectorAll("a[href], [role=tab]").length > 1 &&
  !textOf(element, 1, (each) => each.matches("a[href], [role=tab], button, [role=button]"));

/** The words just before a field that has no label. */
function captionOf(field, levels = 3, /** @type {ElementTest} */ skip = isStrip) {
  for (
    let [node, level] = [field, 0];
    node && level < levels && !isPage(node);
    [node, level] = [parentOf(node), level + 1]
  ) {
    for (let before = node.previousSibling; before; before = before.previousSibling) {
      if (before instanceof Element && skip(before)) continue;
      if (
        before instanceof Element &&
        (before.matches("input, select, textarea, button") || before.querySelector("input, select, textarea"))
      )
        return "";
      const text = before instanceof Element ? textOf(before, 61) : before instanceof Text ? squeeze(before.data) : "";
      if (text) return text.length <= 60 ? text : "";
    }
  }
  return "";
}

/** On the field's line, or just above it, with room for an editor's toolbar. */
function isBeside(/** @type {AnyElement} */ label, /** @type {AnyElement} */ field) {
  if (label.closest("thead") || label.contains(field)) return false;
  const meant = label.getRootNode().getElementById(label.getAttribute("for") ?? "");
  if (meant && isShown(meant) && !meant.contains(field)) return false;
  const [words, box] = [boxOf(label), boxOf(field)];
  return words.top < box.bottom && box.top - words.bottom < (isNativeField(field) && box.height < 60 ? 40 : 120);
}

/** The label that a person takes for the field's: one beside it that names nothing, or an input that is not seen. */
function looseLabelOf(/** @type {AnyElement} */ field) {
  const pointing = field.id && field.getRootNode().querySelector(`label[for="${CSS.escape(field.id)}"]`);
  if (pointing) return textOf(pointing, LONGEST_NAME);
  const isOther = (each) => !isWithin(each, field) && !isWithin(field, each) && isShown(each);
  for (const block of [...lineage(parentOf(field))].slice(0, 9)) {
    if (isPage(block) || block.getElementsByTagName("*")[400]) break;
    if ([...block.querySelectorAll(`${ENTRY_FIELD}, [role=combobox]`)].some(isOther)) break;
    const labels = [...block.querySelectorAll("label, tr > th:first-child")].filter(isShown);
    const loose = labels.filter((label) => !label.control || (!isShown(label.control) && !hiddenInputOf(label)));
    const before = loose.findLast((label) => label.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (before) return isBeside(before, field) ? textOf(before, LONGEST_NAME) : "";
    if (block.matches(`${DIALOG}, form`)) break;
  }
  return "";
}

/** The words to the left of a field or above it, when the markup keeps them far apart, as in a table. */
function captionByPlace(/** @type {AnyElement} */ field) {
  const cell = field.closest("td");
  const beside = cell?.previousElementSibling;
  if (cell?.querySelectorAll(ENTRY_FIELD).length <= 1) {
    const words = columnOf(field) || (beside && textOf(beside, 61));
    if (words && words.length <= 60) return words;
  }
  const isOwnBlock = (each) =>
    !isPage(each) && !each.matches(`${DIALOG}, form, main`) && each.querySelectorAll(ENTRY_FIELD).length <= 1;
  const blocks = [...lineage(field)].slice(3, 14);
  const end = blocks.findIndex((each) => !isOwnBlock(each));
  return (
    blocks
      .slice(0, end < 0 ? undefined : end)
      .map((each) => (each.role === "tabpanel" && givenName(each)) || captionOf(each, 1))
      .find(Boolean) ?? ""
  );
}

const placeholderOf = (/** @type {AnyElement} */ element) =>
  ["placeholder", "aria-placeholder", "data-placeholder", "title"]
    .map((each) => holderOf(element).getAttribute(each))
    .find(Boolean);

/** How a control was known to earlier versions, whose saved routines still ask for it so. */
function formerNames(/** @type {Entry} */ { element, role }) {
  const holder = holderOf(element);
  const own = placeholderOf(element) || captionOf(element, 3, () => false) || holder.getAttribute("name") || "";
  const shown = textOf(element, LONGEST_NAME);
  if (role === "switch")
    return shown || givenName(holder)
      ? []
      : [
          [role, ""],
          ["clickable", ""],
        ];
  if (!FIELD_ROLES.has(role))
    return /^(checkbox|radio)$/.test(role) && !shown && !givenName(holder) ? [[role, ""]] : [];
  const names = givenName(holder)
    ? []
    : [
        [role, own],
        [role, shown],
      ];
  return holder === element ? names : [...names, ["clickable", shown], ["clickable", ""]];
}

function iconName(/** @type {AnyElement} */ element) {
  const inner = element.querySelector("img[alt]:not([alt='']), [aria-label], [title], svg title");
  const innerName =
    inner &&
    (inner.getAttribute("alt") || inner.getAttribute("aria-label") || inner.getAttribute("title") || inner.textContent);
  return (
    element.getAttribute("alt") ||
    element.getAttribute("title") ||
    innerName ||
    element.querySelector(":scope > title")?.textContent ||
    drawnWords(element)
  );
}

/** Words that a style sheet draws. An icon font's are private characters, and do not count. */
function drawnWords(element) {
  const contents = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo).content);
  return contents.map((content) => /^"([^"]*[\p{L}\p{N}][^"]*)"$/u.exec(content)?.[1]).find(Boolean);
}

/** A wordless switch in a row of records is told by its row, and one in a list of settings by the words beside it. */
function captionOfSwitch(/** @type {AnyElement} */ element) {
  if (element.closest("tr, [role=row]")) return "";
  const block = [...lineage(parentOf(element))].slice(0, 3).find((each) => !isPage(each) && textOf(each, 1));
  const isAlone = block && block.offsetHeight <= TALLEST_FIELD_FRAME && block.querySelectorAll(TOGGLE).length <= 1;
  return (isAlone && firstWords(block, (each) => each === element)) || captionOf(element);
}

function nameOf(/** @type {AnyElement} */ element, role) {
  let name = givenName(holderOf(element));
  if (name) return shorten(name, LONGEST_NAME);
  if (element.matches("input:is([type=button], [type=submit], [type=reset], [type=image])")) {
    name = element.alt || element.value || element.title || (element.type === "button" ? "" : element.type);
  } else if (element.matches("input:is([type=checkbox], [type=radio])")) {
    const after = element.nextSibling;
    name = element.title || (after instanceof Text && squeeze(after.data)) || captionOf(element);
  } else if (isNativeField(element) || FIELD_ROLES.has(role)) {
    name = looseLabelOf(element) || placeholderOf(element);
    if (role !== "listbox") name ||= captionOf(element) || captionByPlace(element);
    name ||= holderOf(element).getAttribute("name");
  } else if (GUESSED_ROLES.has(role)) {
    const isRegion = role === "scrollable" || element.querySelectorAll("a[href], button, input, select").length > 1;
    name = isRegion ? element.getAttribute("title") : textOf(element, LONGEST_NAME) || iconName(element);
  } else {
    // Last comes text that is there for screen readers alone.
    name = textOf(element, LONGEST_NAME) || iconName(element) || shorten(squeeze(element.innerText), 40);
    if (/^(switch|checkbox|radio)$/.test(role)) name ||= captionOfSwitch(element);
  }
  return shorten(squeeze(name), LONGEST_NAME);
}

function dialogName(/** @type {AnyElement} */ dialog) {
  const heading = dialog.querySelector("h1, h2, h3, h4, [role=heading]");
  return shorten(givenName(dialog) || textOf(heading ?? dialog, 60), 60);
}

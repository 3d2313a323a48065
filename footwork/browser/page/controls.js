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
  "button",
  "link",
  "checkbox",
  "radio",
  "switch",
  "tab",
  "option",
  "treeitem",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
]);
// These are known only from a listener or a style, so they may be whole regions of the page.
const GUESSED_ROLES = new Set(["clickable", "draggable", "hoverable", "dropzone", "scrollable", "canvas"]);
const ROW = "tr, li, article, [role=row], [role=listitem]";
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

const isNativeField = (element) => element.matches("input, select, textarea");
const isEditingHost = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;

/** The input that a label stands for when the input itself cannot be seen. */
function hiddenInputOf(element) {
  const input = element instanceof HTMLLabelElement && element.control;
  return input && /^(checkbox|radio|file)$/.test(input.type) && !isShown(input) ? input : null;
}

/** The element that holds the control's value. */
const holderOf = (element) => hiddenInputOf(element) ?? element;

function declaredRole(element) {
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
      return hiddenInputOf(element) && declaredRole(element.control);
  }
  return isEditingHost(element) ? "textbox" : null;
}

const isPage = (element) => element === document.body || element === document.documentElement;

/** `inherited` says what the element's ancestors do: whether one is a control, and which clicks they delegate. */
function roleOf(element, style, inherited) {
  const declared = declaredRole(element);
  if (declared || isPage(element)) return declared;
  if (element.localName === "canvas") return "canvas";
  if (element.getAttribute("draggable") === "true") return "draggable";
  if (listensFor(element, PRESS_EVENTS)) return "clickable";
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

function matchesSafely(element, selector) {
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
function isListItem(element) {
  const isAlike = (other) => other?.localName === element.localName;
  if (!isAlike(element.previousElementSibling) && !isAlike(element.nextElementSibling)) return false;
  if (element.matches("p, br, tr, h1, h2, h3, h4") || element.querySelector("a, button, input, select, textarea"))
    return false;
  if (!element.firstElementChild) return Boolean(element.textContent.trim()) || element.attributes.length > 0;
  return element.matches("li, td") && !element.querySelector("li, td");
}

function textOfIds(element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  const named = ids.map((id) => element.getRootNode().getElementById?.(id)).filter(Boolean);
  return named.map((each) => textOf(each, 200) || (attribute === "aria-labelledby" ? each.textContent : "")).join(" ");
}

function givenName(element) {
  const labels = () =>
    [...(element.labels ?? [])].map((label) => textOf(label, LONGEST_NAME) || squeeze(label.innerText));
  return (
    squeeze(textOfIds(element, "aria-labelledby")) ||
    squeeze(element.getAttribute("aria-label")) ||
    squeeze(labels().join(" "))
  );
}

/** The words just before a field that has no label. */
function captionOf(field) {
  for (
    let [node, level] = [field, 0];
    node && level < 3 && !isPage(node);
    [node, level] = [parentOf(node), level + 1]
  ) {
    for (let before = node.previousSibling; before; before = before.previousSibling) {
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

function iconName(element) {
  const inner = element.querySelector("img[alt]:not([alt='']), [aria-label], [title], svg title");
  const innerName =
    inner &&
    (inner.getAttribute("alt") || inner.getAttribute("aria-label") || inner.getAttribute("title") || inner.textContent);
  return (
    element.getAttribute("alt") ||
    element.getAttribute("title") ||
    innerName ||
    element.querySelector(":scope > title")?.textContent
  );
}

function nameOf(element, role) {
  let name = givenName(holderOf(element));
  if (name) return shorten(name, LONGEST_NAME);
  if (element.matches("input:is([type=button], [type=submit], [type=reset], [type=image])")) {
    name = element.alt || element.value || element.title || (element.type === "button" ? "" : element.type);
  } else if (element.matches("input:is([type=checkbox], [type=radio])")) {
    const after = element.nextSibling;
    name = element.title || (after instanceof Text && squeeze(after.data)) || captionOf(element);
  } else if (isNativeField(element) || FIELD_ROLES.has(role)) {
    const hint = ["placeholder", "aria-placeholder", "data-placeholder", "title"]
      .map((each) => element.getAttribute(each))
      .find(Boolean);
    name = hint || (role !== "listbox" && captionOf(element)) || element.getAttribute("name");
  } else if (GUESSED_ROLES.has(role)) {
    const isRegion = role === "scrollable" || element.querySelectorAll("a[href], button, input, select").length > 1;
    name = isRegion ? element.getAttribute("title") : textOf(element, LONGEST_NAME) || iconName(element);
  } else {
    // Last comes text that is there for screen readers alone.
    name = textOf(element, LONGEST_NAME) || iconName(element) || shorten(squeeze(element.innerText), 40);
  }
  return shorten(squeeze(name), LONGEST_NAME);
}

/** The first words of the row or card that a control is in. They tell one "Delete" from the next. */
function contextOf(element) {
  if (element.ownerSVGElement) return "";
  const isOther = (each) => each === element || each.matches("button, [role=button]");
  const row = closest(parentOf(element), (each) => each.matches(ROW));
  if (row) return firstWords(row, isOther);
  let level = 0;
  for (const ancestor of lineage(parentOf(element))) {
    if (isPage(ancestor) || ++level > 3) break;
    const isAlike = (other) => other?.localName === ancestor.localName && other.className === ancestor.className;
    const words =
      [ancestor.previousElementSibling, ancestor.nextElementSibling].some(isAlike) && firstWords(ancestor, isOther);
    if (words) return words;
  }
  return "";
}

function firstWords(root, skip) {
  for (const child of childrenOf(root)) {
    const text = child instanceof Text ? squeeze(child.data) : "";
    if (text && isLegible(root, styleOf(root))) return shorten(text, 40);
    if (!(child instanceof Element) || skip(child) || isNativeField(child) || child.isContentEditable) continue;
    const style = styleOf(child);
    const words = !isUndrawn(child, style) && !isVeiled(child, style) && firstWords(child, skip);
    if (words) return words;
  }
  return "";
}

function dialogName(dialog) {
  const heading = dialog.querySelector("h1, h2, h3, h4, [role=heading]");
  return shorten(givenName(dialog) || textOf(heading ?? dialog, 60), 60);
}

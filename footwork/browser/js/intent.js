// What an action is aimed at, and what the page shows around it, for deciding what to ask the person.
// Unlike a view, this reads the values of secret fields, so that a card can mask them under any name.

const describeAim = (() => {
  const MOST_FIELDS = 300;
  const MOST_OPTIONS = 300;
  const MOST_LINKS = 3000;
  const MOST_BUTTONS = 40;
  const MOST_SELECTED = 30;
  const MOST_AMOUNTS = 3;
  const LONGEST_TEXT = 200_000;
  const LONGEST_PAGE_TEXT = 30_000;
  const LONGEST_RECORD = 300;
  const SEARCH_NAME =
    /^(q|s|query|term|keywords?)$|(?<!re)search|filter|(?<![a-z])(such|recherch|busca|pesquis|cerca|zoek)/i;
  const CONSENT = /cookie|consent|gdpr/i;
  const MONEY = /[$€£¥₹]\s?\d|\d\s?[$€£¥₹]|\b(USD|EUR|GBP|CHF)\s?\d|\d\s?(USD|EUR|GBP|CHF)\b/;
  const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
  const MENU = "nav, header, [role=navigation], [role=banner]";
  const BAR = `${MENU}, [role=menu], [role=menubar], [role=toolbar], [role=tablist]`;
  const BUTTON = "button, [role=button], input:is([type=submit], [type=button], [type=image])";
  const EDITOR = `[contenteditable=''], [contenteditable=true], [contenteditable=plaintext-only], ${CODE_EDITOR}`;
  const FIELD = `input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset]), select, textarea, ${EDITOR}, [role=combobox], ${TOGGLE}`;
  const HEAD_OR_TAB = "tr:not(:has(> td)) > th, [role=columnheader], [role=tab]";
  const SHOWS =
    "summary, th, [role=tab], [role=columnheader], [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])";

  /** @param {AnyElement} element */
  const isInSight = (element) => element.checkVisibility() || Boolean(element.labels?.[0]?.checkVisibility());
  const isRealRowOf = ({ row = null, isRepeated = false }) => isRepeated && !closest(row, (each) => each.matches(BAR));

  /** The block of one record among others, such as a note in a wiki, whose heading may come after its buttons. */
  function recordAround(element) {
    const hasHeading = (/** @type {AnyElement} */ each) => Boolean(each.querySelector(HEADING));
    const isTwin = (/** @type {AnyElement} */ each, /** @type {AnyElement} */ other) =>
      other?.localName === each.localName && other.classList[0] === each.classList[0] && hasHeading(other);
    const hasTwin = (/** @type {AnyElement} */ each) =>
      each.classList.length &&
      [each.previousElementSibling, each.nextElementSibling].some((other) => isTwin(each, other));
    return closest(
      parentOf(element),
      (each) => (each.matches("article, [role=article]") || hasTwin(each)) && hasHeading(each),
    );
  }

  /** For a field with no name of its own: its row's heading, or the only label in the small block around it. */
  function labelNear(/** @type {AnyElement} */ field) {
    const before = /** @type {AnyElement} */ (field.closest("td")?.parentElement)?.cells[0];
    if (before?.matches("th") && !field.matches(TOGGLE)) return textOf(before, LONGEST_NAME);
    const labels = [...lineage(parentOf(field))]
      .slice(0, 5)
      .map((each) => each.querySelectorAll("label"))
      .find((found) => found.length);
    return labels?.length === 1 ? textOf(labels[0], LONGEST_NAME) : "";
  }

  /** Without the labels of its fields, so that a form's layout in rows does not pass for a record. */
  function wordsOfRow(/** @type {AnyElement} */ row, element) {
    const labels = [...row.querySelectorAll("label, [role=switch], [role=checkbox]")]
      .slice(0, 20)
      .map((each) => textOf(each, LONGEST_NAME));
    const isFormsRow = [...row.querySelectorAll(FIELD)].some((each) => !each.matches(TOGGLE) && isInSight(each));
    const pieces = piecesIn(row, null);
    const others = pieces.filter((each) => !labels.includes(each));
    const own = element ? textOf(element, LONGEST_LINE) : "";
    // A list of tick boxes has no other words than its labels.
    const words = (others.length || isFormsRow || element ? others : pieces).filter((each) => !own.includes(each));
    return shorten(words.join(", "), LONGEST_RECORD);
  }

  function rowWordsOf(element) {
    const found = rowOf(element);
    return isRealRowOf(found) ? wordsOfRow(found.row, element) : "";
  }

  function shownIn(/** @type {AnyElement} */ element) {
    if (element.type === "radio") {
      const group = [...(element.form ?? element.getRootNode()).querySelectorAll("[type=radio]:checked")];
      const chosen = group.find((each) => each.name === element.name);
      return chosen ? nameOf(chosen, "radio") || chosen.value : "";
    }
    if (element.matches(TOGGLE)) return isChecked(element) ? "Yes" : "No";
    const box =
      element.role === "combobox" && closest(element, (each) => each !== element && framedInputOf(each) === element);
    const shown = (box && !element.value && choiceShownIn(box, element)) || valueIn(element, declaredRole(element));
    return String(shown ?? "")
      .trim()
      .slice(0, LONGEST_TEXT);
  }

  function formFieldOf(/** @type {AnyElement} */ element, isAimedAt = false) {
    const hidden = element.type === "hidden";
    const own = hidden ? "" : nameOf(element, declaredRole(element) ?? "textbox");
    /** @type {FormField} */
    const field = {
      names: [element.getAttribute("name"), element.id].filter(Boolean),
      label: plainName(hidden || (own && own !== element.getAttribute("name")) ? own : labelNear(element)),
      value: String((element.isContentEditable ? element.innerText.trim() : element.value) ?? "").slice(0, 500),
      shown: element.matches(FIELD) ? shownIn(element) : "",
      hidden,
      secret: isSecret(element),
      toggles: element.matches(TOGGLE),
      is_personal: element.matches("textarea, [type=email], [type=tel]") || element.isContentEditable,
    };
    field.searches =
      !field.toggles &&
      (element.matches("[type=search], [role=searchbox]") ||
        [...field.names, own].some((each) => SEARCH_NAME.test(each)));
    if (element instanceof HTMLSelectElement) {
      const options = [...[...element.options].slice(0, isAimedAt ? MOST_OPTIONS : 0), ...element.selectedOptions];
      field.options = Object.fromEntries(options.map((each) => [each.value, squeeze(each.label)]));
    } else if (element.matches("[type=radio], [type=checkbox]")) {
      const isAlone = element.type === "checkbox" && /^(on|1|true|yes)$/.test(element.value);
      field.options = { [element.value]: isAlone ? "Yes" : field.label || element.value };
      if (isAlone) Object.assign(field.options, { true: "Yes", false: "No" });
      if (element.type === "radio") field.label = groupOf(element) || "Choice";
    } else if (element.type === "submit" && !field.toggles) {
      Object.assign(field, { label: "Button", options: { [element.value]: own } });
    }
    if (field.toggles && (isAimedAt || field.shown !== "No" || lastEntered.has(element)))
      field.row = rowWordsOf(element);
    const picksRow = field.row && !givenName(element) && element.matches("input");
    if (picksRow) field.label = "";
    if (picksRow && element.type === "radio")
      Object.assign(field, { shown: element.checked ? "Yes" : "No", options: {} });
    field.key = keyOf(element, own);
    return field;
  }

  const fieldNumbers = new WeakMap();
  let nextFieldNumber = 1;

  /** By its name where that is its alone, so that it is still known after the page has drawn its form anew. */
  function keyOf(/** @type {AnyElement} */ element, label) {
    const name = element.getAttribute("name");
    if (name && (element.type === "radio" || document.getElementsByName(name).length === 1)) return `name ${name}`;
    if (!fieldNumbers.has(element)) fieldNumbers.set(element, `${performance.timeOrigin} ${nextFieldNumber++}`);
    return element.id ? `id ${element.id} ${label}` : fieldNumbers.get(element);
  }

  function fieldsAround(/** @type {AnyElement} */ element) {
    const selector = `input, button[name], ${FIELD}`;
    const all = [
      ...(element?.form?.elements ?? []),
      ...(element?.getRootNode() ?? document).querySelectorAll(selector),
    ];
    const isOwnField = (each) => each.matches(selector) && (codeEditorAround(each) ?? each) === each;
    return [...new Set(all)].filter(isOwnField).slice(0, MOST_FIELDS);
  }

  /** An option's value is often a bare number, so a choice that is not made, or not part of this action, explains none. */
  function canExplainValues(/** @type {AnyElement} */ field, aimedAt, block) {
    if (field === aimedAt || !field.matches("select, [type=radio], [type=checkbox]")) return true;
    if (lastEntered.has(field) && field.type !== "radio") return true;
    return field.checked !== false && (field.form ? field.form === formOf(aimedAt) : Boolean(block?.contains(field)));
  }

  const formOf = (/** @type {AnyElement} */ element) => element.form ?? element.closest("form");
  const defaultButton = (form) => [...(form?.elements ?? [])].find((each) => /submit|image/.test(each.type));

  /** The part of the page that a control acts on: its row of a list, its form or dialog, or the nearest with fields. */
  function blockOf(element) {
    const found = rowOf(element);
    if (isRealRowOf(found) && !formOf(element) && wordsOfRow(found.row, element)) return found.row;
    const hasFields = (/** @type {AnyElement} */ each) =>
      [...each.querySelectorAll(FIELD)].some((field) => field !== element && isInSight(field));
    return formOf(element) ?? closest(parentOf(element), (each) => each.matches(DIALOG) || hasFields(each));
  }

  /** The buttons for which this field is part of their block. Those beside a tick box must be in its dialog or form. */
  function buttonsFor(/** @type {AnyElement} */ field) {
    const around = formOf(field) ?? closest(field, (each) => each.matches(DIALOG));
    if (!around && field.matches(TOGGLE)) return [];
    const found = [];
    for (const ancestor of around ? [around] : lineage(parentOf(field))) {
      const buttons = [...ancestor.querySelectorAll(BUTTON)].filter((each) => !found.includes(each) && isInSight(each));
      found.push(...buttons.slice(0, MOST_BUTTONS));
      if (found.length >= MOST_BUTTONS) break;
    }
    return found.filter((each) => around || blockOf(each)?.contains(field)).map((each) => nameOf(each, "button"));
  }

  function describeForm(/** @type {AnyElement} */ element, submits) {
    const form = formOf(element);
    if (!form) return null;
    const submitter = /submit|image/.test(element.type) ? element : submits ? defaultButton(form) : null;
    const given = (name) => submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
    const controls = /** @type {AnyElement[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", form)]);
    const isSent = (/** @type {AnyElement} */ each) =>
      each.name &&
      !each.disabled &&
      (/submit|image|button/.test(each.type) ? each === submitter : !each.matches(TOGGLE) || each.checked);
    const valueOfField = (/** @type {AnyElement} */ each) =>
      each.type === "file" ? valueIn(each) : String(each.value ?? "").slice(0, LONGEST_PAGE_TEXT);
    return {
      address: URL.parse?.(given("action") ?? "", document.baseURI)?.href ?? "",
      method: given("method")?.toLowerCase() ?? (given("action") ? "get" : ""),
      has_button: Boolean(defaultButton(form)),
      is_submitted: Boolean(submitter) || (submits && element instanceof HTMLInputElement),
      is_valid: given("novalidate") !== null || !controls.some((each) => each.willValidate && !each.validity.valid),
      values: controls
        .filter(isSent)
        .slice(0, MOST_FIELDS)
        .map((each) => [each.name, valueOfField(each)]),
    };
  }

  function isInSearch(/** @type {AnyElement} */ element) {
    const isButton = element.form ? element === defaultButton(element.form) : !element.matches(FIELD);
    if (!isButton && !/^line/.test(entryOf(element))) return false;
    if (closest(element, (each) => each.matches("search, [role=search]"))) return true;
    const typed = (element.form ? [...element.form.elements] : [element]).filter(
      (/** @type {AnyElement} */ each) => each.type !== "hidden" && /^line/.test(entryOf(each)),
    );
    return typed.length > 0 && typed.every((each) => formFieldOf(each).searches);
  }

  function isInConsent(element) {
    const around = [...lineage(element)].filter((each) => !isPage(each)).slice(0, 8);
    // Any footer has a link to the cookie policy.
    /** @param {AnyElement} each */
    const isLaidOver = (each) => each.matches(DIALOG) || /fixed|sticky/.test(getComputedStyle(each).position);
    const isAboutCookies = (/** @type {AnyElement} */ each) =>
      CONSENT.test(`${each.getAttribute("id")} ${each.getAttribute("class")} ${each.getAttribute("aria-label")}`) ||
      (isLaidOver(each) &&
        each.textContent.length < 1500 &&
        /cookies|cookie (settings|preferences|policy)/i.test(each.textContent));
    // A sign-in form may well say that it needs cookies.
    const takesText = (/** @type {AnyElement} */ each) =>
      [...each.querySelectorAll(FIELD)].some(
        (field) => /^line/.test(entryOf(field)) && field.type !== "search" && isInSight(field),
      );
    return around.some((each) => isAboutCookies(each) && !takesText(each) && !each.querySelector("main"));
  }

  function committingLinks(commits) {
    const [found, plain] = [[], new Set()];
    for (const link of Array.prototype.slice.call(document.links, 0, MOST_LINKS)) {
      const wording = link.getAttribute("aria-label") || link.textContent.trim() || iconName(link) || "";
      if (wording.length < 200 && commits.test(wording)) found.push([squeeze(wording), link]);
      else if (wording) plain.add(link.getAttribute("href"));
    }
    // A product's name and its "Buy now" often lead to the same page.
    const kept = found.filter(
      ([, link]) => !plain.has(link.getAttribute("href")) || link.getAttribute("href").includes("?"),
    );
    return kept.map(([wording, link]) => [wording, link.href, Boolean(link.closest(MENU))]);
  }

  function selectedRows() {
    const marked = ":is(tr, li, [role=row]):is([aria-selected=true], [class*=selected i], [class*=selection i])";
    const rows = [...document.querySelectorAll(marked)].filter(
      (each) => !each.closest(BAR) && each.role !== "tab" && isInSight(each),
    );
    const words = rows
      .filter((each) => !/unselected/i.test(each.className))
      .slice(0, MOST_SELECTED)
      .map((each) => textOf(each, LONGEST_RECORD));
    if (rows.length > MOST_SELECTED) words.push(`and ${rows.length - MOST_SELECTED} more`);
    return words.filter(Boolean);
  }

  /** From the smallest part around the control that shows any. The total usually comes last. */
  function amountsNear(element) {
    const record = recordAround(element);
    for (const ancestor of lineage(parentOf(element))) {
      if (ancestor.textContent.length > LONGEST_PAGE_TEXT) break;
      const lines = MONEY.test(ancestor.textContent) ? (ancestor.innerText ?? "").split("\n").map(squeeze) : [];
      const found = lines.map(
        (line, at) =>
          MONEY.test(line) &&
          (/^\P{N}*\p{L}{4}/u.test(line) || MONEY.test(lines[at - 1]) ? line : `${lines[at - 1] ?? ""} ${line}`),
      );
      const places = [...found.keys()].filter((at) => found[at]).slice(-MOST_AMOUNTS);
      if (places.length) {
        // The prices of several offers mean nothing without their names.
        const headings = new Set([...ancestor.querySelectorAll(HEADING)].map((each) => squeeze(each.innerText ?? "")));
        const above = places.map((at) => lines.slice(0, at + 1).findLast((line) => line && headings.has(line)) ?? "");
        return places.map((at, index) => {
          const [amount, name] = [shorten(squeeze(found[at]), LONGEST_NAME), above[index]];
          return new Set(above).size > 1 && !amount.includes(name) ? `${shorten(name, 40)}: ${amount}` : amount;
        });
      }
      if (ancestor === record || ancestor.matches(`${DIALOG}, main, ${ROW}`)) break;
    }
    return [];
  }

  function surroundings(element, isBrief) {
    const dialog = closest(element, (each) => each.matches(DIALOG));
    const isAside = (/** @type {AnyElement} */ each) => each.matches(`${BUTTON}, label, ${FIELD}`);
    const title = [...document.querySelectorAll("h1")].findLast(isInSight);
    const record = [...(recordAround(element)?.querySelectorAll(HEADING) ?? [])].find(isInSight);
    const headings = [
      record && textOf(record, LONGEST_NAME),
      sectionOf(element),
      title ? textOf(title, LONGEST_NAME) : "",
      shorten(squeeze(document.title), LONGEST_NAME),
    ];
    const row = rowWordsOf(element);
    return {
      dialog: dialog ? textOf(dialog, LONGEST_RECORD, isAside) || dialogName(dialog) || "A dialog" : "",
      row,
      selected: row || isBrief ? [] : selectedRows(),
      headings: [...new Set(headings.filter(Boolean))],
    };
  }

  const elementFor = ({ ref, point, focused }) =>
    ref ? targetsByRef.get(ref)?.element.deref() : point ? elementAt(...point) : focused ? focusedElement() : null;

  function describe(aim) {
    if (aim.begins) beginAction(aim.begins);
    const hit = elementFor(aim);
    if (!aim.ref && hit?.matches("iframe, frame")) return { frame_origin: frameOrigin(hit) };
    const commits = new RegExp(aim.commands, "i");
    const control = /** @type {AimedControl} */ ({ links: committingLinks(commits) });
    if (!hit) return { control };
    const element = holderOf((!aim.ref && closest(hit, declaredRole)) || hit);
    const aimedAt = codeEditorAround(element) ?? element.closest("label")?.control ?? element;
    const isField = aimedAt.matches(FIELD) || entryOf(aimedAt) !== "none";
    if (!isPage(element)) {
      control.role = declaredRole(aimedAt) ?? element.role ?? "clickable";
      Object.assign(control, { in_consent: isInConsent(element), in_menu: Boolean(element.closest(MENU)) });
    }
    if (isField) {
      const button = aim.submits && !aimedAt.matches(`textarea, ${EDITOR}`) && defaultButton(aimedAt.form);
      Object.assign(control, { field: formFieldOf(aimedAt, true), wording: button ? nameOf(button, "button") : "" });
      if (!defaultButton(aimedAt.form)) control.buttons = buttonsFor(aimedAt);
    } else if (!isPage(element)) {
      const link = closest(element, (each) => each.matches("a[href], area[href]"))?.href;
      // A label that is meant for screen readers can differ from the words that show.
      const [name, shown] = [nameOf(element, declaredRole(element) ?? "clickable"), textOf(element, 40)];
      control.wording =
        name.toLowerCase().includes(shown.replace(/…$/, "").toLowerCase()) || !/\p{L}{2}/u.test(shown)
          ? name
          : `${shown} ${name}`;
      const isRoute = /#[/!]/.test(link) && link !== location.href;
      if (/^http/.test(link) && (isRoute || link.split("#")[0] !== location.href.split("#")[0])) control.link = link;
      else if (control.role === "link") control.role = "button";
      const isSubmit = element.form && /submit|image/.test(element.type);
      control.shows = !isSubmit && (element.matches(SHOWS) || Boolean(element.closest(HEAD_OR_TAB)));
    }
    // Most clicks are on plain links, which need no more.
    if (control.link && !commits.test(control.wording) && !aim.whole)
      return { control: { ...control, ...surroundings(element, true) } };
    const block = isPage(element) ? null : isField && !formOf(aimedAt) && aim.submits ? aimedAt : blockOf(aimedAt);
    /** @param {AnyElement} each */
    const isInBlock = (each) => each === aimedAt || each.form === block || block.contains(each);
    const isNear = (/** @type {AnyElement} */ each) => isInBlock(each) && each.matches(FIELD) && isInSight(each);
    const isInOtherForm = (each) => Boolean(formOf(aimedAt) && formOf(each)) && formOf(each) !== formOf(aimedAt);
    control.fields = fieldsAround(element)
      .filter((each) => canExplainValues(each, aimedAt, block))
      .map((each) => ({
        ...formFieldOf(each, each === aimedAt),
        is_near: Boolean(block) && isNear(each),
        in_other_form: isInOtherForm(each),
      }));
    Object.assign(control, surroundings(element, isField));
    if (isPage(element)) return { control };
    control.in_search = isInSearch(aimedAt);
    control.form = describeForm(aimedAt, aim.submits && isField && aimedAt instanceof HTMLInputElement);
    if (!isField || aim.submits) {
      control.amounts = control.row ? [] : amountsNear(element);
      const text = document.body?.textContent.length < LONGEST_TEXT ? document.body.innerText : "";
      control.page_text = text.length < LONGEST_PAGE_TEXT ? text : "";
    }
    return { control };
  }

  const commands = { describeAim: describe, ownSockets: () => [...ownSockets] };
  const callIntent = async (name, given) => stringify((await commands[name](given)) ?? null, plainly);
  Object.defineProperty(window, Symbol.for("footwork.intent"), {
    configurable: true,
    value: Object.freeze({ elementFor, call: callIntent }),
  });
  return describe;
})();

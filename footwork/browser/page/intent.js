// What an action is aimed at, for deciding what to ask the person; and websocket messages, which only the page can hold.
// Unlike a view, this reads the values of secret fields, so that a card can mask them under any name.

{
  const MOST_FIELDS = 300;
  const MOST_OPTIONS = 300;
  const MOST_LINKS = 3000;
  const UNHEARD_MS = 3000;
  const SEARCH_NAME = /^(q|s|query|term|keywords?)$|search|filter|such|recherch|busca|pesquis|cerca|zoek/i;
  const CONSENT = /cookie|consent|gdpr/i;
  const MOST_ENTRIES = 50;
  const SHORTEST_TELLING_TEXT = 3;
  const LONGEST_HEARTBEAT = 120;
  const PING = /^(\w+:)?(ping|pong|heartbeat|keep[-_]?alive)$/i;
  const MENU = "nav, header, [role=navigation], [role=banner]";
  const TOGGLE = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [aria-pressed]";

  // The text last entered in each field. A page often empties the field before it sends that.
  const lastEntered = new Map();
  window.addEventListener(
    "input",
    (event) => {
      const element = event.composedPath()[0];
      const text = element.isContentEditable ? element.textContent : element.matches?.(`select, ${TOGGLE}`) ? "" : element.value;
      lastEntered.delete(element);
      lastEntered.set(element, String(text ?? "").trim());
      if (lastEntered.size > MOST_ENTRIES) lastEntered.delete(lastEntered.keys().next().value);
    },
    true,
  );

  const isField = (element) => /^(line|lines|picked|options|file)$/.test(entryOf(element));

  function formFieldOf(element, isAimedAt = false) {
    const hidden = element.type === "hidden";
    const own = hidden ? "" : nameOf(element, declaredRole(element) ?? "textbox");
    const field = {
      names: [element.getAttribute("name"), element.id].filter(Boolean),
      label: own === element.getAttribute("name") ? "" : own.replace(/\s*[:*]+$/, ""),
      value: String((element.isContentEditable ? element.innerText.trim() : element.value) ?? "").slice(0, 500),
      hidden,
      secret: isSecret(element),
      is_personal: element.matches("textarea, [type=email], [type=tel]") || element.isContentEditable,
    };
    field.searches =
      element.matches("[type=search], [role=searchbox]") || [...field.names, own].some((each) => SEARCH_NAME.test(each));
    if (element instanceof HTMLSelectElement) {
      const options = [...[...element.options].slice(0, isAimedAt ? MOST_OPTIONS : 0), ...element.selectedOptions];
      field.options = Object.fromEntries(options.map((each) => [each.value, squeeze(each.label)]));
    } else if (element.matches("[type=radio], [type=checkbox]")) {
      const legend = squeeze(element.closest("fieldset")?.querySelector("legend")?.textContent);
      const isAlone = element.type === "checkbox" && /^(on|1|true|yes)$/.test(element.value);
      field.options = { [element.value]: isAlone ? "Yes" : field.label || element.value };
      if (isAlone) Object.assign(field.options, { true: "Yes", false: "No" });
      else field.label = legend;
    } else if (element.type === "submit") {
      Object.assign(field, { label: "Button", options: { [element.value]: own } });
    }
    return field;
  }

  function fieldsAround(element) {
    const selector = "input, select, textarea, button[name], [contenteditable=''], [contenteditable=true]";
    const all = [...(element?.form?.elements ?? []), ...(element?.getRootNode() ?? document).querySelectorAll(selector)];
    return [...new Set(all)].filter((each) => each.matches(selector)).slice(0, MOST_FIELDS);
  }

  /** An option's value is often a bare number, so a choice that is not made, or not part of this action, explains none. */
  function canExplainValues(field, aimedAt) {
    if (field === aimedAt || !field.matches("select, [type=radio], [type=checkbox]")) return true;
    const isRelated = lastEntered.has(field) || (field.form && field.form === (aimedAt.form ?? aimedAt.closest("form")));
    return isRelated && field.checked !== false;
  }

  const defaultButton = (form) => [...(form?.elements ?? [])].find((each) => /submit|image/.test(each.type));

  function isInSearch(element) {
    const isButton = element.form ? element === defaultButton(element.form) : !isField(element) && !element.matches(TOGGLE);
    if (!isButton && !/^line/.test(entryOf(element))) return false;
    if (closest(element, (each) => each.matches("search, [role=search]"))) return true;
    const typed = (element.form ? [...element.form.elements] : [element]).filter(
      (each) => each.type !== "hidden" && /^line/.test(entryOf(each)),
    );
    return typed.length > 0 && typed.every((each) => formFieldOf(each).searches);
  }

  function isInConsent(element) {
    const around = [...lineage(element)].filter((each) => !isPage(each)).slice(0, 8);
    return around.some(
      (each) =>
        CONSENT.test(`${each.getAttribute("id")} ${each.getAttribute("class")} ${each.getAttribute("aria-label")}`) ||
        (each.textContent.length < 1500 && /cookies|cookie (settings|preferences|policy)/i.test(each.textContent)),
    );
  }

  function committingLinks(pattern) {
    const commits = new RegExp(pattern, "i");
    const [found, plain] = [[], new Set()];
    for (const link of Array.prototype.slice.call(document.links, 0, MOST_LINKS)) {
      const wording = link.getAttribute("aria-label") || link.textContent.trim() || iconName(link) || "";
      if (wording.length < 200 && commits.test(wording)) found.push([squeeze(wording), link]);
      else if (wording) plain.add(link.getAttribute("href"));
    }
    // A product's name and its "Buy now" often lead to the same page.
    const kept = found.filter(([, link]) => !plain.has(link.getAttribute("href")) || link.getAttribute("href").includes("?"));
    const listed = (inMenu) =>
      kept.filter(([, link]) => Boolean(link.closest(MENU)) === inMenu).map(([wording, link]) => [wording, link.href]);
    return { links: listed(false), menu_links: listed(true) };
  }

  const elementFor = ({ ref, point, focused }) =>
    ref ? targetsByRef.get(ref)?.element.deref() : point ? elementAt(...point) : focused ? focusedElement() : null;

  function describeAim(aim) {
    const hit = elementFor(aim);
    if (!aim.ref && hit?.matches("iframe, frame")) return { frame_origin: frameOrigin(hit) };
    const control = aim.links ? committingLinks(aim.links) : {};
    if (!hit) return { control };
    const element = holderOf((!aim.ref && closest(hit, declaredRole)) || hit);
    const aimedAt = element.closest("label")?.control ?? element;
    control.fields = fieldsAround(element)
      .filter((each) => canExplainValues(each, aimedAt))
      .map((each) => formFieldOf(each, each === aimedAt));
    if (isPage(element)) return { control };
    Object.assign(control, { in_search: isInSearch(element), in_consent: isInConsent(element) });
    Object.assign(control, { in_menu: Boolean(element.closest(MENU)), toggles: aimedAt.matches(TOGGLE) });
    if (isField(element)) {
      const button = aim.submits && defaultButton(element.form);
      Object.assign(control, { field: formFieldOf(element, true), wording: button ? nameOf(button, "button") : "" });
    } else {
      const link = closest(element, (each) => each.matches("a[href], area[href]"))?.href;
      // A label that is meant for screen readers can differ from the words that show.
      const [name, shown] = [nameOf(element, declaredRole(element) ?? "clickable"), textOf(element, 40)];
      control.wording = name.includes(shown.replace(/…$/, "")) || !/\p{L}{2}/u.test(shown) ? name : `${shown} ${name}`;
      if (/^http/.test(link) && link.split("#")[0] !== location.href.split("#")[0]) control.link = link;
    }
    return { control };
  }

  const ownSockets = new Set();
  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(original, args, kind) {
      const socket = Reflect.construct(original, args, kind);
      ownSockets.add(socket.url);
      return socket;
    },
  });

  /** The message's JSON, which Socket.IO puts after a number; or else the message itself. */
  function contentOf(message) {
    try {
      return JSON.parse(message.replace(/^\d+(?=[[{])/, ""));
    } catch {
      return message;
    }
  }

  const leavesOf = (value) => (value && typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [String(value)]);

  function holdsTypedText(message) {
    const parts = [message, ...leavesOf(contentOf(message))];
    const isIn = (text) => parts.some((part) => (text.length < SHORTEST_TELLING_TEXT ? part.trim() === text : part.includes(text)));
    return [...lastEntered.values()].some((text) => text && isIn(text));
  }

  function isHeartbeat(message) {
    if (message.length > LONGEST_HEARTBEAT) return false;
    if (/^(\d{0,2}|\{\}|\[\])$/.test(message.trim())) return true;
    const content = contentOf(message);
    // Socket.IO names its event first in a list, and Phoenix fourth.
    const kinds = Array.isArray(content) ? [content[0], content[3]] : [content, content?.type, content?.event, content?.op, content?.action];
    return kinds.some((kind) => typeof kind === "string" && PING.test(kind.trim()));
  }

  let holding = false;
  let isHeard = false;
  let held = [];
  let wake = () => {};

  intercept(WebSocket.prototype, "send", (proceed, args, socket) => {
    const isText = typeof args[0] === "string";
    if (!holding || socket.readyState !== WebSocket.OPEN) return proceed(...args);
    const isTyped = isText && holdsTypedText(args[0]);
    if (isText && !isTyped && isHeartbeat(args[0])) return proceed(...args);
    const job = newJob(socket.url);
    if (job.loops && !isTyped) return proceed(...args);
    // The page does not count as at rest before Python has heard of the message.
    awaitJob(job, now() + SOCKET_REPLY_MS);
    const data = ArrayBuffer.isView(args[0]) || args[0] instanceof ArrayBuffer ? structuredClone(args[0]) : args[0];
    held.push({ job, url: socket.url, text: isText ? data : null, send: () => proceed(data) });
    later(() => wake());
  });
  // No script can be run while a dialog is open, so what follows an OK is held in case its question commits.
  intercept(window, "confirm", (proceed, args) => {
    const accepted = proceed(...args);
    if (accepted && !holding) {
      [holding, isHeard] = [true, false];
      // Nobody comes for them when it was the person who answered.
      later(() => isHeard || endHold(true), UNHEARD_MS);
    }
    return accepted;
  });

  /** Only those that the person was shown; any that came since are asked about in their turn. */
  function answerHeld([count, send]) {
    for (const message of held.splice(0, count)) {
      awaitedJobs.delete(message.job);
      if (send) message.send();
    }
  }

  function endHold(send) {
    holding = false;
    answerHeld([held.length, send]);
    wake();
  }

  async function heldMessages() {
    isHeard = true;
    if (holding && !held.length) await new Promise((resolve) => (wake = resolve));
    return held.map(({ url, text }) => [url, text]);
  }

  /** Returns the addresses of the sockets that it can hold. */
  function beginHold() {
    holding = true;
    return [...ownSockets];
  }

  const commands = { describeAim, beginHold, heldMessages, answerHeld, endHold };
  const callIntent = async (name, given) => stringify((await commands[name](given)) ?? null, plainly);
  Object.defineProperty(window, Symbol.for("footwork.intent"), {
    configurable: true,
    value: Object.freeze({ elementFor, call: callIntent }),
  });
}

// Stands in for the print dialog. A page may put its content back or close as soon as `print()` returns, so what was to
// be printed is copied at once, and Python has the copy drawn elsewhere.

const UNPRINTED = "script, noscript, template, meta, base, object, embed, source, link:not([rel~=stylesheet i])";
const MASKED_VALUE = "••••••••";
const showsPdf = () => document.contentType === "application/pdf";

/** Rules that a script added are not in the element's text. */
const rulesOf = (/** @type {CSSStyleSheet} */ sheet) => [...sheet.cssRules].map((rule) => rule.cssText).join("\n");

/** @returns {string} nothing when another site's picture was drawn on it. */
function pixelsOf(/** @type {HTMLCanvasElement | HTMLImageElement} */ picture) {
  try {
    if (picture instanceof HTMLCanvasElement) return picture.toDataURL();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [picture.naturalWidth, picture.naturalHeight];
    canvas.getContext("2d").drawImage(picture, 0, 0);
    return canvas.toDataURL();
  } catch {
    return "";
  }
}

/** @returns {Copied[]} */
function copiesIn(/** @type {AnyElement | Document | ShadowRoot} */ parent) {
  const copies = [...parent.childNodes].map((node) =>
    node.nodeType === Node.TEXT_NODE
      ? node.nodeValue
      : node.nodeType === Node.ELEMENT_NODE && copyOf(/** @type {Element} */ (node)),
  );
  return copies.filter(Boolean);
}

/** @returns {CopiedRoot} */
function copyOfRoot(/** @type {Document | ShadowRoot} */ root) {
  return { children: copiesIn(root), sheets: root.adoptedStyleSheets.map(rulesOf) };
}

/** @returns {CopiedDocument} */
function copyOfDocument(/** @type {Document} */ source) {
  return { ...copyOfRoot(source), base: source.baseURI, has_doctype: source.compatMode === "CSS1Compat" };
}

/** Frames' elements are of other classes than this window's, so they are told apart by name. @returns {Copied} */
function copyOf(/** @type {AnyElement & Partial<LinkStyle & Pick<HTMLIFrameElement, "contentDocument">>} */ element) {
  if (element.matches(UNPRINTED)) return null;
  const tag = element.localName;
  const attributes = Object.fromEntries(element.getAttributeNames().map((name) => [name, element.getAttribute(name)]));
  /** @type {CopiedElement} */
  const copy = { tag, space: element.namespaceURI, attributes };
  // A shorthand that holds a variable can be lost from the rules, so the text goes too.
  if (tag === "style")
    return element.sheet?.disabled === false && { ...copy, sheets: [element.textContent, rulesOf(element.sheet)] };
  if (tag === "input" || tag === "textarea") {
    const isHidden = element.type === "hidden" || element.type === "file";
    delete attributes.value;
    copy.value = isHidden ? "" : isSecret(element) && element.value ? MASKED_VALUE : element.value;
    return { ...copy, is_chosen: element.checked };
  }
  if (tag === "option") copy.is_chosen = element.selected;
  if (tag === "canvas" || (tag === "img" && element.currentSrc.startsWith("blob:")))
    copy.pixels = pixelsOf(/** @type {HTMLCanvasElement} */ (/** @type {unknown} */ (element)));
  else if (tag === "img") attributes.src = element.currentSrc || element.src;
  if (element.matches(FRAME) && element.contentDocument) copy.document = copyOfDocument(element.contentDocument);
  if (shadowOf(element)) copy.shadow = copyOfRoot(shadowOf(element));
  return { ...copy, children: copiesIn(element) };
}

function printDocument() {
  if (showsPdf()) return handOver({ kind: "pdf", address: location.href });
  dispatchEvent(new Event("beforeprint"));
  const title = document.title || lastingWindow().document.title;
  const handed = handOver({ kind: "print", title, copy: copyOfDocument(document) });
  later(() => dispatchEvent(new Event("afterprint")));
  return handed;
}

// The browser puts off printing a page until it has loaded, too.
let isPrintPutOff = false;
function printIfPutOff() {
  if (isPrintPutOff) printDocument();
  isPrintPutOff = false;
}
function printSoon() {
  isPrintPutOff = true;
  if (document.readyState !== "loading" || !document.currentScript) printIfPutOff();
  else addListener.call(window, "load", printIfPutOff);
}
intercept(window, "print", printSoon);
intercept(Document.prototype, "execCommand", (proceed, args) => {
  if (!/^print$/i.test(args[0])) return proceed(...args);
  printSoon();
  return true;
});
intercept(window, "close", (proceed) => {
  printIfPutOff();
  // What a window says as it closes can be lost.
  return handovers.size ? void Promise.all(handovers).then(() => proceed()) : proceed();
});

/** All that a print could show, for Python to look for passwords in. Styles for print can reveal what is hidden. */
function printableWords() {
  const words = [];
  let hasSecretField = false;
  const visit = (/** @type {AnyElement} */ element) => {
    if (element.matches("script, style, input[type=hidden]")) return;
    if (element.matches("input, textarea")) {
      hasSecretField ||= Boolean(element.value) && isSecret(element) && !isMasked(element);
      if (!isMasked(element)) words.push(` ${element.value} `);
    }
    const gap = isInline(styleOf(element)) && element.localName !== "br" ? "" : "\n";
    words.push(gap);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text) words.push(child.data);
    }
    words.push(gap);
    for (const name of ["href", "alt", "title", "placeholder"]) labels.push(element.getAttribute(name) ?? "");
  };
  const labels = [];
  visit(document.documentElement);
  return { text: [words.join(""), ...new Set(labels)].join("\n"), has_secret_field: hasSecretField };
}

/** Makes a copy into this document again, where no script runs. Resolves when its styles and pictures are there. */
async function drawCopy(/** @type {{copy: CopiedDocument, milliseconds: number}} */ { copy, milliseconds }) {
  const [loads, documents] = [[], []];
  const loaded = (element) =>
    loads.push(new Promise((done) => ["load", "error"].map((type) => element.addEventListener(type, done))));

  function fill(/** @type {Document} */ page, root, /** @type {CopiedRoot} */ { children, sheets }) {
    for (const child of children) place(page, root, child);
    root.adoptedStyleSheets = sheets.map((rules) => {
      const sheet = new page.defaultView.CSSStyleSheet();
      sheet.replaceSync(rules);
      return sheet;
    });
  }

  function fillDocument(/** @type {Document} */ page, /** @type {CopiedDocument} */ source) {
    page.open();
    page.write(source.has_doctype ? "<!doctype html>" : "");
    page.close();
    page.documentElement.remove();
    const [root] = /** @type {CopiedElement[]} */ (source.children);
    const base = { tag: "base", space: root.space, attributes: { href: source.base } };
    fill(page, page, { ...source, children: [{ ...root, children: [base, ...root.children] }] });
    documents.push(page);
  }

  function place(/** @type {Document} */ page, /** @type {ParentNode} */ parent, /** @type {Copied} */ source) {
    if (typeof source === "string") return parent.append(source);
    const tag = source.tag === "canvas" ? "img" : source.tag;
    const element = /** @type {AnyElement} */ (page.createElementNS(source.space, tag.replace(/.*:/, "")));
    if (tag === "meta") return;
    const left = element.matches(FRAME) ? /^(src|srcdoc|sandbox|loading)$/ : /^(srcset|loading|integrity)$/;
    for (const [name, value] of Object.entries(source.attributes)) {
      try {
        if (!left.test(name)) element.setAttribute(name === "xlink:href" ? "href" : name, value);
      } catch {
        // The parser takes names that `setAttribute` does not.
      }
    }
    if (source.pixels) element.src = source.pixels;
    if (source.value) element.value = source.value;
    if (source.is_chosen !== undefined) element[tag === "option" ? "selected" : "checked"] = source.is_chosen;
    if (tag === "style") element.textContent = source.sheets.join("\n");
    if (element.matches("img[src], link[href]:not([disabled])") || element.textContent.includes("@import"))
      loaded(element);
    parent.append(element);
    if (source.shadow) fill(page, element.attachShadow({ mode: "open" }), source.shadow);
    if (source.document) fillDocument(/** @type {HTMLIFrameElement} */ (element).contentDocument, source.document);
    for (const child of source.children ?? []) place(page, element, child);
  }

  fillDocument(document, copy);
  const whole = Promise.all(loads).then(() => {
    // Fonts are asked for only once there is a layout.
    document.documentElement.getBoundingClientRect();
    return Promise.all(documents.map((page) => page.fonts.ready));
  });
  await Promise.race([whole, new Promise((done) => later(done, milliseconds))]);
}

// A page often revokes a PDF's address as soon as it is shown, and may forbid itself to fetch from there.
const MOST_PDFS_KEPT = 5;
const pdfsByAddress = new Map();
intercept(window.URL, "createObjectURL", (proceed, args) => {
  const address = proceed(...args);
  if (args[0].type?.startsWith("application/pdf")) pdfsByAddress.set(address, args[0]);
  if (pdfsByAddress.size > MOST_PDFS_KEPT) pdfsByAddress.delete(pdfsByAddress.keys().next().value);
  return address;
});

// Apart from the commands, in all of whose replies passwords are hidden. That would spoil a file or a style.
Object.defineProperty(window, Symbol.for("footwork.printing"), {
  configurable: true,
  value: Object.freeze({ pdfsByAddress, drawCopy, copy: () => stringify(copyOfDocument(document), plainly) }),
});

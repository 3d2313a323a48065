// Tells whether a page that has loaded is still only the shell of an app, which its scripts are about to fill.

const EMPTY_SHELL_MS = 8000;
const PARTLY_FILLED_MS = 4000;
// For work that cannot be followed, such as a worker's or a database's.
const UNSEEN_WORK_MS = 1000;
const FEW_CHARACTERS = 300;
const LOADING_WORDS = /^(\P{L}*(loading|please wait)\b.{0,40}|.{0,40}\p{L} ?(…|\.\.\.))$/iu;
const APP_AREA = "main, [role=main], #root, #app";
const BUSY_MARK = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])";
const CONTENT = "a[href], button, input, select, textarea, iframe, frame, embed, object, canvas, video, img";
const SMALLEST_CONTENT_PX = 12;

let loadProgressAt = now();
const silentSockets = /** @type {Set<WebSocket>} */ (new Set());

const isFirstLoad = () => action.number === 1 && action.underWay && window === top;
const noteLoadProgress = () => (loadProgressAt = now());

if (window === top) {
  const resources = new PerformanceObserver((list) => {
    const isCode = (/** @type {PerformanceResourceTiming} */ { initiatorType }) => /script|link/.test(initiatorType);
    if (!isFirstLoad()) resources.disconnect();
    else if (list.getEntries().some(isCode)) noteLoadProgress();
  });
  resources.observe({ type: "resource" });
  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(original, args, kind) {
      const socket = Reflect.construct(original, args, kind);
      if (!isFirstLoad()) return socket;
      silentSockets.add(socket);
      listen(socket, "message", () => silentSockets.delete(socket) && noteLoadProgress());
      listen(socket, "close", () => silentSockets.delete(socket));
      return socket;
    },
  });
}

function isInSight(/** @type {AnyElement} */ element, smallest = 0) {
  const box = overlap(boxOf(element), viewport());
  return Boolean(box) && Math.min(box.right - box.left, box.bottom - box.top) >= smallest && isShown(element);
}

/** Whether there is nothing in it to read or to use. */
function isBare(/** @type {AnyElement} */ area) {
  const text = textOf(area, FEW_CHARACTERS);
  if (text && !LOADING_WORDS.test(text)) return false;
  return ![...area.querySelectorAll(CONTENT)].some((each) => isInSight(each, SMALLEST_CONTENT_PX));
}

/** A spinner, a skeleton or a bar with no end. */
function showsBusySign() {
  const endless = document
    .getAnimations()
    .filter(({ playState, effect }) => playState === "running" && effect?.getTiming().iterations === Infinity);
  const signs = [...document.querySelectorAll(BUSY_MARK), ...endless.map(({ effect }) => effect.target)];
  return signs.some((each) => each && isInSight(each));
}

function hasLoadingLine() {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < FEW_CHARACTERS && texts.nextNode(); count++) {
    const { nodeValue, parentElement } = texts.currentNode;
    if (LOADING_WORDS.test(nodeValue.trim()) && !parentElement.closest(CONTENT) && isInSight(parentElement))
      return true;
  }
  return false;
}

/** Requests that look like a loop count too: an app may have one address for everything. */
const awaitsReply = () => silentSockets.size > 0 || [...awaitedJobs].some((job) => job.isSent);
const awaitsTimer = (until) => [...timerJobs.values()].some((job) => !job.loops && job.dueAt < until);

function isShell() {
  if (!isFirstLoad() || !document.body || parsedAt === null || !document.scripts.length) return false;
  const isSooner = (milliseconds) => now() < parsedAt + milliseconds;
  const mayFill = (milliseconds) =>
    isSooner(milliseconds) &&
    (awaitsReply() ||
      awaitsTimer(parsedAt + milliseconds) ||
      now() - Math.max(loadProgressAt, action.progressAt) < UNSEEN_WORK_MS);
  if (!mayFill(EMPTY_SHELL_MS)) return false;
  const area = [...document.querySelectorAll(APP_AREA)].findLast((each) => each.checkVisibility());
  if (textOf(area ?? document.body, FEW_CHARACTERS + 1).length > FEW_CHARACTERS) return false;
  if (isBare(document.body) || showsBusySign()) return true;
  if (!mayFill(PARTLY_FILLED_MS)) return false;
  return awaitsReply() || (area && isBare(area)) || hasLoadingLine();
}

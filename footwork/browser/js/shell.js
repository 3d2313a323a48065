// Tells whether a page that has loaded is still only the shell of an app, which its scripts are about to fill.

const LONGEST_SHELL_MS = 15000;
// These count from the last progress.
const EMPTY_SHELL_MS = 6000;
const PARTLY_FILLED_MS = 3500;
const FIRST_REPLY_MS = 2000;
const NEXT_MESSAGE_MS = 500;
// For work that cannot be followed, such as a worker's or a database's.
const UNSEEN_WORK_MS = 1000;
const LONGEST_LOOK_MS = 100;
const FEW_CHARACTERS = 300;
const LOADING_WORDS = /^(\P{L}*(loading|please wait)\b.{0,40}|.{0,40}\p{L} ?(…|\.\.\.))$/iu;
const APP_AREA = "main, [role=main], #root, #app";
const BUSY_MARK = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])";
const CONTENT = "a[href], button, input, select, textarea, iframe, frame, embed, object, canvas, video";
const SMALLEST_CONTENT_PX = 12;

let loadProgressAt = now();
const shell = { lookedAt: 0, idleFor: 0, largestSize: 0, isUnfilled: false };
const openSockets = new Set();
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
      for (const sockets of [openSockets, silentSockets]) {
        sockets.add(socket);
        listen(socket, "close", () => sockets.delete(socket));
      }
      listen(socket, "message", () => silentSockets.delete(socket) && noteLoadProgress());
      return socket;
    },
  });
}

function isInSight(/** @type {AnyElement} */ element, smallest = 0) {
  const box = overlap(boxOf(element), viewport());
  return Boolean(box) && Math.min(box.right - box.left, box.bottom - box.top) >= smallest && isShown(element);
}

/** Whether there is nothing in it to read or to use. A picture alone may be a logo. */
function isBare(/** @type {AnyElement} */ area) {
  const text = textOf(area, FEW_CHARACTERS);
  if (text && !LOADING_WORDS.test(text)) return false;
  return !outermostIn(area, CONTENT).some((each) => isInSight(each, SMALLEST_CONTENT_PX));
}

/** A spinner, a skeleton or a bar with no end. A dot that pulses is smaller. */
function showsBusySign() {
  const endless = document
    .getAnimations()
    .filter(({ playState, effect }) => playState === "running" && effect?.getTiming().iterations === Infinity);
  const signs = [...document.querySelectorAll(BUSY_MARK), ...endless.map(({ effect }) => effect.target)];
  return signs.some((each) => each && boxOf(each).width > SMALLEST_CONTENT_PX && isInSight(each));
}

function hasLoadingLine() {
  const pictures = [...document.querySelectorAll("img[alt], [role=img][aria-label]")];
  if (pictures.some((each) => LOADING_WORDS.test(each.alt ?? each.ariaLabel) && isInSight(each))) return true;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < FEW_CHARACTERS && texts.nextNode(); count++) {
    const { nodeValue, parentElement } = texts.currentNode;
    if (LOADING_WORDS.test(nodeValue.trim()) && !parentElement.closest(CONTENT) && isInSight(parentElement))
      return true;
  }
  return false;
}

/** How long it may stay as it is, while there is work that could fill it. 0 for a page that is no shell. */
function shellPatience(awaitsScript, awaitsReply) {
  const area = [...document.querySelectorAll(APP_AREA)].findLast((each) => each.checkVisibility());
  if (textOf(area ?? document.body, FEW_CHARACTERS + 1).length > FEW_CHARACTERS)
    return (awaitsScript || openSockets.size) && showsBusySign() ? PARTLY_FILLED_MS : 0;
  if (isBare(document.body)) return EMPTY_SHELL_MS;
  if (showsBusySign() || (area && isBare(area)) || hasLoadingLine()) return PARTLY_FILLED_MS;
  return awaitsReply || silentSockets.size ? FIRST_REPLY_MS : openSockets.size ? NEXT_MESSAGE_MS : 0;
}

/** Time in which the page's scripts, or the computer, were too busy to look does not count. */
function idleTime() {
  const size = document.getElementsByTagName("*").length;
  // A ticker changes the page too, but does not make it grow.
  if (size > shell.largestSize) [shell.largestSize, loadProgressAt] = [size, now()];
  const progressAt = Math.max(loadProgressAt, action.progressAt);
  shell.idleFor = progressAt > shell.lookedAt ? 0 : shell.idleFor + Math.min(now() - shell.lookedAt, LONGEST_LOOK_MS);
  shell.lookedAt = now();
  return shell.idleFor;
}

/** Whether the action has set one that ends within so many milliseconds. */
const isTimerDue = (within) =>
  [...timerJobs.values()].some((job) => job.action === action.number && !job.loops && job.dueAt < now() + within);

/** Only Python knows whether a script is on its way. */
function awaitsShell(awaitsScript) {
  if (!isFirstLoad() || !document.body || parsedAt === null || !document.scripts.length) return false;
  // Requests that look like a loop count too: an app may have one address for everything.
  const awaitsReply = [...awaitedJobs].some((job) => job.isSent);
  const patience = shellPatience(awaitsScript, awaitsReply);
  shell.isUnfilled = false;
  if (!patience) return false;
  const left = patience - idleTime();
  const hasWork =
    awaitsScript || awaitsReply || isTimerDue(left) || openSockets.size > 0 || shell.idleFor < UNSEEN_WORK_MS;
  shell.isUnfilled = patience > FIRST_REPLY_MS && hasWork;
  return hasWork && left > 0 && now() - parsedAt < LONGEST_SHELL_MS;
}

const isUnfilled = () => isFirstLoad() && shell.isUnfilled;

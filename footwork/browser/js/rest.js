// Decides when the page has come to rest after an action, and which parts of it move by themselves.

const QUIET_MS = 30;
const QUIET_FRAMES = 2;
const LONGEST_MOTION_MS = 1000;
const DOCUMENT_MS = 8000;
const PICTURES_MS = 1000;
const INPUT_ECHO_MS = 100;
const RESTLESS_FOR_MS = 12000;
const BRIEF_MS = 5;
const REST_SLICE_MS = 250;
const MOVING_PROPERTY =
  /^(opacity|visibility|transform|translate|scale|(max)?(width|height)|top|left|right|bottom|margin|clipPath|grid)/i;

// A sandboxed document runs no timers or listeners, not even these.
const scriptsAreOff = () => matchMedia("(scripting: none)").matches;
/** @type {Stir} */
const stir = {
  at: -Infinity,
  frames: QUIET_FRAMES,
  inputAt: -Infinity,
  mutatedIn: null,
  rebuiltIn: null,
  pressedIn: null,
};
/** What is known of the document until it next changes. */
const untilChanged = new Map();
const selfChanges = new Map();
const scriptBegan = now();
let parsedAt = document.readyState === "loading" ? null : now();

function noteStir() {
  Object.assign(stir, { at: now(), frames: 0 });
}

function isRestless(element) {
  const changes = selfChanges.get(element);
  return Boolean(changes) && changes.count >= 2 && now() - changes.at < RESTLESS_FOR_MS;
}

function restlessElements() {
  for (const [element, { at }] of selfChanges) {
    if (!element.isConnected || now() - at > RESTLESS_FOR_MS) selfChanges.delete(element);
  }
  return [...selfChanges.keys()].filter(isRestless);
}

function onMutations(/** @type {MutationRecord[]} */ records) {
  untilChanged.clear();
  const targets = new Set(records.map(({ target }) => (target instanceof Element ? target : parentOf(target))));
  targets.delete(null);
  const inBackground = runningJob ? causeOf(runningJob) !== "action" : !action.underWay;
  const isEffect = runningJob ? !runningJob.loops : now() - stir.inputAt < INPUT_ECHO_MS;
  for (const target of targets) {
    if (inBackground) {
      // One change may be late content. A second, or one made by a loop, is a clock or a carousel.
      const count = (selfChanges.get(target)?.count ?? 0) + (runningJob?.loops ? 2 : 1);
      if (selfChanges.size < 500) selfChanges.set(target, { count, at: now() });
    } else if (isEffect || !isRestless(target)) {
      if (isEffect && (runningJob || !(selfChanges.get(target)?.count > 3))) selfChanges.delete(target);
      noteStir();
      stir.mutatedIn = action.number;
    }
  }
  if (!inBackground && records.some(({ type }) => type !== "attributes")) stir.rebuiltIn = action.number;
  watchForMessages(targets, records, action.underWay && !inBackground && (isEffect || ![...targets].every(isRestless)));
}

const mutationObserver = new MutationObserver(onMutations);
function watchMutations(root) {
  untilChanged.clear();
  mutationObserver.observe(root, { subtree: true, childList: true, characterDataOldValue: true, attributes: true });
}

/** @template T @param {() => T} work @returns {T} Spares a huge page the same scan at every step. */
function remembered(key, work) {
  if (parsedAt === null || !untilChanged.has(key)) untilChanged.set(key, work());
  return untilChanged.get(key);
}

// Watching the parser build a large page would slow it for nothing.
if (parsedAt !== null) watchMutations(document);
listen(document, "DOMContentLoaded", () => {
  parsedAt = action.progressAt = now();
  watchMutations(document);
});
listen(window, "scroll", () => {
  untilChanged.delete("screen");
  if (action.underWay) noteStir();
});
for (const type of ["pointerdown", "pointerup", "click", "keydown", "input", "change"]) {
  listen(window, type, (event) => {
    if (event.isTrusted) [runningJob, action.progressAt] = [null, now()];
    if (!runningJob) stir.inputAt = now();
    const isCommandKey = event.isTrusted && event.key?.length > 1;
    const isPress = type === "click" ? !event.target.matches?.("[type=checkbox], [type=radio]") : isCommandKey;
    if (isPress) stir.pressedIn = action.number;
  });
}

function beginAction({ inChat, approvedSockets = [] }) {
  handOverSeenMessages();
  Object.assign(action, {
    number: action.number + 1,
    inChat,
    underWay: true,
    progressAt: now(),
    rested: false,
    approvedSockets,
  });
  awaitedJobs.clear();
  askedInAction.clear();
  runningJob = guard = null;
}

function isAnimating() {
  return document.getAnimations().some((animation) => {
    if (animation.playState !== "running" || !animation.effect || animation.timeline !== document.timeline)
      return false;
    const { target } = animation.effect;
    if (!(Number(animation.effect.getComputedTiming().endTime) <= LONGEST_MOTION_MS) || !target || isRestless(target))
      return false;
    return animation.effect
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((name) => MOVING_PROPERTY.test(name)));
  });
}

/** A document that is streamed without end holds things up only at first. */
const isArriving = () =>
  (document.readyState === "loading" || (parsedAt === null && document.readyState !== "complete")) &&
  now() - scriptBegan < DOCUMENT_MS;

function isWorking() {
  if (isArriving()) return true;
  if (document.readyState === "interactive" && now() - (parsedAt ?? -Infinity) < PICTURES_MS) return true;
  return [...awaitedJobs].some((job) => now() < job.until);
}

/** A page that has only been loaded, or has taken a value without a stir, needs no frames drawn to be used. */
const isUnmoved = () => action.number === 1 || ![stir.pressedIn, stir.mutatedIn].includes(action.number);

function isBusy() {
  if (isWorking()) return true;
  if (now() - action.progressAt > LONGEST_MOTION_MS) return false;
  return now() - stir.at < QUIET_MS || stir.frames < QUIET_FRAMES || isAnimating();
}

/** Resolves once the next frame is drawn. Frames that are out of sight are never drawn. */
function nextFrame() {
  if (scriptsAreOff()) return Promise.resolve();
  return new Promise((resolve) => {
    onFrame(() => later(resolve));
    later(resolve, window === top && !document.hidden ? 500 : 50);
  });
}

/** Waits a short while at most, so that Python can watch for navigation and deadlines between calls. */
async function rest({ hurried, awaitsScript }) {
  if (scriptsAreOff()) return { busy: isArriving(), shows_pdf: showsPdf() };
  const until = now() + REST_SLICE_MS;
  const isBrief = () => hurried && isUnmoved();
  let busy = (isBrief() ? isWorking() : !action.rested || isBusy()) || awaitsShell(awaitsScript);
  while (busy && now() < until) {
    await (isBrief() ? new Promise((resolve) => later(resolve, BRIEF_MS)) : nextFrame());
    stir.frames += 1;
    lookAtMessages();
    busy = (isBrief() ? isWorking() : isBusy()) || awaitsShell(awaitsScript);
  }
  action.rested = !busy;
  const isPdf = showsPdf() && Math.min(innerWidth, innerHeight) >= SMALLEST_CONTENT_PX;
  const report = {
    busy,
    download_asked: downloadAsked,
    refused_address: refusedAddress,
    shows_pdf: isPdf,
    is_shell: isUnfilled(),
  };
  [downloadAsked, refusedAddress] = [false, ""];
  return report;
}

const isStillLoading = () =>
  document.readyState === "loading" || isUnfilled() || [...awaitedJobs].some((job) => job.isRequest);

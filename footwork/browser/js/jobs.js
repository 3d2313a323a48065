// Follows timers and requests back to what started them, so that only the last action's work is waited for.

const LONGEST_TIMER_MS = 1500;
const TIMER_CHAIN_MS = 2500;
// A loop may be a short countdown or may never end. Just under a second leaves clocks out.
const LOOP_MS = 950;
const READ_MS = 3000;
const WRITE_MS = 8000;
const SOCKET_REPLY_MS = 1000;
const MOST_QUESTIONS = 40;

// Loading the page counts as its first action. `inChat` is its number among all of the chat's.
/** @type {Action} */
const action = { number: 1, inChat: 0, underWay: true, progressAt: now(), rested: false, approvedSockets: [] };
const awaitedJobs = /** @type {Set<Job>} */ (new Set());
let runningJob = /** @type {Job} */ (null);

/** @returns {Job} */
function newJob(signature, repeats = false) {
  const parent = runningJob;
  const loops = repeats || Boolean(parent && (parent.loops || parent.trail.includes(signature)));
  return {
    action: parent ? parent.action : action.underWay ? action.number : 0,
    inChat: parent ? parent.inChat : action.underWay ? action.inChat : 0,
    chainBegan: parent ? parent.chainBegan : now(),
    trail: loops ? [] : [...(parent?.trail.slice(-8) ?? []), signature],
    loops,
  };
}

function awaitJob(/** @type {Job} */ job, until) {
  job.until = until;
  if (job.action === action.number) awaitedJobs.add(job);
}

/** What the page does from here to the end of this task, promise callbacks included, is the job's doing. */
function resumeJob(/** @type {Job} */ job) {
  if (awaitedJobs.delete(job) && !job.loops) action.progressAt = now();
  runningJob = job;
  const leave = () => runningJob === job && (runningJob = null);
  if (postTask) postTask(leave, { priority: "user-blocking" });
  else later(leave);
}
const postTask = window.scheduler?.postTask?.bind(window.scheduler);

/**
 * Has the action wait for the work, and for what the page does next with its result.
 * @template T
 */
function awaited(/** @type {Promise<T>} */ work) {
  const job = { ...newJob(""), loops: false, trail: [] };
  awaitJob(job, now() + WRITE_MS);
  return work.finally(() => resumeJob(job));
}

/** The outermost window of this site around this one. A frame may be removed at any moment. */
function lastingWindow() {
  let lasting = /** @type {Window} */ (window);
  while (lasting.frameElement) lasting = lasting.parent;
  return lasting;
}

const handovers = new Set();
/** Tells Python at once of something that would be lost if it waited to be asked. */
function handOver(/** @type {{kind: string} & Record<string, unknown>} */ what) {
  const sent = Promise.resolve(lastingWindow().__footworkHandOver?.(stringify(what, plainly))).catch(() => {});
  const job = newJob("");
  awaitJob(job, now() + READ_MS);
  handovers.add(sent);
  return sent.then(() => void [handovers.delete(sent), awaitedJobs.delete(job)]);
}

const timerJobs = /** @type {Map<number, Job>} */ (new Map());
function awaitTimer(/** @type {Job} */ job, delay) {
  job.dueAt = now() + delay;
  const inTime = job.dueAt <= job.chainBegan + (job.loops ? LOOP_MS : TIMER_CHAIN_MS);
  // A busy machine fires timers late.
  if (inTime && delay <= LONGEST_TIMER_MS) awaitJob(job, now() + delay + READ_MS);
}
for (const name of ["setTimeout", "setInterval"]) {
  const repeats = name === "setInterval";
  intercept(window, name, (proceed, [callback, wanted, ...rest]) => {
    const delay = Number(wanted) || 0;
    const isCode = typeof callback !== "function";
    const job = newJob(
      `${delay} ${isCode ? callback : Function.prototype.toString.call(callback).slice(0, 80)}`,
      repeats,
    );
    const fire = /** @this {unknown} */ function (...given) {
      resumeJob(job);
      if (repeats) awaitTimer(job, delay);
      else timerJobs.delete(id);
      return isCode ? undefined : Reflect.apply(callback, this, given);
    };
    // Code in a string has to be run by the browser, so a second timer stands in for it.
    const id = proceed(isCode ? callback : fire, wanted, ...rest);
    if (isCode) later(() => (timerJobs.has(id) && !repeats ? fire() : awaitedJobs.delete(job)), delay);
    timerJobs.set(id, job);
    awaitTimer(job, delay);
    return id;
  });
}
for (const name of ["clearTimeout", "clearInterval"]) {
  intercept(window, name, (proceed, args) => {
    awaitedJobs.delete(timerJobs.get(args[0]));
    timerJobs.delete(args[0]);
    return proceed(...args);
  });
}

const askedInAction = new Set();
/** An app with one address for everything asks it one thing after another. A poll asks the same, but for numbers. */
function asksSomethingNew(address, body) {
  if (typeof body !== "string" || askedInAction.size >= MOST_QUESTIONS) return false;
  const question = `${address} ${body.slice(0, 300)}`.replace(/[\w-]*\d[\w-]*/g, "");
  return !askedInAction.has(question) && Boolean(askedInAction.add(question));
}

function requestJob(method, address, body) {
  const job = newJob(String(address).split("?")[0]);
  const goesOn = causeOf(job) === "action" && asksSomethingNew(address, body);
  if (goesOn && job.loops) job.chainBegan = now();
  job.isSent = true;
  job.isRequest = goesOn || !job.loops;
  const patience = /^(get|head)$/i.test(method) ? READ_MS : WRITE_MS;
  awaitJob(job, job.isRequest ? now() + patience : job.chainBegan + LOOP_MS);
  return job;
}

/** An app with one address for everything looks like a loop, so what the action set going is its own until it ends. */
function causeOf(/** @type {Job} */ job) {
  if (job.action === action.number && (action.underWay || !job.loops)) return "action";
  return job.loops ? "loop" : "earlier";
}

/** Tells the hold on requests what led to one, in the fragment, which never goes to the site. */
function marked(method, address, /** @type {Job} */ job, isBeacon = false) {
  const cause = { loop: "loop", earlier: `earlier-${job.inChat}` }[causeOf(job)];
  const marks = [cause, isBeacon && "beacon"].filter(Boolean);
  const isPlain = (typeof address === "string" || address instanceof URL) && !/^(blob|data):/.test(String(address));
  if (!marks.length || !isPlain || /^(get|head)$/i.test(method)) return address;
  return `${String(address).split("#")[0]}#${marks.map((each) => `:footwork-${each}`).join("")}`;
}

const responseJobs = new WeakMap();
intercept(window, "fetch", (proceed, args) => {
  const [target, options] = args;
  const method = options?.method ?? target?.method ?? "get";
  const job = requestJob(method, target?.url ?? target, options?.body);
  return proceed(marked(method, target, job, options?.keepalive), ...args.slice(1))
    .then((response) => {
      responseJobs.set(response, job);
      return response;
    })
    .finally(() => resumeJob(job));
});
// A body that is read whole is waited for. One that is read as a stream may never end.
for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
  intercept(Response.prototype, name, (proceed, args, response) => {
    const job = responseJobs.get(response);
    if (!job) return proceed(...args);
    awaitJob(job, job.until);
    return proceed(...args).finally(() => resumeJob(job));
  });
}

const openedRequests = new WeakMap();
intercept(XMLHttpRequest.prototype, "open", (proceed, args, request) => {
  if (!openedRequests.has(request)) {
    listen(request, "readystatechange", () => {
      const { job } = openedRequests.get(request);
      if (job && request.readyState === XMLHttpRequest.DONE) resumeJob(job);
    });
  }
  awaitedJobs.delete(openedRequests.get(request)?.job);
  openedRequests.set(request, { args });
  const [method, address, ...rest] = args;
  return proceed(method, marked(method, address, newJob(String(address).split("?")[0])), ...rest);
});
intercept(XMLHttpRequest.prototype, "send", (proceed, args, request) => {
  const opened = openedRequests.get(request);
  if (opened && opened.args[2] !== false) opened.job = requestJob(opened.args[0], opened.args[1], args[0]);
  return proceed(...args);
});

const socketJobs = new WeakMap();
intercept(WebSocket.prototype, "send", (proceed, args, socket) => {
  if (!socketJobs.has(socket)) listen(socket, "message", () => awaitedJobs.delete(socketJobs.get(socket)));
  awaitedJobs.delete(socketJobs.get(socket));
  const job = newJob(socket.url);
  socketJobs.set(socket, job);
  awaitJob(job, job.chainBegan + SOCKET_REPLY_MS);
  return proceed(...args);
});

// Holds websocket messages until Python lets them go, since DevTools cannot.

const ownSockets = new Set();
// The text last entered in each field. A page often empties the field before it sends that.
const lastEntered = new Map();
const TOGGLE = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]";

{
  const MOST_ENTRIES = 50;
  const SHORTEST_TELLING_TEXT = 3;
  const LONGEST_HEARTBEAT = 120;
  const LONGEST_BINARY_HEARTBEAT = 3;
  const MOST_HABITS = 200;
  const MOST_BYTES_SHOWN = 20_000;
  const PING = /^(\w+:)?(ping|pong|heartbeat|keep[-_]?alive)$/i;

  window.addEventListener(
    "input",
    (event) => {
      const element = event.composedPath()[0];
      const text = element.isContentEditable
        ? element.textContent
        : element.matches?.(`select, ${TOGGLE}`)
          ? ""
          : element.value;
      lastEntered.delete(element);
      lastEntered.set(element, String(text ?? "").trim());
      if (lastEntered.size > MOST_ENTRIES) lastEntered.delete(lastEntered.keys().next().value);
    },
    true,
  );

  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(original, args, kind) {
      const socket = Reflect.construct(original, args, kind);
      ownSockets.add(socket.url);
      return socket;
    },
  });

  /** The message's JSON, which Socket.IO puts after a number; or else the message itself. */
  function contentOf(/** @type {string} */ message) {
    try {
      return JSON.parse(message.replace(/^\d+(?=[[{])/, ""));
    } catch {
      return message;
    }
  }

  const leavesOf = (value) =>
    value && typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [String(value)];

  function holdsTypedText(message) {
    const parts = [message, ...leavesOf(contentOf(message))];
    const isIn = (/** @type {string} */ text) =>
      parts.some((part) => (text.length < SHORTEST_TELLING_TEXT ? part.trim() === text : part.includes(text)));
    return [...lastEntered.values()].some((text) => text && isIn(text));
  }

  function isHeartbeat(/** @type {string} */ message) {
    if (message.length > LONGEST_HEARTBEAT) return false;
    // biome-ignore lint/suspicious/noControlCharactersInRegex: the last is SignalR's, which ends in one.
    if (/^(\d{0,2}|\{\}|\[\]|\{"type":6\}\x1e)$/.test(message.trim())) return true;
    const content = contentOf(message);
    // Socket.IO names its event first in a list, and Phoenix fourth.
    const kinds = Array.isArray(content)
      ? [content[0], content[3]]
      : [content, content?.type, content?.event, content?.op, content?.action];
    return kinds.some((kind) => typeof kind === "string" && PING.test(kind.trim()));
  }

  function describeMessage(data) {
    if (typeof data === "string") return { text: data, is_whole: true };
    if (data instanceof Blob) return { is_whole: false };
    const bytes = ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data);
    return {
      data: btoa(String.fromCharCode(...bytes.subarray(0, MOST_BYTES_SHOWN))),
      is_whole: bytes.length <= MOST_BYTES_SHOWN,
    };
  }

  // What the page sent before anyone acted on it, without counters and clocks.
  const habits = new Set();
  const habitOf = (data) =>
    typeof data === "string" ? data.slice(0, 1000).replace(/\d+/g, "") : (data.byteLength ?? data.size);
  const isHabit = (data) => habits.has(habitOf(data)) || data.byteLength <= LONGEST_BINARY_HEARTBEAT;

  const maySend = async (message) => window.__footworkMaySend(message);
  // For each socket, the end of its line of held messages, which keep their order.
  const lines = new WeakMap();

  function whenItsTurn(socket, work) {
    const turn = (lines.get(socket) ?? Promise.resolve()).then(work).catch(() => {});
    lines.set(socket, turn);
    turn.then(() => lines.get(socket) === turn && lines.delete(socket));
  }

  intercept(WebSocket.prototype, "send", (proceed, args, socket) => {
    // Nobody has acted on it yet. A frame cannot tell, since the press may have been in its parent.
    const isLoading = action.number === 1 && window === top;
    if (isLoading && args[0] && habits.size < MOST_HABITS) habits.add(habitOf(args[0]));
    if (isLoading || socket.readyState !== WebSocket.OPEN) return proceed(...args);
    const isBinary = ArrayBuffer.isView(args[0]) || args[0] instanceof ArrayBuffer;
    const data = isBinary ? structuredClone(args[0]) : args[0] instanceof Blob ? args[0] : String(args[0]);
    const isTyped = typeof data === "string" && holdsTypedText(data);
    const job = newJob(socket.url);
    const isUpkeep = (causeOf(job) === "loop" && isHabit(data)) || (typeof data === "string" && isHeartbeat(data));
    if (isUpkeep && !isTyped) return proceed(...args);
    // A page that leaves right after it sends could not wait for an answer.
    const isApproved = action.underWay && action.approvedSockets.includes(socket.url) && !lines.has(socket);
    const message = {
      url: socket.url,
      cause: causeOf(job),
      action_number: job.inChat,
      has_gone: isApproved,
      ...describeMessage(data),
    };
    const answer = maySend(message).catch(() => false);
    if (isApproved) return proceed(...args);
    awaitJob(job, Infinity);
    whenItsTurn(socket, async () => {
      const mayGo = await answer;
      // The wait for its reply starts now, and is no loop of the wait that has just ended.
      resumeJob(Object.assign(job, { trail: [], chainBegan: now() }));
      if (mayGo) proceed(data);
    });
  });

  intercept(WebSocket.prototype, "close", (proceed, args, socket) =>
    lines.has(socket) ? whenItsTurn(socket, () => proceed(...args)) : proceed(...args),
  );
}

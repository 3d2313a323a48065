// The line to the chat's browser. It is open only while the picture can be seen, since that is what starts the capture.

const LONGEST_RETRY_MS = 5000;

/** @type {WebSocket} */
let socket = null;
let wanted = null;
/** @type {LiveHandlers} */
let listener = null;
let retry = { timer: 0, after: 0 };

export function send(type, more = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...more }));
}

/**
 * Besides `frame` and `lost`, there is a handler for each type of message.
 * @param {LiveHandlers} handlers
 */
export function listen(handlers) {
  listener = handlers;
}

/** With null, hangs up. */
export function connectTo(chat) {
  if (chat === wanted) return;
  wanted = chat;
  retry.after = 0;
  dial();
}

function dial() {
  clearTimeout(retry.timer);
  socket?.close();
  socket = null;
  if (!wanted) return;
  const line = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/footwork/chats/${wanted}/live`));
  line.onmessage = async ({ data }) => {
    if (socket !== line) return;
    retry.after = 0;
    if (typeof data === "string") {
      const message = JSON.parse(data);
      return listener[message.type](message);
    }
    try {
      await listener.frame(data);
    } finally {
      // The next picture is sent only now, so a slow device skips pictures and never falls behind.
      if (socket === line) send("drawn");
    }
  };
  line.onclose = () => {
    if (socket !== line) return;
    listener.lost();
    const after = Math.min(retry.after * 2 + 250, LONGEST_RETRY_MS);
    retry = { timer: setTimeout(dial, after), after };
  };
}

// Messages among the page's parts and the server. Chainlit passes window messages to the server, and the server's back.

/**
 * @template {keyof Messages} Name
 * @param {Name} name
 * @param {Messages[Name]} [fields]
 */
export function sendMessage(name, fields) {
  window.postMessage({ footwork: name, ...fields }, location.origin);
}

/**
 * @template {keyof Messages} Name
 * @param {Name} name
 * @param {(fields: Messages[Name]) => unknown} handler
 */
export function onMessage(name, handler) {
  window.addEventListener("message", ({ source, data }) => {
    if (source === window && data?.footwork === name) handler(data);
  });
}

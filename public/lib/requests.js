// Every HTTP request to Footwork goes through here.

export const NO_ANSWER = "Footwork did not answer; check that it is still running.";
const TRY_AGAIN = "Footwork did not answer; check that it is running, and try again.";

/**
 * The response, or null when Footwork cannot be reached.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export const request = (path, options) => fetch(path, options).catch(() => /** @type {Response} */ (null));

/**
 * Never throws. `answer` is the reply's JSON, and is missing when there is none.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function requestJson(path, options) {
  const response = await request(path, options);
  return { ok: Boolean(response?.ok), status: response?.status, answer: await response?.json().catch(() => null) };
}

/**
 * Never throws. A file or a form is sent as it is, and anything else as JSON.
 * @param {string} path
 * @param {object} [values]
 */
export function tryPost(path, values) {
  const body = values instanceof Blob || values instanceof URLSearchParams ? values : JSON.stringify(values);
  return requestJson(path, { method: "POST", body });
}

/**
 * Returns the reply's JSON, or throws what the server said was wrong, with the reply's fields on the error.
 * @param {string} path
 * @param {object} [values]
 */
export async function post(path, values = {}, noAnswer = TRY_AGAIN) {
  const { ok, answer } = await tryPost(path, values);
  if (!answer) throw new Error(noAnswer);
  if (!ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

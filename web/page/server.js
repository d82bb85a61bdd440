// Requests to `fewest serve`.

/** @import { Send } from "./types" */

import { cancelled, Refusal, TOO_LARGE } from "./refusal.js";
import { say } from "./words.js";

/** Milliseconds between looks at a search's progress. */
const POLL = 250;
/** Milliseconds between looks for a server that has stopped. */
const LOOKOUT = 1000;

let lookout = 0;
let onReturn = () => {};

/** @param {() => void} listener Hears that the server answers again, after it did not. */
export function whenServerReturns(listener) {
  onReturn = listener;
}

function stopped() {
  const look = () => post("progress", {}).catch(() => {});
  lookout ||= window.setInterval(look, LOOKOUT);
  return new Refusal(0, { message: say().offline });
}

/**
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal] Aborting also stops the server's work.
 */
async function post(route, request, signal) {
  const headers = { "Content-Type": "application/json" };
  const details = { method: "POST", headers, body: JSON.stringify(request), signal };
  const response = await fetch(`api/${route}`, details).catch(() => {
    throw signal?.aborted ? cancelled() : stopped();
  });
  if (lookout) {
    clearInterval(lookout);
    lookout = 0;
    onReturn();
  }
  if (response.ok) return response;
  const message = response.status === TOO_LARGE ? say().tooLarge : response.statusText;
  throw new Refusal(response.status, await response.json().catch(() => ({ message })));
}

/** @type {Send} */
export async function overHttp(route, request, { signal, stop, onProgress }) {
  if (stop?.aborted) throw cancelled();
  const ticket = String(Math.random());
  const about = (/** @type {string} */ what) =>
    post(what, { ticket })
      .then((response) => response.json())
      .catch(() => null);
  // A search that the server has not heard of yet can only be abandoned.
  const abandon = new AbortController();
  const cancel = async () => (await about("cancel")) || abandon.abort();
  stop?.addEventListener("abort", cancel);
  let running = true;
  const watch = async () => {
    const progress = await about("progress");
    if (progress && running) onProgress?.(progress);
  };
  const watching = onProgress && setInterval(watch, POLL);
  try {
    const either = AbortSignal.any(signal ? [signal, abandon.signal] : [abandon.signal]);
    const response = await post(route, { ...request, ticket }, either);
    const missing = JSON.parse(response.headers.get("missing-glyphs") ?? "[]");
    return { body: await response.blob(), missing: String.fromCodePoint(...missing) };
  } finally {
    running = false;
    clearInterval(watching);
    stop?.removeEventListener("abort", cancel);
  }
}

// Requests to the server that sent this page.

/** @import { Problem } from "./types" */

import { say } from "./words.js";

/** The server no longer keeps this game; opening it again brings it back. */
export const GONE = 410;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {Problem} problem
   */
  constructor(status, problem) {
    super([problem.message, problem.hint].filter(Boolean).join(" — "));
    this.status = status;
    this.problem = problem;
  }
}

/**
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal] Aborting also stops the server's search.
 */
export async function post(name, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`api/${name}`, request).catch((error) => {
    throw signal?.aborted ? error : new Refusal(0, { message: say().offline });
  });
  if (response.ok) return response;
  const message = response.status === 413 ? say().tooLarge : response.statusText;
  throw new Refusal(response.status, await response.json().catch(() => ({ message })));
}

/**
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function call(name, body, signal) {
  return (await post(name, body, signal)).json();
}

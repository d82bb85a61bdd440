// A request that was not met.

/** @import { Problem } from "./types" */

import { say } from "./words.js";

/** The engine no longer keeps this game; opening it again brings it back. */
export const GONE = 410;
export const TOO_LARGE = 413;
export const BAD_INPUT = 422;
/** The search was cancelled, and its answer could not be had. */
export const CANCELLED = 499;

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

export const cancelled = () => new Refusal(CANCELLED, { message: say().cancelled });

/**
 * @param {unknown} error
 * @param {number} status
 */
export const hasStatus = (error, status) => error instanceof Refusal && error.status === status;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

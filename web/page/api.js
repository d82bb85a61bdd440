// Requests to the engine, which is either the server that sent this page or WebAssembly in workers.

/** @import { Options } from "./types" */

import { overHttp } from "./server.js";
import { inWorkers } from "./workers.js";

/** web/build marks the static page so. */
export const isStatic =
  document.querySelector("meta[name=engine]")?.getAttribute("content") === "worker";

/** Sends a request, and gives the body of its reply. A failure is a `Refusal`. */
export const send = isStatic ? inWorkers() : overHttp;

/**
 * @param {string} route
 * @param {object} request
 * @param {Options} [options]
 */
export async function call(route, request, options = {}) {
  return JSON.parse(await (await send(route, request, options)).body.text());
}

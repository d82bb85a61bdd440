// Requests to the engine as WebAssembly.
//
// A worker does one thing at a time and cannot be interrupted. So one keeps the games, and each
// search gets another, which is given a copy of the game and is ended if the search is called off.

/** @import { FromWorker, Send, ToWorker } from "./types" */

import { BAD_INPUT, cancelled, GONE, Refusal, TOO_LARGE } from "./refusal.js";
import { say } from "./words.js";

/** What each request may take. A phone has less memory to give than a server. */
const LIMITS = { seconds: 30, megabytes: 512 };
const MOST_REQUEST_BYTES = 1 << 20;
const MOST_SCREENSHOT_BYTES = 8 << 20;
const MOST_IDLE = 3;
/** Milliseconds that unwanted work gets to end, so that its worker need not be replaced. */
const PATIENCE = 200;
/** A worker never gives memory back, so one that has searched this long is kept only for a purpose. */
const LONG_SEARCH = 3000;

/** Fetched once, so that new workers need no network. */
async function load() {
  const get = async (/** @type {string} */ name) => {
    const response = await fetch(name).catch(() => null);
    if (!response?.ok) throw new Refusal(0, { message: say().noEngine });
    return response.arrayBuffer();
  };
  const [script, binary] = await Promise.all([get("engine.js"), get("engine_bg.wasm")]);
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return { url, module: await WebAssembly.compile(binary) };
}

class Engine {
  #worker;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(message: FromWorker) => void} */
  #listen = () => {};
  alive = true;
  /** The game that it holds a copy of, and the copy. */
  original = "";
  copy = "";
  /** @type {string | undefined} */
  purpose;

  /** @param {Awaited<ReturnType<typeof load>>} program */
  constructor({ url, module }) {
    this.#worker = new Worker(url);
    this.#worker.onmessage = ({ data }) => this.#listen(data);
    this.#worker.onerror = ({ message }) => this.#listen({ crash: message });
    this.#post({ module, ...LIMITS });
  }

  /** @param {ToWorker} message */
  #post(message) {
    this.#worker.postMessage(message);
  }

  end() {
    this.alive = false;
    this.#worker.terminate();
  }

  /** @type {Send} */
  send(route, request, options) {
    const reply = this.#queue.then(() => this.#handle(route, request, options));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  /** @type {Send} */
  async #handle(route, details, { signal, stop, onProgress }) {
    if (signal?.aborted || stop?.aborted) throw cancelled();
    if (!this.alive) throw new Refusal(GONE, { message: say().cancelled });
    const request = JSON.stringify(details);
    if (request.length > (route === "screenshot" ? MOST_SCREENSHOT_BYTES : MOST_REQUEST_BYTES))
      throw new Refusal(TOO_LARGE, { message: say().tooLarge });
    const done = new AbortController();
    let waiting = 0;
    /** @type {FromWorker} */
    const { reply, crash } = await new Promise((resolve) => {
      const giveUp = () => resolve({});
      stop?.addEventListener("abort", giveUp, done);
      const wait = () => {
        waiting = window.setTimeout(giveUp, PATIENCE);
      };
      signal?.addEventListener("abort", wait, done);
      this.#listen = (message) =>
        message.progress ? onProgress?.(message.progress) : resolve(message);
      this.#post({ route, request });
    });
    done.abort();
    clearTimeout(waiting);
    if (!reply) {
      this.end();
      throw crash === undefined ? cancelled() : new Refusal(500, { message: say().crashed });
    }
    const body = new Blob([reply.body], { type: reply.kind });
    if (reply.status !== 200) throw new Refusal(reply.status, JSON.parse(await body.text()));
    return { body, missing: "" };
  }

  /** @type {Send} */
  async search(route, request, options) {
    const { signal, stop, game } = options;
    if (!game) throw new Error("a search needs a game");
    if (this.original !== game.table) {
      const opening = { ...game.opening, moves: [], at: 0, replaces: this.copy };
      const opened = JSON.parse(
        await (await this.send("open", opening, { signal, stop })).body.text(),
      );
      if (!opened.game) throw new Refusal(BAD_INPUT, opened.error);
      [this.original, this.copy] = [game.table, opened.game.table];
    }
    await this.send("act", { table: this.copy, line: game.line }, { signal, stop });
    return this.send(route, { ...request, table: this.copy }, options);
  }
}

/** @returns {Send} */
export function inWorkers() {
  const program = load();
  /** @type {Engine | undefined} */
  let keeper;
  /** @type {Engine[]} */
  const idle = [];
  // The page's own script must not wait for this, and works without it.
  program.then(() => navigator.serviceWorker?.register("offline.js")).catch(() => {});

  return async (route, request, options) => {
    const loaded = await program;
    const { game, purpose } = options;
    if (!game) {
      if (!keeper?.alive) keeper = new Engine(loaded);
      return keeper.send(route, request, options);
    }
    // A worker that has a purpose keeps what it has learnt, and is not risked on another.
    const isFree = (/** @type {Engine} */ engine) =>
      !engine.purpose || engine.original !== game.table;
    const places = [
      idle.findIndex((engine) => engine.original === game.table && engine.purpose === purpose),
      idle.findIndex(isFree),
    ];
    const place = places.find((index) => index >= 0);
    const engine = idle.splice(place ?? idle.length, 1)[0] ?? new Engine(loaded);
    engine.purpose = purpose;
    const began = performance.now();
    try {
      return await engine.search(route, request, options);
    } finally {
      if (engine.alive && (purpose || performance.now() - began < LONG_SEARCH)) idle.push(engine);
      else engine.end();
      if (idle.length > MOST_IDLE) idle.shift()?.end();
    }
  };
}

// The worker that answers the page's requests. web/build puts the engine's bindings before this.

/** @import { FromWorker, ToWorker, WasmEngine } from "../page/types" */

/** @type {WasmEngine | undefined} */
let engine;

/**
 * @param {FromWorker} message
 * @param {Transferable[]} transfer
 */
const send = (message, transfer = []) => postMessage(message, { transfer });

Object.assign(globalThis, {
  reportProgress: (/** @type {string} */ json) => send({ progress: JSON.parse(json) }),
});

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  try {
    if ("module" in data) {
      wasm_bindgen.initSync({ module: data.module });
      engine = new wasm_bindgen.Engine(data.seconds, data.megabytes);
    } else if (engine) {
      const reply = engine.handle(data.route, data.request);
      const { status, kind, body } = reply;
      reply.free();
      send({ reply: { status, kind, body } }, [body.buffer]);
    } else {
      send({ crash: "the engine did not start" });
    }
  } catch (error) {
    engine = undefined;
    send({ crash: String(error) });
  }
});

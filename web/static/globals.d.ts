// What web/build puts before the two scripts here, and the little that they use of a service worker.

import type { WasmEngine } from "../page/types";

declare global {
  const VERSION: string;
  const FILES: string[];
  const wasm_bindgen: {
    initSync(options: { module: WebAssembly.Module }): unknown;
    Engine: new (seconds: number, megabytes: number) => WasmEngine;
  };
}

export interface Lifecycle {
  waitUntil(work: Promise<unknown>): void;
}

export interface Interception {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

export interface ServiceScope {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: Lifecycle) => void): void;
  addEventListener(type: "fetch", listener: (event: Interception) => void): void;
}

// A service worker that keeps the studio's files, so that it opens without a network.
// web/build puts VERSION and FILES before this.

/** @import { Lifecycle, Interception, ServiceScope } from "./globals" */

const service = /** @type {ServiceScope} */ (/** @type {unknown} */ (globalThis));
/** Other copies of the studio may share this origin. */
const FAMILY = `fewest ${service.registration.scope} `;

service.addEventListener("install", (/** @type {Lifecycle} */ event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  const kept = caches.open(FAMILY + VERSION).then((cache) => cache.addAll(requests));
  event.waitUntil(kept.then(() => service.skipWaiting()));
});

service.addEventListener("activate", (/** @type {Lifecycle} */ event) => {
  const isOld = (/** @type {string} */ name) =>
    name.startsWith(FAMILY) && name !== FAMILY + VERSION;
  const drop = (/** @type {string[]} */ names) =>
    Promise.all(names.filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(drop));
});

service.addEventListener("fetch", (/** @type {Interception} */ event) => {
  const kept = caches.match(event.request, { cacheName: FAMILY + VERSION, ignoreSearch: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});

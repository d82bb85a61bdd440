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
  // A host may have redirected the request that filled the cache, and a browser opens no page from
  // a response that says so. A copy does not.
  event.respondWith(kept.then((hit) => (hit ? new Response(hit.body, hit) : fetch(event.request))));
});

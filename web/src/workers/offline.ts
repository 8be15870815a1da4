// The service worker, which keeps one whole version of the site.

export {};

declare const self: ServiceWorkerGlobalScope;
declare const FILES: string[];
declare const VERSION: string;

const PREFIX = `fourline ${self.registration.scope} `;
const CACHE = PREFIX + VERSION;

async function store(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
}

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const isPage = request.url.split("?")[0] === self.registration.scope;
  const stored = await caches.match(isPage ? "index.html" : request, { cacheName: CACHE, ignoreSearch: true });
  // A page may not be answered with a redirect, and some hosts redirect index.html.
  return stored ? new Response(stored.body, stored) : fetch(request);
}

self.oninstall = (event): void => event.waitUntil(store());
self.onactivate = (event): void => event.waitUntil(takeOver());
self.onfetch = (event): void => event.respondWith(answer(event.request));

// The service worker. The page comes from the network if it can, so that a reload gives the newest build; otherwise it
// comes from here, with the files of its own build.

export {};

declare const self: ServiceWorkerGlobalScope;
/** Each address, with the checksum of its contents. */
declare const FILES: [string, string][];
declare const PAGE: string;
declare const VERSION: string;

const PREFIX = `fourline ${self.registration.scope} `;
const CACHE = PREFIX + VERSION;
/** Milliseconds to wait for a network that may be there only in name. */
const PATIENCE = 3000;

function isNamedAfterContents(url: string): boolean {
  return url.startsWith(`${self.registration.scope}assets/`);
}

async function store(): Promise<void> {
  const cache = await caches.open(CACHE);
  const keep = async ([address, integrity]: [string, string]): Promise<void> => {
    const url = new URL(address, self.registration.scope).href;
    // The book seldom changes from one build to the next.
    const known = isNamedAfterContents(url) && (await caches.match(url, { ignoreVary: true }));
    await (known ? cache.put(url, known) : cache.add(new Request(url, { integrity, cache: "no-cache" })));
  };
  await Promise.all(FILES.map(keep)).catch(async (error) => {
    // Half a build must not be taken for the one before the next.
    await caches.delete(CACHE);
    throw error;
  });
  await self.skipWaiting();
}

async function takeOver(): Promise<void> {
  // The build before this one stays, for a tab that still has it open.
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function page(request: Request): Promise<Response> {
  const fromNetwork = fetch(request, { cache: "no-cache" }).catch(() => undefined);
  const fresh = await Promise.race([fromNetwork, new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE))]);
  return fresh && fresh.status < 400 ? fresh : new Response(PAGE, { headers: { "content-type": "text/html" } });
}

async function file(request: Request): Promise<Response> {
  const where = isNamedAfterContents(request.url) ? {} : { cacheName: CACHE };
  return (await caches.match(request, { ...where, ignoreVary: true })) ?? fetch(request);
}

function answer(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  const isPage = ["", "index.html"].some((name) => origin + pathname === self.registration.scope + name);
  return isPage ? page(request) : file(request);
}

self.oninstall = (event): void => event.waitUntil(store());
self.onactivate = (event): void => event.waitUntil(takeOver());
self.onfetch = (event): void => event.respondWith(answer(event.request));

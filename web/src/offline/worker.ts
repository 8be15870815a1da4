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

function isBook(address: string): boolean {
  return address.endsWith(".book");
}

/** These are large, and the page can begin without them. */
function canWait([address]: [string, string]): boolean {
  return /(7x6\.book|reader\.wasm|\.png)$/.test(address);
}

function checkedRequest([address, integrity]: [string, string]): Request {
  return new Request(new URL(address, self.registration.scope), { integrity, cache: "no-cache" });
}

/** Says whether the file was kept already. */
async function keep(file: [string, string]): Promise<boolean> {
  const cache = await caches.open(CACHE);
  const request = checkedRequest(file);
  if (await cache.match(request.url, { ignoreVary: true })) return true;
  // A book seldom changes from one build to the next.
  const known = isNamedAfterContents(request.url) && (await caches.match(request.url, { ignoreVary: true }));
  if (known) await cache.put(request.url, known);
  // Few visitors want the book of another board than 7x6, so that is fetched only when one does.
  else if (canWait(file) || !isBook(request.url)) await cache.add(request);
  return false;
}

async function store(): Promise<void> {
  // A first visit gets the page at once. A new build must be whole before it takes the place of one that works.
  const files = FILES.filter((file) => self.registration.active || !canWait(file));
  await Promise.all(files.map(keep)).catch(async (error) => {
    // Half a build must not be taken for the one before the next.
    await caches.delete(CACHE);
    throw error;
  });
  await self.skipWaiting();
}

let completing: Promise<boolean[]> | undefined;

/** Keeps the files that could wait, once for all who ask, and then tells the page whether it had them all before. */
async function complete(page: MessagePort | undefined): Promise<void> {
  completing ??= Promise.all(FILES.filter(canWait).map(keep)).finally(() => (completing = undefined));
  page?.postMessage((await completing).every(Boolean));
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
  const kept = await caches.match(request, { ...where, ignoreVary: true });
  const book = FILES.find(([address]) => isBook(address) && request.url.endsWith(address));
  if (kept || !book) return kept ?? fetch(request);

  const response = await fetch(checkedRequest(book));
  // A full disk must not cost the answer.
  await (await caches.open(CACHE)).put(request.url, response.clone()).catch(() => {});
  return response;
}

function answer(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  const isPage = ["", "index.html"].some((name) => origin + pathname === self.registration.scope + name);
  return isPage ? page(request) : file(request);
}

self.oninstall = (event): void => event.waitUntil(store());
self.onactivate = (event): void => event.waitUntil(takeOver());
self.onmessage = (event): void => event.waitUntil(complete(event.ports[0]));
self.onfetch = (event): void => event.respondWith(answer(event.request));

// Getting the page ready to work offline.

import { signal } from "@preact/signals";

/** "just ready" is "ready" in the visit that stored the last file. */
export const offlineStatus = signal<"unavailable" | "downloading" | "ready" | "just ready">("unavailable");

/** Has the service worker keep the page at once, and once `bookIsHere`, all the rest. */
export async function prepareForOffline(bookIsHere: Promise<unknown>): Promise<void> {
  const workers = navigator.serviceWorker;
  // Without one, only working offline is lost.
  if (!(await workers?.register("offline.js").catch(() => undefined))) return;
  offlineStatus.value = "downloading";
  await bookIsHere;
  const askToComplete = async (): Promise<void> => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: wasComplete }: MessageEvent<boolean>): void => {
      if (offlineStatus.peek() === "downloading") offlineStatus.value = wasComplete ? "ready" : "just ready";
    };
    (await workers.ready).active?.postMessage("complete", [port2]);
  };
  workers.addEventListener("controllerchange", askToComplete);
  addEventListener("online", askToComplete);
  await askToComplete();
}

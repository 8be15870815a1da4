// Workers and files in a browser. `node.ts` has the same functions, and the build picks one.

import { locate } from "../locate.js";
import type { FromWorker, WorkerHandle } from "../messages.js";

export { readBytes } from "./fetch.js";

/** A page shares its machine, and a phone has little memory. */
export function defaultWorkers(): number {
  return Math.min(navigator.hardwareConcurrency || 1, 4);
}

let importer: string | undefined;

/** A worker's script must be on the page's own origin, but it may import one from another. */
function onOwnOrigin(script: URL): URL | string {
  if (script.origin === location.origin) return script;
  importer ??= URL.createObjectURL(new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" }));
  return importer;
}

export function startWorker(onMessage: (message: FromWorker) => void): WorkerHandle {
  // Bundlers find the script by this very expression, which is relative to the built one.
  const script = locate(() => new URL("./browser-worker.js", import.meta.url));
  const worker = new Worker(onOwnOrigin(script), { type: "module" });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onMessage({ kind: "crashed", data: event.message || `cannot load ${script}` });
  };
  return { post: (message) => worker.postMessage(message), setBusy: () => {}, terminate: () => worker.terminate() };
}

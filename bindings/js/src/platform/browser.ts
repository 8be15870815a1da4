// Workers and files in a browser. `node.ts` has the same functions, and the build picks one.

import type { FromWorker, WorkerHandle } from "../messages.js";

export { readBytes } from "./fetch.js";

export function startWorker(onMessage: (message: FromWorker) => void): WorkerHandle {
  // Bundlers find the script by this very expression, which is relative to the built one.
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onMessage({ kind: "crashed", data: event.message || "its script did not load" });
  };
  return { post: (message) => worker.postMessage(message), setBusy: () => {}, terminate: () => worker.terminate() };
}

// Workers and files in Node. `browser.ts` has the same functions, and the build picks one.

import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { causeOf } from "../errors.js";
import { locate } from "../locate.js";
import type { FromWorker, WorkerHandle } from "../messages.js";

export function defaultWorkers(): number {
  return availableParallelism();
}

export function startWorker(onMessage: (message: FromWorker) => void): WorkerHandle {
  const script = locate(() => new URL("./node-worker.mjs", import.meta.url));
  // It would inherit flags that are meant for the main script, such as --input-type.
  const execArgv: string[] = [];
  // Its garbage is only messages, and by default it would keep tens of megabytes of them.
  const worker = new Worker(script, { execArgv, resourceLimits: { maxYoungGenerationSizeMb: 2 } });
  worker.on("message", onMessage);
  worker.on("error", (error) => onMessage({ kind: "crashed", data: causeOf(error) }));
  return {
    post: (message) => worker.postMessage(message),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    terminate: () => worker.terminate(),
  };
}

export function readBytes(address: URL): Promise<Uint8Array<ArrayBuffer>> {
  return readFile(address);
}

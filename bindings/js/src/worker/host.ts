// What the WebAssembly module imports. `rust/search/host.rs` is the other side.

import type { Reply, Request } from "../../generated/search.js";

export interface Job {
  request: Request;
  post(reply: Reply): void;
  isCancelled(): boolean;
}

/** JavaScript Promise Integration. With it, a search can wait for a promise, and so let messages in. */
const { Suspending, promising } = WebAssembly as {
  Suspending?: new (wait: () => Promise<boolean>) => unknown;
  promising?: (work: () => void) => () => Promise<void>;
};

export const hearsMessages = Suspending !== undefined;

let job: Job;

export async function run(work: () => void, next: Job): Promise<void> {
  job = next;
  await (promising ? promising(work) : work)();
}

export function currentRequest(): Request {
  return job.request;
}

export function postReply(reply: Reply): void {
  job.post(reply);
}

export function now(): number {
  return performance.now();
}

/** Lets other messages in. A timer would take 4 ms. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export const isCancelled: unknown = Suspending
  ? new Suspending(() => nextTask().then(() => job.isCancelled()))
  : () => job.isCancelled();

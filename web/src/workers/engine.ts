// The engine as a worker: each message in or out is a line of protocol.md.

import { causeOf, download, load, type Wasm } from "../wasm";

/** With these, a search can wait for a promise, and so hear `stop`. Older browsers lack them. */
const { Suspending, promising } = WebAssembly as {
  Suspending?: new (wait: () => Promise<void>) => WebAssembly.ImportValue;
  promising?: (call: (isStopped: boolean) => void) => (isStopped: boolean) => Promise<void>;
};

const waiting: { line: string; isStopped: boolean }[] = [];
let wasm: Wasm | undefined;
let isBusy = false;

/** Lets other messages in. A timer would take 4 ms. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

function fail(part: string): (error: unknown) => void {
  return (error) => postMessage(`info string ${part} failed: ${causeOf(error)}`);
}

async function work(): Promise<void> {
  if (isBusy || !wasm) return;
  isBusy = true;
  const obey = promising ? promising(wasm.exports.obey) : wasm.exports.obey;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    wasm.give(next.line);
    await obey(next.isStopped);
  }
  isBusy = false;
}

self.onmessage = ({ data }: MessageEvent<unknown>): void => {
  for (const line of String(data).split("\n")) {
    const command = line.trim().toLowerCase();
    if (command === "stop" || command === "quit") {
      for (const request of waiting) request.isStopped = true;
      wasm?.exports.stop();
      if (command === "quit") close();
    } else {
      waiting.push({ line, isStopped: false });
    }
  }
  work().catch(fail("engine"));
};

async function start(): Promise<void> {
  const loaded = await load((line) => postMessage(line), Suspending && new Suspending(nextTask));
  wasm = loaded;
  waiting.unshift({ line: `setoption name Seed value ${Math.floor(Math.random() * 2 ** 31)}`, isStopped: false });
  download("7x6.book")
    .then((bytes) => {
      loaded.give(new Uint8Array(bytes));
      loaded.exports.take_book();
    })
    .catch(fail("book"));
  await work();
}

start().catch(fail("engine"));

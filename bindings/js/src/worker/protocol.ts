// `engine.js`, the engine as a classic worker: each message in or out is a line of protocol.md.

import type { Reply, Request } from "../../generated/search.js";
import { causeOf } from "../errors.js";
import { readBytes } from "../platform/fetch.js";
import { instantiate, type Work } from "./module.js";

const MEGABYTES = 64;

interface Task {
  request: Request;
  isStopped: boolean;
}

const waiting: Task[] = [];
let running: Task | undefined;
let work: Work | undefined;

function fail(part: string, cause: string): void {
  postMessage(`info string ${part} failed: ${cause}`);
}

function tell(request: Request, reply: Reply): void {
  if (reply.kind === "output") postMessage(reply.data);
  else if (reply.kind === "failure") fail("book" in request ? "book" : "engine", reply.data.message);
  else if ("book" in request) postMessage("info string book loaded");
}

async function runAll(): Promise<void> {
  while (work && !running && waiting.length > 0) {
    const task = waiting.shift() as Task;
    const { request } = task;
    if ("obey" in request) request.obey.isStopped = task.isStopped;
    running = task;
    await work({ request, post: (reply) => tell(request, reply), isCancelled: () => task.isStopped });
    running = undefined;
  }
}

function wake(): void {
  runAll().catch((error) => fail("engine", causeOf(error)));
}

function putFirst(request: Request): void {
  waiting.unshift({ request, isStopped: false });
  wake();
}

self.onmessage = ({ data }: MessageEvent<unknown>) => {
  for (const line of String(data).split("\n")) {
    const command = line.trim().toLowerCase();
    if (command === "stop" || command === "quit") {
      for (const task of [running, ...waiting]) if (task && "obey" in task.request) task.isStopped = true;
      if (command === "quit") close();
    } else {
      waiting.push({ request: { obey: { line, isStopped: false } }, isStopped: false });
    }
  }
  wake();
};

async function start(): Promise<void> {
  work = await instantiate(await readBytes("fourline.wasm"));
  const seed = Math.floor(Math.random() * 2 ** 53);
  putFirst({ open: { role: "session", hash: MEGABYTES, seed, isBookToCome: false } });
  readBytes("7x6.book").then(
    (book) => putFirst({ book }),
    (error) => fail("book", causeOf(error)),
  );
}

start().catch((error) => fail("engine", causeOf(error)));

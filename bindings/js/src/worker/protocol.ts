// `engine.js`, the engine as a classic worker: each message in or out is a line of protocol.md.

import type { Reply, Request } from "../../generated/search.js";
import { causeOf } from "../errors.js";
import { readBytes } from "../platform/fetch.js";
import { instantiate, type Work } from "./module.js";

const MEGABYTES = 64;
const STANDARD_BOARD = "7x6";

interface Task {
  request: Request;
  isStopped: boolean;
}

const waiting: Task[] = [];
let running: Task | undefined;
let work: Work | undefined;
/** The boards whose books have been fetched, or are on their way, or have failed. */
const triedBoards = new Set<string>();

function fail(part: string, cause: string): void {
  postMessage(`info string ${part} failed: ${cause}`);
}

/** Gives the last reply that is not output. */
async function run(work: Work, task: Task): Promise<Reply | undefined> {
  const { request } = task;
  if ("obey" in request) request.obey.isStopped = task.isStopped;
  let last: Reply | undefined;
  const post = (reply: Reply): void => {
    if (reply.kind === "output") postMessage(reply.data);
    else last = reply;
    if (reply.kind === "failure") fail("book" in request ? "book" : "engine", reply.data.message);
  };
  await work({ request, post, isCancelled: () => task.isStopped });
  return last;
}

async function fetchBook(board: string): Promise<Uint8Array | null> {
  triedBoards.add(board);
  try {
    return await readBytes(`${board}.book`);
  } catch (error) {
    fail("book", causeOf(error));
    return null;
  }
}

/** The book that the engine has asked for. Commands wait for a small one, but not for that of the standard board. */
async function giveBook(work: Work, board: string): Promise<void> {
  const book = triedBoards.has(board) ? null : await fetchBook(board);
  if (!book || !(await load(work, book))) await run(work, { request: { book: null }, isStopped: false });
}

/** Tells whether the bytes are a book. */
async function load(work: Work, book: Uint8Array): Promise<boolean> {
  const isBook = (await run(work, { request: { book }, isStopped: false }))?.kind === "answer";
  if (isBook) postMessage("info string book loaded");
  return isBook;
}

async function runAll(): Promise<void> {
  while (work && !running && waiting.length > 0) {
    const task = waiting.shift() as Task;
    running = task;
    if ("book" in task.request && task.request.book) await load(work, task.request.book);
    else {
      const reply = await run(work, task);
      if (reply?.kind === "needsBook") {
        await giveBook(work, reply.data);
        await run(work, task);
      }
    }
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
  work = instantiate(await readBytes("fourline.wasm"));
  const seed = Math.floor(Math.random() * 2 ** 53);
  fetchBook(STANDARD_BOARD).then((book) => book && putFirst({ book }));
  putFirst({ open: { role: "session", hash: MEGABYTES, seed, isBookToCome: true } });
}

start().catch((error) => fail("engine", causeOf(error)));

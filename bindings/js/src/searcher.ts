import type { Reply, Request, Role } from "../generated/search.js";
import { bookOf, STANDARD_BOARD } from "./book.js";
import type { Call } from "./call.js";
import { FourlineError } from "./errors.js";
import type { LoadOptions } from "./options.js";
import { Thread } from "./thread.js";

export interface Setup extends Pick<LoadOptions, "book"> {
  role: Role;
  hash: number;
  seed?: number;
}

export interface Job {
  call: Call;
  /** It is made as it is sent, so that it can say how much time is left. */
  request(): Request;
  onProgress(progress: unknown): void;
  /** Whether to search without a book that has not come. */
  doesWithoutBook: boolean;
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 2 ** 53);
}

/** A worker with its tables and its books. It is started when it is first needed, and again if it has ended. */
export class Searcher {
  readonly #setup: Setup;
  #thread: Thread | undefined;
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  async start(): Promise<void> {
    await this.#readyThread();
  }

  /** Begins once the last job has stopped. Gives nothing for a call that is cancelled. */
  run(job: Job): Promise<Reply | undefined> {
    const reply = this.#lastJob.then(() => this.#run(job));
    this.#lastJob = reply.catch(() => {});
    return reply;
  }

  close(): void {
    this.#thread?.end();
  }

  async #run(job: Job): Promise<Reply | undefined> {
    if (job.call.isCancelled) return;
    const thread = await this.#readyThread();
    const reply = await send(thread, job);
    if (reply?.kind !== "needsBook") return reply;
    const hasBook = await giveBook(thread, reply.data);
    if (!hasBook && !job.doesWithoutBook) return reply;
    if (!hasBook) await thread.run({ book: null });
    return send(thread, job);
  }

  async #readyThread(): Promise<Thread> {
    if (this.#thread && !this.#thread.failure) return this.#thread;
    const thread = new Thread();
    this.#thread = thread;
    try {
      await thread.start();
      const { role, hash, seed = randomSeed(), book = true } = this.#setup;
      checked(await thread.run({ open: { role, hash, seed, isBookToCome: book === true } }));
      if (typeof book !== "boolean") checked(await thread.run({ book }));
      return thread;
    } catch (error) {
      thread.end();
      throw error;
    }
  }
}

async function send(thread: Thread, job: Job): Promise<Reply | undefined> {
  if (job.call.isCancelled) return;
  return checked(await job.call.during(thread.run(job.request(), job.onProgress), () => thread.cancel()));
}

/** Gives the worker a board's book if that has been downloaded, and tells whether it has. */
async function giveBook(thread: Thread, board: string): Promise<boolean> {
  const download = bookOf(board);
  if (!download?.isDone) return false;
  const reply = await thread.run({ book: await download.get() });
  if (reply.kind !== "failure") return true;
  // A network's login page may have come in its place.
  download.forget();
  if (board === STANDARD_BOARD) checked(reply);
  return false;
}

function checked(reply: Reply): Reply {
  if (reply.kind === "failure") throw new FourlineError(reply.data.code, reply.data.message);
  return reply;
}

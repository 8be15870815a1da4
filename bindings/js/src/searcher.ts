import type { Reply, Request, Role } from "../generated/search.js";
import { bookOf, STANDARD_BOARD } from "./book.js";
import { Call } from "./call.js";
import type { Download } from "./download.js";
import { FourlineError } from "./errors.js";
import type { AnswerTo, QueryOf, RequestKind } from "./messages.js";
import type { CallOptions, LoadOptions } from "./options.js";
import { Thread } from "./thread.js";

interface Setup extends LoadOptions {
  role: Role;
  seed?: number;
}

interface Listeners extends CallOptions {
  onProgress?: (progress: never) => void;
}

const DEFAULT_MEGABYTES = 64;

const abandoned = new FinalizationRegistry((searcher: Searcher) => searcher.closeWhenIdle());

/** Gives requests to a worker in turn. It fetches a book when one needs it, and replaces a worker that has ended. */
export class Searcher {
  readonly #setup: Setup;
  readonly #calls = new Map<Call, CallOptions>();
  #thread: Thread | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  #isWaitingForBook = false;

  /** It closes when `owner` is garbage. */
  constructor(owner: object, setup: Setup) {
    this.#setup = setup;
    abandoned.register(owner, this);
  }

  async start(): Promise<void> {
    await this.#readyThread();
  }

  async ask<Kind extends RequestKind>(kind: Kind, query: QueryOf<Kind>, options: Listeners): Promise<AnswerTo<Kind>> {
    options.signal?.throwIfAborted();
    if (this.#isClosed) throw closed();
    const call = new Call();
    const turn = this.#lastTurn.then(() => this.#run({ [kind]: query } as unknown as Request, call, options));
    this.#lastTurn = turn.catch(() => {});
    this.#calls.set(call, options);
    try {
      const answer = call.answer(turn, options.signal);
      if (this.#isWaitingForBook) call.notify(() => options.onBookWait?.());
      const reply = await answer;
      if (reply?.kind !== "answer") throw new FourlineError("worker_failed", "the search stopped unasked");
      return Object.values(reply.data)[0];
    } finally {
      this.#calls.delete(call);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const call of this.#calls.keys()) call.cancel(closed());
    this.#thread?.end();
  }

  closeWhenIdle(): void {
    this.#lastTurn.then(() => this.close());
  }

  /** Gives nothing for a call that is cancelled. */
  async #run(request: Request, call: Call, options: Listeners): Promise<Reply | undefined> {
    if (call.isCancelled) return;
    const thread = await this.#readyThread();
    const send = async (): Promise<Reply | undefined> => {
      if (call.isCancelled) return;
      call.onCancel = () => thread.cancel();
      const onProgress = (progress: unknown): void => call.notify(() => options.onProgress?.(progress as never));
      return checked(await thread.run(request, onProgress).finally(() => (call.onCancel = () => {})));
    };
    const reply = await send();
    if (reply?.kind !== "needsBook" || call.isCancelled) return reply;

    try {
      await this.#giveBook(thread, call, bookOf(reply.data));
    } catch (error) {
      if (reply.data === STANDARD_BOARD) throw error;
      await thread.run({ book: null });
    }
    return send();
  }

  async #giveBook(thread: Thread, call: Call, download: Download<Uint8Array> | undefined): Promise<void> {
    if (!download) throw new FourlineError("no_book", "the package has no book for that board");
    this.#isWaitingForBook = !download.isDone;
    // The download goes on after a cancel, but the next call need not wait for it.
    const book = await new Promise<Uint8Array | undefined>((resolve, reject) => {
      call.onCancel = () => resolve(undefined);
      // The calls behind this one wait just as long.
      if (this.#isWaitingForBook)
        for (const [waiting, options] of this.#calls) waiting.notify(() => options.onBookWait?.());
      download.get().then(resolve, reject);
    }).finally(() => (this.#isWaitingForBook = false));
    if (!book) return;
    const reply = await thread.run({ book });
    // A network's login page may have come in its place.
    if (reply.kind === "failure") download.forget();
    checked(reply);
  }

  async #readyThread(): Promise<Thread> {
    if (this.#thread && !this.#thread.failure) return this.#thread;
    const thread = new Thread();
    this.#thread = thread;
    try {
      await thread.start();
      const { role, hash = DEFAULT_MEGABYTES, seed = Math.floor(Math.random() * 2 ** 53), book = true } = this.#setup;
      checked(await thread.run({ open: { role, hash, seed, isBookToCome: book === true } }));
      if (typeof book !== "boolean") checked(await thread.run({ book }));
      return thread;
    } catch (error) {
      thread.end();
      throw error;
    }
  }
}

function closed(): FourlineError {
  return new FourlineError("closed", "it has been closed");
}

function checked(reply: Reply): Reply {
  if (reply.kind === "failure") throw new FourlineError(reply.data.code, reply.data.message);
  return reply;
}

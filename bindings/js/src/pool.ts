import type { Reply, Request } from "../generated/search.js";
import { bookOf, STANDARD_BOARD } from "./book.js";
import { Call } from "./call.js";
import { closed, FourlineError } from "./errors.js";
import type { AnswerTo, QueryOf, RequestKind } from "./messages.js";
import type { CallOptions } from "./options.js";
import { type Job, Searcher, type Setup } from "./searcher.js";

export interface Listeners extends CallOptions {
  onProgress?: (progress: never) => void;
}

/** A call's times, in milliseconds. */
export interface Turn {
  /** When its answer is wanted, on the clock of `performance.now()`. The pool puts it off by any wait for a book. */
  deadline: number;
  /** How long it waits for a worker before it gives up. */
  patience: number;
}

type Waiter = (searcher: Searcher | undefined) => void;

/** Calls must wait for this many milliseconds before another worker is worth its memory. */
const WAIT_BEFORE_GROWING = 10;

const abandoned = new FinalizationRegistry((pool: Pool) => pool.closeWhenIdle());

/** Shares calls among workers, which it starts as they are needed. No worker is kept waiting for a download. */
export class Pool {
  readonly #setup: Setup;
  readonly #searchers: Searcher[];
  /** The last one has worked most lately, and so knows most about the games in hand. */
  readonly #idle: Searcher[];
  /** In the order in which they came. */
  readonly #waiting = new Set<Waiter>();
  readonly #calls = new Set<Call>();
  #limit: number;
  #unfinished = 0;
  #isAboutToGrow = false;
  #isAbandoned = false;
  #isClosed = false;

  /** It closes when `owner` is garbage. */
  constructor(owner: object, setup: Setup, workers: number) {
    this.#setup = setup;
    this.#limit = workers;
    this.#searchers = [new Searcher(setup)];
    this.#idle = [...this.#searchers];
    abandoned.register(owner, this);
  }

  /** The most workers that it may have. */
  get limit(): number {
    return this.#limit;
  }

  /** The part of its time that a call may take if each one that waits is to get as much. */
  get fairShare(): number {
    return this.#searchers.length / (this.#searchers.length + this.#waiting.size);
  }

  /** Starts the first worker, which otherwise the first call does. */
  async start(): Promise<void> {
    await this.#searchers[0]?.start();
  }

  async ask<Kind extends RequestKind>(kind: Kind, query: QueryOf<Kind>, options: Listeners): Promise<AnswerTo<Kind>> {
    const turn = { deadline: Number.POSITIVE_INFINITY, patience: Number.POSITIVE_INFINITY };
    return (await this.askInTurn(kind, () => query, options, turn)) as AnswerTo<Kind>;
  }

  /** Gives nothing if the call has given up waiting. */
  async askInTurn<Kind extends RequestKind>(
    kind: Kind,
    query: () => QueryOf<Kind>,
    options: Listeners,
    turn: Turn,
  ): Promise<AnswerTo<Kind> | undefined> {
    options.signal?.throwIfAborted();
    if (this.#isClosed) throw closed();
    const call = new Call();
    const job: Job = {
      call,
      request: () => ({ [kind]: query() }) as unknown as Request,
      onProgress: (progress) => call.notify(() => options.onProgress?.(progress as never)),
      doesWithoutBook: false,
    };
    this.#calls.add(call);
    try {
      const reply = await this.stayOpenFor(call.answer(this.#runWithBook(job, turn, options), options.signal));
      if (reply && reply.kind !== "answer") throw new FourlineError("worker_failed", "the search stopped unasked");
      return reply && Object.values(reply.data)[0];
    } finally {
      this.#calls.delete(call);
    }
  }

  /** Settles as `work` does. Until then the pool stays open, even if its owner is garbage. */
  async stayOpenFor<T>(work: Promise<T>): Promise<T> {
    this.#unfinished += 1;
    try {
      return await work;
    } finally {
      this.#unfinished -= 1;
      if (this.#isAbandoned) this.closeWhenIdle();
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const call of this.#calls) call.cancel(closed());
    for (const searcher of this.#searchers) searcher.close();
  }

  closeWhenIdle(): void {
    this.#isAbandoned = true;
    if (this.#unfinished === 0) this.close();
  }

  async #runWithBook(job: Job, turn: Turn, options: CallOptions): Promise<Reply | undefined> {
    for (;;) {
      const reply = await this.#run(job, turn);
      if (reply?.kind !== "needsBook" || job.call.isCancelled) return reply;
      job.call.notify(() => options.onBookWait?.());
      const start = performance.now();
      try {
        await bookOf(reply.data)?.get();
      } catch (error) {
        if (reply.data === STANDARD_BOARD) throw error;
      }
      turn.deadline += performance.now() - start;
      job.doesWithoutBook = reply.data !== STANDARD_BOARD;
    }
  }

  async #run(job: Job, turn: Turn): Promise<Reply | undefined> {
    if (job.call.isCancelled) return;
    let searcher = this.#idle.pop() ?? (await this.#nextFree(job.call, turn.patience));
    if (!searcher) return;
    const release = (): void => {
      if (searcher) this.#release(searcher);
      searcher = undefined;
    };
    // A worker that is about to stop is as good as idle: an abort and a new question need no second one.
    return job.call.during(searcher.run(job), release).finally(release);
  }

  /** Gives nothing if the call is cancelled, or its patience ends first. */
  #nextFree(call: Call, patience: number): Promise<Searcher | undefined> {
    let waiter: Waiter;
    const leave = (): void => waiter(undefined);
    const timer = Number.isFinite(patience) ? setTimeout(leave, patience) : undefined;
    const free = new Promise<Searcher | undefined>((resolve) => {
      waiter = (searcher) => {
        clearTimeout(timer);
        this.#waiting.delete(waiter);
        resolve(searcher);
      };
      this.#waiting.add(waiter);
    });
    this.#growIfCallsStillWait();
    return call.during(free, leave);
  }

  #growIfCallsStillWait(): void {
    if (this.#isAboutToGrow || this.#searchers.length >= this.#limit) return;
    this.#isAboutToGrow = true;
    setTimeout(() => {
      this.#isAboutToGrow = false;
      for (let count = Math.min(this.#waiting.size, this.#limit); count > 0; count -= 1) this.#grow();
    }, WAIT_BEFORE_GROWING);
  }

  /** Starts another worker, if it may have one. */
  #grow(): void {
    if (this.#isClosed || this.#searchers.length >= this.#limit) return;
    const searcher = new Searcher(this.#setup);
    this.#searchers.push(searcher);
    searcher.start().then(
      () => this.#release(searcher),
      // The machine has no room for it, so the others do the work.
      () => {
        this.#searchers.splice(this.#searchers.indexOf(searcher), 1);
        this.#limit = this.#searchers.length;
      },
    );
  }

  #release(searcher: Searcher): void {
    const [next] = this.#waiting;
    if (next) next(searcher);
    else this.#idle.push(searcher);
  }
}

// Moves that take less time than a message to a worker does. All that are waiting go in one message.

import type { SearchQuery, SearchReport } from "../generated/search.js";
import { Call } from "./call.js";
import { FourlineError } from "./errors.js";
import type { Listeners, Pool } from "./pool.js";

export const MAX_LEVEL = 10;

/** Whether it takes about a millisecond or less, whatever time it is given. */
export function isQuick({ strategy, level }: Pick<SearchQuery, "strategy" | "level">): boolean {
  return strategy === "random" || (strategy === "best" && level < MAX_LEVEL);
}

interface Asked {
  query: SearchQuery;
  resolve(report: SearchReport): void;
  reject(error: unknown): void;
}

export class QuickMoves {
  readonly #pool: Pool;
  /** The strongest of these levels costs more than all the others together, so a message takes only one such move. */
  readonly #costly: Asked[] = [];
  readonly #cheap: Asked[] = [];
  #isSending = false;

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  async search(query: SearchQuery, { signal, onProgress }: Listeners): Promise<SearchReport> {
    signal?.throwIfAborted();
    const answer = new Promise<SearchReport>((resolve, reject) => {
      (query.level === MAX_LEVEL - 1 ? this.#costly : this.#cheap).push({ query, resolve, reject });
    });
    if (!this.#isSending) this.#sendAll();
    const report = await new Call().answer(answer, signal);
    onProgress?.(report as never);
    return report;
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    while (this.#cheap.length + this.#costly.length > 0) {
      const batch = [...this.#cheap.splice(0), ...this.#costly.splice(0, 1)];
      const queries = batch.map(({ query }) => ({ ...query, isWatched: false }));
      try {
        (await this.#pool.ask("searchEach", queries, {})).forEach((outcome, index) => {
          if ("Ok" in outcome) batch[index]?.resolve(outcome.Ok);
          else batch[index]?.reject(new FourlineError(outcome.Err.code, outcome.Err.message));
        });
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.#isSending = false;
  }
}

// Decides which worker chooses each move, and for how long. Rust's `EnginePool` does the same for threads.

import type { SearchQuery, SearchReport } from "../generated/search.js";
import { type Listeners, Pool, type Turn } from "./pool.js";
import { DEFAULT_MEGABYTES, type Setup } from "./searcher.js";

export const MAX_LEVEL = 10;
/** In milliseconds, as are the next two. */
const DEFAULT_MOVETIME = 1000;
/** How long a quick look at a position takes. */
const LOOK_TIME = 5;
/** A quick move lets those of lower levels go first, for so long for each level. */
const YIELD_PER_LEVEL = 4;
const SMALL_MEGABYTES = 2;

/** Whether it takes about a millisecond or less, whatever time it is given. */
export function isQuick({ strategy, level }: Pick<SearchQuery, "strategy" | "level">): boolean {
  return strategy === "random" || (strategy === "best" && level < MAX_LEVEL);
}

/** Workers with large tables take the long searches. One more with small tables takes what is quick. */
export class MovePool {
  readonly #large: Pool;
  readonly #small: Pool;

  constructor(setup: Setup, workers: number) {
    this.#large = new Pool(this, setup, workers);
    this.#small = new Pool(this, { ...setup, hash: Math.min(setup.hash ?? DEFAULT_MEGABYTES, SMALL_MEGABYTES) }, 1);
  }

  async start(expectsLongSearches: boolean): Promise<void> {
    try {
      await Promise.all([this.#small.start(), expectsLongSearches && this.#large.start()]);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  async search(query: SearchQuery, options: Listeners): Promise<SearchReport> {
    const now = performance.now();
    const isCounted = query.nodes !== undefined || query.depth !== undefined;
    const time = query.movetime ?? (isCounted ? undefined : DEFAULT_MOVETIME);
    const turn: Turn = { due: now + YIELD_PER_LEVEL * query.level, deadline: now + (time ?? 0) };
    const timeLeft = (): number => Math.max(turn.deadline - performance.now(), 0);
    const askSmall = (given: SearchQuery): Promise<SearchReport> =>
      this.#small.askInTurn("search", () => given, options, turn) as Promise<SearchReport>;

    if (isQuick(query)) return askSmall(query);
    if (time === undefined) return this.#large.ask("search", query, options);

    // If all the workers are busy, a quick look may settle the move. If not, it is the answer in case none comes free.
    const look = (): Promise<SearchReport> => askSmall({ ...query, movetime: Math.min(time, LOOK_TIME) });
    let looked: SearchReport | undefined;
    if (!this.#large.hasIdleWorker) {
      this.#large.grow();
      looked = await look();
      if (looked.proven || timeLeft() < LOOK_TIME) return looked;
    }
    const inItsShare = (): SearchQuery => ({ ...query, movetime: timeLeft() * this.#large.fairShare });
    turn.givesUpAt = 2 * LOOK_TIME;
    const searched = await this.#large.askInTurn("search", inItsShare, options, turn);
    turn.givesUpAt = undefined;
    return searched ?? looked ?? look();
  }

  close(): void {
    this.#large.close();
    this.#small.close();
  }
}

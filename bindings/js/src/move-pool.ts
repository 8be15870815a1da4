// Decides which worker chooses each move, and for how long. Rust's `EnginePool` does the same for threads.

import type { SearchQuery, SearchReport } from "../generated/search.js";
import { InstantPlayer } from "./instant-player.js";
import { type Listeners, Pool, type Turn } from "./pool.js";
import { randomSeed, type Setup } from "./searcher.js";

export const MAX_LEVEL = 10;
/** In milliseconds, as are the next two. */
const DEFAULT_MOVETIME = 1000;
/** How long a move waits for a worker before it gets a quick look. */
const FIRST_WAIT = 20;
const LOOK_TIME = 5;
const SMALL_MEGABYTES = 2;

type Strength = Pick<SearchQuery, "strategy" | "level">;

/** An instant move takes microseconds and a quick one about a millisecond, whatever time they are given. */
function paceOf({ strategy, level }: Strength): "instant" | "quick" | "long" {
  if (strategy === "classic" || (strategy === "best" && level === MAX_LEVEL)) return "long";
  return strategy === "best" && level === MAX_LEVEL - 1 ? "quick" : "instant";
}

/** Workers with large tables take the long searches. One with small tables takes quick moves, and another quick looks. */
export class MovePool {
  readonly #long: Pool;
  readonly #looks: Pool;
  readonly #quick: Pool;
  readonly #instant = new InstantPlayer();
  readonly #seed: number;

  constructor(setup: Setup, workers: number) {
    const small = { ...setup, hash: Math.min(setup.hash, SMALL_MEGABYTES) };
    this.#long = new Pool(this, setup, workers);
    this.#looks = new Pool(this, small, 1);
    this.#quick = new Pool(this, { ...small, book: false }, 1);
    this.#seed = setup.seed ?? randomSeed();
  }

  /** Starts what the `usual` moves need. Any other worker starts with its first move. */
  async start(usual: Strength): Promise<void> {
    const pool = { instant: undefined, quick: this.#quick, long: this.#long }[paceOf(usual)];
    try {
      await Promise.all([pool?.start(), this.#instant.start(this.#seed)]);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  search(query: SearchQuery, options: Listeners): Promise<SearchReport> {
    const pace = paceOf(query);
    if (pace === "instant") return this.#instant.search(query, options);
    const pool = pace === "quick" ? this.#quick : this.#long;
    const isCounted = query.nodes !== undefined || query.depth !== undefined;
    const time = query.movetime ?? (isCounted ? undefined : DEFAULT_MOVETIME);
    return time === undefined ? pool.ask("search", query, options) : this.#searchInTime(pool, query, time, options);
  }

  close(): void {
    for (const part of [this.#long, this.#looks, this.#quick, this.#instant]) part.close();
  }

  async #searchInTime(pool: Pool, query: SearchQuery, time: number, options: Listeners): Promise<SearchReport> {
    const turn: Turn = { deadline: performance.now() + time, patience: 0 };
    const timeLeft = (): number => Math.max(turn.deadline - performance.now(), 0);
    const askWithin = (patience: number, asked: Pool, longest = time): Promise<SearchReport | undefined> => {
      turn.patience = patience;
      const inItsShare = (): SearchQuery => ({ ...query, movetime: Math.min(timeLeft() * asked.fairShare, longest) });
      return asked.askInTurn("search", inItsShare, options, turn);
    };
    // In these two pools no move takes long, so a turn is sure to come.
    const askSmall = (small: Pool, longest = time): Promise<SearchReport> =>
      askWithin(Number.POSITIVE_INFINITY, small, longest) as Promise<SearchReport>;

    if (pool === this.#quick) return askSmall(pool);
    const found = await askWithin(Math.min(FIRST_WAIT, time / 2), pool);
    if (found) return found;
    // All the workers are busy. A quick look may settle the move, and if not, is the answer in case none comes free.
    const look = await askSmall(this.#looks, LOOK_TIME);
    const timeToWait = timeLeft() - 2 * LOOK_TIME;
    if (look.proven || timeToWait < 0) return look;
    return (await askWithin(timeToWait, pool)) ?? look;
  }
}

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

/** A move with a deadline. Each search for it takes its share of the time that is left, and at most `longest`. */
class TimedMove {
  readonly #query: SearchQuery;
  readonly #options: Listeners;
  readonly #turn: Turn;

  constructor(query: SearchQuery, time: number, options: Listeners) {
    this.#query = query;
    this.#options = options;
    this.#turn = { deadline: performance.now() + time, patience: 0 };
  }

  get timeLeft(): number {
    return Math.max(this.#turn.deadline - performance.now(), 0);
  }

  /** Gives nothing if no worker comes free within `patience`. */
  askWithin(patience: number, pool: Pool, longest = Number.POSITIVE_INFINITY): Promise<SearchReport | undefined> {
    this.#turn.patience = patience;
    const query = (): SearchQuery => ({ ...this.#query, movetime: Math.min(this.timeLeft * pool.fairShare, longest) });
    return pool.askInTurn("search", query, this.#options, this.#turn);
  }

  /** For a pool in which no move takes long, so that a turn is sure to come. */
  ask(pool: Pool, longest?: number): Promise<SearchReport> {
    return this.askWithin(Number.POSITIVE_INFINITY, pool, longest) as Promise<SearchReport>;
  }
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
    const isCounted = query.nodes !== undefined || query.depth !== undefined;
    const time = query.movetime ?? (isCounted ? undefined : DEFAULT_MOVETIME);
    if (time === undefined) return (pace === "quick" ? this.#quick : this.#long).ask("search", query, options);
    const move = new TimedMove(query, time, options);
    return pace === "quick" ? move.ask(this.#quick) : this.#searchLong(move, time);
  }

  close(): void {
    for (const part of [this.#long, this.#looks, this.#quick, this.#instant]) part.close();
  }

  async #searchLong(move: TimedMove, time: number): Promise<SearchReport> {
    const found = await move.askWithin(Math.min(FIRST_WAIT, time / 2), this.#long);
    if (found) return found;
    // All the workers are busy. A quick look may settle the move, and if not, is the answer in case none comes free.
    const look = await move.ask(this.#looks, LOOK_TIME);
    const timeToWait = move.timeLeft - 2 * LOOK_TIME;
    if (look.proven || timeToWait < 0) return look;
    return (await move.askWithin(timeToWait, this.#long)) ?? look;
  }
}

import { defaultWorkers } from "fourline-platform";
import type { SearchReport, Strategy } from "../generated/search.js";
import { type Checks, checkOptions, milliseconds, ofType, oneOf, seed, wholeNumber } from "./checks.js";
import { type PositionLike, textOf } from "./game.js";
import { MAX_LEVEL, MovePool } from "./move-pool.js";
import { CALL_CHECKS, type CallOptions, LOAD_CHECKS, type LoadOptions } from "./options.js";

export interface Strength {
  /** From 1 for a child to 10, the default, which is perfect wherever time allows a proof. */
  level?: number;
  /** The default is "best", and only that has levels. */
  strategy?: Strategy;
  /** Whether a drawn or lost position is played for the opponent's mistakes, as by default, or just to last longest. */
  problems?: boolean;
}

export interface EngineOptions extends LoadOptions, Strength {
  /** Makes the chances that the engine takes repeatable. */
  seed?: number;
}

/** The limits combine. With none, a move takes up to a second. A strength that is given holds for this move alone. */
export interface MoveOptions extends CallOptions, Strength {
  /** In milliseconds from the call. Only a wait for a book's download does not count. */
  movetime?: number;
  nodes?: number;
  /** Asks for a plain search of this many plies, with no book and no solver. */
  depth?: number;
  /** How many of the best moves get a line in reports. The default is 1. */
  lines?: number;
  /** Is called whenever the search has got further. */
  onProgress?: (report: SearchReport) => void;
}

/** A search of a second or so fills no more. */
const DEFAULT_MEGABYTES = 32;

const STRENGTH_CHECKS: Checks<Strength> = {
  level: wholeNumber(1, MAX_LEVEL),
  strategy: oneOf("best", "classic", "random"),
  problems: ofType("boolean"),
};

const ENGINE_CHECKS: Checks<EngineOptions> = {
  ...LOAD_CHECKS,
  ...STRENGTH_CHECKS,
  seed,
};

const MOVE_CHECKS: Checks<MoveOptions> = {
  ...CALL_CHECKS,
  ...STRENGTH_CHECKS,
  movetime: milliseconds,
  nodes: wholeNumber(1, Number.MAX_SAFE_INTEGER),
  depth: wholeNumber(1, 128),
  lines: wholeNumber(1, 16),
  onProgress: ofType("function"),
};

/** A player for any number of games at once. Long searches run on threads of its own, and a quick move never waits for a slow one. */
export class Engine {
  readonly level: number;
  readonly strategy: Strategy;
  readonly problems: boolean;
  readonly #pool: MovePool;

  private constructor(options: EngineOptions) {
    const { level = MAX_LEVEL, strategy = "best", problems = true, ...resources } = options;
    const { workers = defaultWorkers(), hash = DEFAULT_MEGABYTES, ...setup } = resources;
    this.level = level;
    this.strategy = strategy;
    this.problems = problems;
    this.#pool = new MovePool({ role: "engine", hash, ...setup }, workers);
    Object.freeze(this);
  }

  static async load(options: EngineOptions = {}): Promise<Engine> {
    checkOptions(options, ENGINE_CHECKS);
    const engine = new Engine(options);
    await engine.#pool.start(engine);
    return engine;
  }

  /** The move to play, counted from 0. `search` also says whether it is proved. */
  async bestMove(position: PositionLike, options: MoveOptions = {}): Promise<number> {
    return (await this.search(position, options)).move;
  }

  /** The move to play, with its value and the play that the engine expects. */
  async search(position: PositionLike, options: MoveOptions = {}): Promise<SearchReport> {
    checkOptions(options, MOVE_CHECKS);
    const query = {
      position: textOf(position),
      level: options.level ?? this.level,
      strategy: options.strategy ?? this.strategy,
      problems: options.problems ?? this.problems,
      lines: options.lines ?? 1,
      movetime: options.movetime,
      nodes: options.nodes,
      depth: options.depth,
      isWatched: options.onProgress !== undefined,
    };
    return this.#pool.search(query, options);
  }

  /** Frees the threads and their memory now. Calls that are under way reject, as do later ones. */
  close(): void {
    this.#pool.close();
  }
}

import { defaultWorkers } from "fourline-platform";
import type { Explanation, Progress, Proved, Query, Review, ReviewQuery, Wdl } from "../generated/search.js";
import { type Checks, checkOptions, milliseconds, move, moves, names, ofType, refuse, wholeNumber } from "./checks.js";
import { Game, type PositionLike, textOf } from "./game.js";
import { type LabelOptions, label } from "./labels.js";
import { CALL_CHECKS, type CallOptions, LOAD_CHECKS, type LoadOptions } from "./options.js";
import { Pool } from "./pool.js";

export interface AnalysisOptions extends CallOptions {
  /** Is called after each step, and about 20 times a second during a search. */
  onProgress?: (progress: Progress) => void;
}

export interface TimedOptions extends AnalysisOptions {
  /** In milliseconds. When it is up, the answer has what is proved by then. Waiting for a worker or a book does not count. */
  time?: number;
}

export interface ExplainOptions extends TimedOptions {
  /** The move to explain, from 0, if not the position itself. */
  move?: number;
  /** What the sentences call the first and the second player. The default is X and O. */
  names?: readonly [string, string];
  /** False to say nothing of a better move, for someone who is still looking for it. */
  better?: boolean;
}

export interface LineOptions extends AnalysisOptions {
  /** Moves to begin with, for as long as they are best play. With those of an explanation, the two agree. */
  through?: readonly number[];
}

export interface ReviewOptions extends TimedOptions {
  /** How many moves were imposed, and so count for neither player. */
  openingPlies?: number;
  /** What a `guessText` calls the first and the second player. The default is X and O. */
  names?: readonly [string, string];
}

const DEFAULT_MEGABYTES = 64;
/** For an explanation, and for each position of a review. */
const DEFAULT_TIME = 5000;

const ANALYSIS_CHECKS: Checks<AnalysisOptions> = { ...CALL_CHECKS, onProgress: ofType("function") };
export const TIMED_CHECKS: Checks<TimedOptions> = { ...ANALYSIS_CHECKS, time: milliseconds };
const REVIEW_CHECKS: Checks<ReviewOptions> = { ...TIMED_CHECKS, openingPlies: wholeNumber(0, 128), names };
const EXPLAIN_CHECKS: Checks<ExplainOptions> = { ...TIMED_CHECKS, move, names, better: ofType("boolean") };
const LABEL_CHECKS: Checks<LabelOptions> = { ...ANALYSIS_CHECKS, weak: ofType("boolean") };
const LINE_CHECKS: Checks<LineOptions> = { ...ANALYSIS_CHECKS, through: moves };

function queryOf(text: string, options: TimedOptions, defaultTime?: number): Query {
  return { text, isWeak: false, time: options.time ?? defaultTime, isWatched: options.onProgress !== undefined };
}

export function namesOf({ names }: Pick<ExplainOptions, "names">): [string, string] {
  return names ? [...names] : ["X", "O"];
}

export function gameQueryOf(game: Game | string, options: TimedOptions): Query {
  if (typeof game !== "string" && !(game instanceof Game)) refuse("a game", 'a Game or text such as "4453"', game);
  return queryOf(String(typeof game === "string" ? new Game(game) : game), options, DEFAULT_TIME);
}

export function reviewQueryOf(game: Game | string, options: ReviewOptions): ReviewQuery {
  checkOptions(options, REVIEW_CHECKS);
  return { query: gameQueryOf(game, options), openingPlies: options.openingPlies ?? 0, names: namesOf(options) };
}

/**
 * Gives exact answers, from threads of its own. A call takes the next one that is free, and each keeps what it has proved.
 * A score is for the side to move: 0 is a draw, and a sooner win scores more.
 */
export class Analyzer {
  /** @internal */
  protected readonly pool: Pool;

  protected constructor({ workers = defaultWorkers(), hash = DEFAULT_MEGABYTES, ...setup }: LoadOptions) {
    this.pool = new Pool(this, { role: "analyzer", hash, ...setup }, workers);
  }

  static async load(options: LoadOptions = {}): Promise<Analyzer> {
    checkOptions(options, LOAD_CHECKS);
    const analyzer = new Analyzer(options);
    await analyzer.pool.start();
    return analyzer;
  }

  /** The exact score. Early on a large board that takes longer than anyone can wait: give a signal, or use `value`. */
  async score(position: PositionLike, options: AnalysisOptions = {}): Promise<number> {
    checkOptions(options, ANALYSIS_CHECKS);
    return (await this.value(position, options)).score as number;
  }

  /** The result, which is quicker to prove than the score. */
  async result(position: PositionLike, options: AnalysisOptions = {}): Promise<Wdl> {
    checkOptions(options, ANALYSIS_CHECKS);
    const query = { ...queryOf(textOf(position), options), isWeak: true };
    return (await this.pool.ask("value", query, options)).result as Wdl;
  }

  /** What each move scores for the side that makes it; null where it cannot be played. */
  async moveScores(position: PositionLike, options: AnalysisOptions = {}): Promise<(number | null)[]> {
    checkOptions(options, ANALYSIS_CHECKS);
    return (await this.moveValues(position, options)).map((value) => value?.score ?? null);
  }

  /** The `moveScores` of each position, from all the workers. All are read before any is solved. */
  async label(positions: Iterable<PositionLike>, options: LabelOptions = {}): Promise<(number | null)[][]> {
    checkOptions(options, LABEL_CHECKS);
    return this.pool.stayOpenFor(label(this.pool, positions, true, options));
  }

  /** The `score` of each position, in the same way. */
  async scores(positions: Iterable<PositionLike>, options: LabelOptions = {}): Promise<number[]> {
    checkOptions(options, LABEL_CHECKS);
    return (await this.pool.stayOpenFor(label(this.pool, positions, false, options))).flat() as number[];
  }

  /** The score with its meaning, or as much as is proved within `time`. */
  async value(position: PositionLike, options: TimedOptions = {}): Promise<Proved> {
    checkOptions(options, TIMED_CHECKS);
    return this.pool.ask("value", queryOf(textOf(position), options), options);
  }

  /** The same for each move; null where it cannot be played. A hard move does not hold up the others. */
  async moveValues(position: PositionLike, options: TimedOptions = {}): Promise<(Proved | null)[]> {
    checkOptions(options, TIMED_CHECKS);
    return this.pool.ask("moveValues", queryOf(textOf(position), options), options);
  }

  /** The moves that keep the exact score. */
  async bestMoves(position: PositionLike, options: AnalysisOptions = {}): Promise<number[]> {
    checkOptions(options, ANALYSIS_CHECKS);
    return this.pool.ask("bestMoves", queryOf(textOf(position), options), options);
  }

  /** The moves to the end of the game, when the winner is as fast and the loser as slow as can be. */
  async bestLine(position: PositionLike, options: LineOptions = {}): Promise<number[]> {
    checkOptions(options, LINE_CHECKS);
    const query = queryOf(textOf(position), options);
    return this.pool.ask("bestLine", { query, through: [...(options.through ?? [])] }, options);
  }

  /** Why a position, or a move in it, has its value. `time` is 5 seconds by default. */
  async explain(position: PositionLike, options: ExplainOptions = {}): Promise<Explanation> {
    checkOptions(options, EXPLAIN_CHECKS);
    const query = queryOf(textOf(position), options, DEFAULT_TIME);
    const showsBetter = options.better ?? true;
    return this.pool.ask("explain", { query, choice: options.move, names: namesOf(options), showsBetter }, options);
  }

  /** Grades each move of a game. `time` is for each position, and 5 seconds by default. */
  async review(game: Game | string, options: ReviewOptions = {}): Promise<Review> {
    return this.pool.ask("review", reviewQueryOf(game, options), options);
  }

  /** Frees the threads and their memory now. Calls that are under way reject, as do later ones. */
  close(): void {
    this.pool.close();
  }
}

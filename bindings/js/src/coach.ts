import type {
  Exercise,
  Feedback,
  Hint,
  Puzzle,
  PuzzleTheme,
  Standing,
  TryQuery,
  Verdict,
} from "../generated/search.js";
import {
  Analyzer,
  gameQueryOf,
  namesOf,
  type ReviewOptions,
  reviewQueryOf,
  TIMED_CHECKS,
  type TimedOptions,
} from "./analyzer.js";
import { type Checks, checkOptions, move, moves, names, ofType, oneOf, refuse, seed, wholeNumber } from "./checks.js";
import { course } from "./course.js";
import type { Game } from "./game.js";
import { CALL_CHECKS, type CallOptions, LOAD_CHECKS, type LoadOptions } from "./options.js";
import { Training } from "./training.js";

export interface CoachOptions extends Omit<LoadOptions, "workers"> {
  /** Makes the order of the puzzles repeatable. */
  seed?: number;
}

export interface PuzzleOptions extends CallOptions {
  /** The default is a mix of all. */
  theme?: PuzzleTheme;
  /** With a person's progress, the puzzle is one that is due to come back, or else a new one at their strength. */
  training?: Training;
}

export interface DrillOptions extends CallOptions {
  /** Picks among the replies that hold out equally long. Give the same one throughout a game. */
  seed?: number;
}

export interface FaultOptions extends ReviewOptions {
  /** Only the faults that a person could have seen, the plainest first. */
  plain?: boolean;
}

export interface HintOptions extends TimedOptions {
  /** That of the lesson or the puzzle, whose idea the words are then about. */
  theme?: PuzzleTheme;
}

export interface FeedbackOptions extends HintOptions {
  /** What the sentences call the first and the second player. The default is X and O. */
  names?: readonly [string, string];
}

const MILLISECONDS_A_DAY = 24 * 60 * 60 * 1000;

const PUZZLE_CHECKS: Checks<PuzzleOptions> = {
  ...CALL_CHECKS,
  theme: (name, value) => oneOf(...course().themes.map((theme) => theme.name))(name, value),
  training: (name, value) => value instanceof Training || refuse(name, "a Training", value),
};

const HINT_CHECKS: Checks<HintOptions> = { ...TIMED_CHECKS, theme: ofType("string") };

function tryQueryOf(game: Game | string, choice: number, verdict: Verdict, options: FeedbackOptions): TryQuery {
  move("the move", choice);
  oneOf("wrong", "right", "finished")("the verdict", verdict);
  return { query: gameQueryOf(game, options), choice, verdict, theme: options.theme, names: namesOf(options) };
}

/** An analyzer that also sets exercises, for one person and so with one worker. Its puzzles and its drill are on 7x6. */
export class Coach extends Analyzer {
  static override async load(options: CoachOptions = {}): Promise<Coach> {
    checkOptions(options, { hash: LOAD_CHECKS.hash, book: LOAD_CHECKS.book, seed });
    const coach = new Coach({ ...options, workers: 1 });
    await coach.pool.start();
    return coach;
  }

  /** The next puzzle. No new one comes twice, until the theme is changed. */
  async puzzle(options: PuzzleOptions = {}): Promise<Puzzle> {
    checkOptions(options, PUZZLE_CHECKS);
    return this.pool.ask("puzzle", { theme: options.theme, training: options.training?.toJSON() }, options);
  }

  /** Everybody's puzzle for the day that `date` is on, by the local calendar. */
  async dailyPuzzle(date: Date = new Date(), options: CallOptions = {}): Promise<Puzzle> {
    checkOptions(options, CALL_CHECKS);
    if (!(date instanceof Date && date.getFullYear() >= 1970)) refuse("the date", "a Date from 1970 on", date);
    const day = Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / MILLISECONDS_A_DAY;
    return this.pool.ask("puzzleOfDay", day, options);
  }

  /** An exercise for each blunder, mistake and oversight that `review` finds in a game. */
  async faults(game: Game | string, options: FaultOptions = {}): Promise<Exercise[]> {
    const { plain = false, ...reviewing } = options;
    ofType("boolean")("plain", plain);
    const query = reviewQueryOf(game, reviewing);
    return plain ? this.pool.ask("plainFaults", query, reviewing) : this.pool.ask("faults", query, reviewing);
  }

  /** What to say of a move that was tried at the end of `game`. After a "right" one, more are still to be found. */
  async feedback(
    game: Game | string,
    tried: number,
    verdict: Verdict,
    options: FeedbackOptions = {},
  ): Promise<Feedback> {
    checkOptions(options, { ...HINT_CHECKS, names });
    return this.pool.ask("feedback", tryQueryOf(game, tried, verdict, options), options);
  }

  /** Help towards the `right` move at the end of `game`. */
  async hint(game: Game | string, right: number, options: HintOptions = {}): Promise<Hint> {
    checkOptions(options, HINT_CHECKS);
    return this.pool.ask("hint", tryQueryOf(game, right, "right", options), options);
  }

  /** Judges all the `tries` so far of a person who begins and must keep the win, against the first reply `defence`. */
  async drill(defence: number, tries: readonly number[], options: DrillOptions = {}): Promise<Standing> {
    checkOptions(options, { ...CALL_CHECKS, seed });
    wholeNumber(0, 6)("the defence", defence);
    moves("the tries", tries);
    return this.pool.ask("drill", { defence, tries: [...tries], seed: options.seed ?? 0 }, options);
  }
}

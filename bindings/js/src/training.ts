import type { Puzzle, Training as StoredTraining, Work } from "../generated/rules.js";
import { refuse, wholeNumber } from "./checks.js";
import { withRules } from "./rules.js";

export type { StoredTraining };

/** One person's progress. It never changes: counting some work gives a new one. */
export class Training {
  /** An estimate, on the scale of the puzzles' ratings. */
  readonly rating: number;
  /** How many puzzles have been tried, and how many of those were solved with no wrong move and no help. */
  readonly tried: number;
  readonly solved: number;
  /** How many puzzles are to come back. */
  readonly repeats: number;
  /** The names of the lessons that are done. */
  readonly lessons: readonly string[];
  /** The drill's defences against which the win has been held. */
  readonly defences: readonly number[];
  readonly #stored: StoredTraining;

  /** A new start, or what `toJSON` gave. */
  constructor(stored?: StoredTraining) {
    this.#stored = withRules((rules) => rules.countWork(stored, undefined));
    this.rating = this.#stored.rating;
    this.tried = this.#stored.tried;
    this.solved = this.#stored.solved;
    this.repeats = this.#stored.repeats.length;
    this.lessons = Object.freeze(this.#stored.lessons);
    this.defences = Object.freeze(this.#stored.defences);
    Object.freeze(this);
  }

  /** `isClean` means with no wrong move and no help. Any other puzzle will come back. */
  afterPuzzle(puzzle: Puzzle, isClean: boolean): Training {
    return this.#after({ puzzle: { puzzle, isClean } });
  }

  afterLesson(name: string): Training {
    return this.#after({ lesson: name });
  }

  /** A drill that was not clean leaves its defence to be done, or to be done again. */
  afterDrill(defence: number, isClean: boolean): Training {
    wholeNumber(0, 6)("the defence", defence);
    return this.#after({ drill: { defence, isClean } });
  }

  /** With the same person's progress from another device. Nothing that either has done is lost, and twice does no harm. */
  mergedWith(other: Training): Training {
    if (!(other instanceof Training)) refuse("the other progress", "a Training", other);
    return this.#after({ elsewhere: other.#stored });
  }

  /** Plain data, in the form that the commands' progress file has. */
  toJSON(): StoredTraining {
    return structuredClone(this.#stored);
  }

  #after(work: Work): Training {
    return new Training(withRules((rules) => rules.countWork(this.#stored, work)));
  }
}

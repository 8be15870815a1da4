import type { Cell, GameData, RulesOptions } from "../generated/rules.js";
import { checkOptions, refuse, wholeNumber } from "./checks.js";
import { Position, positionOfOwnFen } from "./position.js";
import { checkText, playMoves, RULES_CHECKS, withRules } from "./rules.js";

/** A position, the end of a game, or text that `Position` reads. */
export type PositionLike = Position | Game | string;

/** A start and the moves from it. It never changes: playing a move gives a new game. */
export class Game {
  readonly start: Position;
  /** Counted from 0. */
  readonly moves: readonly number[];
  /** Where the game stands now. */
  readonly position: Position;
  readonly #data: GameData;

  /** Reads all that `Position` does, and keeps the moves. */
  constructor(text = "", options: RulesOptions = {}) {
    checkText(text);
    checkOptions(options, RULES_CHECKS);
    this.#data = withRules((rules) => rules.parseGame(text, options));
    this.start = positionOfOwnFen(this.#data.start);
    this.moves = Object.freeze(this.#data.moves);
    this.position = positionOfOwnFen(this.#data.end);
    Object.freeze(this);
  }

  /** The game with these moves, counted from 0. It starts on the empty 7x6 board, unless another start is given. */
  static fromMoves(moves: Iterable<number>, start: PositionLike = ""): Game {
    return new Game(playMoves(fenOf(start), moves).text);
  }

  /** The game after one more move. */
  play(choice: number): Game {
    return Game.fromMoves([...this.moves, choice], this.start);
  }

  /** The game as it was after its first `count` moves. */
  truncated(count: number): Game {
    wholeNumber(0, this.moves.length)("the count of moves", count);
    return Game.fromMoves(this.moves.slice(0, count), this.start);
  }

  /** The game without its last move, if it has one. */
  undo(): Game {
    return this.truncated(Math.max(this.moves.length - 1, 0));
  }

  /** Each move as people write it: a column from 1, or in tic-tac-toe a square such as "b2". */
  moveNames(): string[] {
    return [...this.#data.moveNames];
  }

  /** The cell that each move fills. */
  cells(): Cell[] {
    return this.#data.cells.map((cell) => ({ ...cell }));
  }

  /** What follows the "?" of a link to the game, as on connect4.gamesolver.org. */
  linkQuery(): string {
    return this.#data.linkQuery;
  }

  /** Text that the constructor reads back, such as "4453". */
  toString(): string {
    return this.#data.text;
  }

  toJSON(): string {
    return this.#data.text;
  }
}

export function fenOf(position: PositionLike): string {
  if (typeof position === "string") return new Position(position).fen;
  if (position instanceof Position) return position.fen;
  if (position instanceof Game) return position.position.fen;
  return refuse("a position", 'a Position, a Game or text such as "4453"', position);
}

/** A position for a worker, which reads any text itself. */
export function textOf(position: PositionLike): string {
  if (typeof position !== "string") return fenOf(position);
  checkText(position);
  return position;
}

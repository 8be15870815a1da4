import type { Cell, Player, PositionData, RulesOptions } from "../generated/rules.js";
import { type Checks, checkOptions, move, ofType, oneOf, widthOfRows } from "./checks.js";
import { checkText, playMoves, RULES_CHECKS, withRules } from "./rules.js";

export interface CellsOptions {
  /** The length of a line. The default is 4. */
  connect?: number;
  /** The number of the side that began; or "mover", if 1 is always the side to move. */
  first?: 1 | 2 | "mover";
  /** The number of the side to move, for games that either side may begin. */
  player?: 1 | 2 | -1;
}

const CELLS_CHECKS: Checks<CellsOptions> = {
  connect: RULES_CHECKS.connect,
  first: oneOf(1, 2, "mover"),
  player: oneOf(1, 2, -1),
};

/** As options, it says that the text is a FEN that the WebAssembly has written, and so need not be read again. */
const ALREADY_READ: RulesOptions = {};

/** @internal */
export function positionOfOwnFen(fen: string): Position {
  return new Position(fen, ALREADY_READ);
}

function fenOfText(text: string, options: RulesOptions): string {
  checkText(text);
  checkOptions(options, RULES_CHECKS);
  return withRules((rules) => rules.parsePosition(text, options));
}

/** A legal position, which never changes. Moves count from 0, except in text. */
export class Position {
  /** Text that the constructor reads back, with the board and the length of a line. */
  readonly fen: string;
  #described: PositionData | undefined;

  /** Reads a move list such as "4453" with columns from 1, a FEN, PGN, a link or a drawn board. */
  constructor(text = "", options: RulesOptions = {}) {
    this.fen = options === ALREADY_READ ? text : fenOfText(text, options);
    Object.freeze(this);
  }

  /** The position after these moves, counted from 0. */
  static fromMoves(moves: Iterable<number>, options: RulesOptions = {}): Position {
    return positionOfOwnFen(playMoves(new Position("", options).fen, moves).end);
  }

  /** Reads rows from the top, with 0 for empty, and 1 and 2, or 1 and -1, for the sides. */
  static fromCells(rows: readonly ArrayLike<number>[], options: CellsOptions = {}): Position {
    checkOptions(options, CELLS_CHECKS);
    const width = widthOfRows(rows);
    const cells = rows.flatMap((row) => Array.from(row));
    for (const cell of cells) ofType("number")("a cell", cell);
    const shape = Uint32Array.of(rows.length, width);
    const { connect, first, player } = options;
    return positionOfOwnFen(
      withRules((rules) => rules.readCells(shape, Float64Array.from(cells), connect, first?.toString(), player)),
    );
  }

  get #data(): PositionData {
    this.#described ??= withRules((rules) => rules.describePosition(this.fen));
    return this.#described;
  }

  get width(): number {
    return this.#data.width;
  }

  get height(): number {
    return this.#data.height;
  }

  /** The length of a line. */
  get connect(): number {
    return this.#data.connect;
  }

  /** False in tic-tac-toe, whose moves are the cells 0 to 8, in rows from the top left. */
  get hasGravity(): boolean {
    return this.#data.hasGravity;
  }

  /** The number of discs on the board. */
  get plies(): number {
    return this.#data.plies;
  }

  /** Whose turn it is. */
  get player(): Player {
    return this.#data.player;
  }

  get isOver(): boolean {
    return this.#data.isOver;
  }

  /** The player who has completed a line, if one has. */
  get winner(): Player | null {
    return this.#data.winner;
  }

  /** The rows from the top, with 0 for an empty cell. */
  toCells(): (Player | 0)[][] {
    return this.#data.cells.map((row) => [...row]);
  }

  /** The moves that can be played. A finished game has none. */
  legalMoves(): number[] {
    return this.#data.landingCells.flatMap((cell, choice) => (cell ? [choice] : []));
  }

  /** The cell that a move fills, or null if it cannot be played. */
  landingCell(choice: number): Cell | null {
    move("a move", choice);
    const cell = this.#data.landingCells[choice];
    return cell ? { ...cell } : null;
  }

  /** The cells of the winner's lines. */
  winningCells(): Cell[] {
    return this.#data.winningCells.map((cell) => ({ ...cell }));
  }

  /** The empty cells on which a player would complete a line, whether or not they can be played yet. */
  threats(player: Player): Cell[] {
    oneOf(1, 2)("a player", player);
    return this.#data.threats[player === 1 ? 0 : 1].map((cell) => ({ ...cell }));
  }

  /** The position after a move. */
  play(choice: number): Position {
    return positionOfOwnFen(playMoves(this.fen, [choice]).end);
  }

  /** The position with left and right swapped. */
  mirrored(): Position {
    return positionOfOwnFen(this.#data.mirrored);
  }

  /** The board, drawn with X and O. */
  diagram(): string {
    return this.#data.diagram;
  }

  toString(): string {
    return this.fen;
  }

  toJSON(): string {
    return this.fen;
  }
}

// A board that stands on a table, on which either colour may have begun.

import { type Checks, checkOptions, names, oneOf, widthOfRows } from "./checks.js";
import { Position, positionOfOwnFen } from "./position.js";
import { RULES_CHECKS, withRules } from "./rules.js";

export type Colour = 1 | 2;

export interface RealBoardOptions {
  /** Whose turn it is. It is needed only where the discs do not show it. */
  toMove?: Colour;
  /** What an error calls the colours 1 and 2. The default is Red and Yellow. */
  names?: readonly [string, string];
  /** The length of a line. The default is 4. */
  connect?: number;
}

export interface RealBoard {
  /** As always, its player 1 is whoever began. */
  position: Position;
  /** That player's colour. */
  firstColour: Colour;
}

const CHECKS: Checks<RealBoardOptions> = { toMove: oneOf(1, 2), names, connect: RULES_CHECKS.connect };

/** Reads rows from the top, with 0 for an empty cell. An impossible board is an error that says what is wrong with it. */
export function readRealBoard(rows: readonly (readonly (Colour | 0)[])[], options: RealBoardOptions = {}): RealBoard {
  checkOptions(options, CHECKS);
  const width = widthOfRows(rows);
  const { toMove = 0, names: colours = ["Red", "Yellow"], connect } = options;
  const empty = new Position("", { board: `${width}x${rows.length}`, connect });
  const cells = rows.flat();
  for (const cell of cells) oneOf(0, 1, 2)("a cell", cell);
  const { fen, firstColour } = withRules((rules) =>
    rules.readRealBoard(empty.fen, Uint8Array.from(cells), toMove, ...colours),
  );
  return { position: positionOfOwnFen(fen), firstColour };
}

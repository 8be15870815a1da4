// All the ways in which a game that is played here can change. Each looks at the stored game, which another tab may
// have moved on, and leaves it as it is if the change no longer fits.

import {
  gameOf,
  games,
  idFrom,
  isSameLine,
  type Line,
  newPlayed,
  type PlayedRecord,
  seatOf,
  withMoves,
} from "../storage/games";
import { winsOf } from "./seats";

export function afterPersonsMove(record: PlayedRecord, move: number): PlayedRecord {
  const { position } = gameOf(record);
  const isAllowed = position.landingCell(move) && !seatOf(record, position.player).computer;
  return isAllowed ? withMoves(record, [...record.moves, move]) : record;
}

/** `before` are the moves after which the computer chose it. */
export function afterComputersMove(record: PlayedRecord, before: Line, move: number): PlayedRecord {
  return isSameLine(record.moves, before) ? withMoves(record, [...before, move]) : record;
}

/** The moves before the latest one that a person chose. A finished game stays as it ended. */
export function movesAfterUndo(record: PlayedRecord): Line | undefined {
  const game = gameOf(record);
  if (game.position.isOver) return;
  for (let count = record.moves.length - 1; count >= record.openingPlies; count -= 1) {
    const earlier = game.truncated(count);
    if (!seatOf(record, earlier.position.player).computer) return earlier.moves;
  }
}

export function afterUndo(record: PlayedRecord): PlayedRecord {
  const moves = movesAfterUndo(record);
  return moves ? withMoves(record, moves) : record;
}

/**
 * The same players and the same opening, with the colours swapped. A game has one rematch, so where that is stored it
 * is given, or its own rematch if it is over.
 */
export function rematchOf(record: PlayedRecord): PlayedRecord {
  const id = idFrom(`rematch ${record.id}`);
  const stored = games.get(id);
  if (stored?.kind === "played") return gameOf(stored).position.isOver ? rematchOf(stored) : stored;
  const game = gameOf(record);
  const [first, second] = record.seats;
  const seats: PlayedRecord["seats"] = [
    { ...second, wins: winsOf(record, game.position, 2) },
    { ...first, wins: winsOf(record, game.position, 1) },
  ];
  return { ...newPlayed(game.truncated(record.openingPlies), seats, record.yellowBegan), id };
}

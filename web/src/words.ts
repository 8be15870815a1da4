// What the page calls things.

import { signal } from "@preact/signals";
import type { Cell, Player, Position, Proved } from "fourline";

export const PLAYERS = [1, 2] as const;

export function opponentOf(player: Player): Player {
  return player === 1 ? 2 : 1;
}

export function ofPlayer<T>(pair: readonly [T, T], player: Player): T {
  return player === 1 ? pair[0] : pair[1];
}

export const DISC_COLOURS: readonly [string, string] = ["Red", "Yellow"];

/** Whether the first player is yellow in the game on the screen, as on a board that was entered. The route sets it. */
export const yellowBeganHere = signal(false);

/** The first player's name, and then the second's. */
export function sideNames(position: Position, yellowBegan = yellowBeganHere.value): readonly [string, string] {
  if (!position.hasGravity) return ["X", "O"];
  return yellowBegan ? [DISC_COLOURS[1], DISC_COLOURS[0]] : DISC_COLOURS;
}

export function sideName(position: Position, player: Player): string {
  return ofPlayer(sideNames(position), player);
}

export function columnName(column: number): string {
  return String.fromCharCode("a".charCodeAt(0) + column);
}

export function cellName({ column, row }: Cell): string {
  return `${columnName(column)}${row + 1}`;
}

/** A move is named by the cell that it fills, as the coach names it. */
export function moveName(position: Position, move: number): string {
  const cell = position.landingCell(move);
  return cell ? cellName(cell) : columnName(move);
}

export function boardName({ hasGravity, width, height }: Position): string {
  return hasGravity ? `${width} × ${height} board` : "Tic-tac-toe";
}

export function rulesOf(position: Position): string {
  return `${boardName(position)} · ${position.connect} in a line wins`;
}

export function counted(count: number, thing: string, things = `${thing}s`): string {
  return `${count} ${count === 1 ? thing : things}`;
}

export function anyOf(names: string[]): string {
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);
}

/** Who wins with best play, once that is proved. */
export function winnerOf({ result }: Proved, mover: Player): Player | null {
  return result === "win" ? mover : result === "loss" ? opponentOf(mover) : null;
}

/** Such as "Yellow wins in 18 moves", for a value of the side to move. */
export function outlookOf(value: Proved, position: Position): string {
  const winner = winnerOf(value, position.player);
  if (!winner) return value.result ? "It is a draw" : "Nobody knows who wins";
  const distance = value.movesToEnd === null ? "" : ` in ${counted(value.movesToEnd, "move")}`;
  return `${sideName(position, winner)} wins${distance}`;
}

/** Such as "2026-12-31", by the visitor's own calendar. */
export function dayOf(date: Date): string {
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

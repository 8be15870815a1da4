// The rules and the notations, which the page asks of its own copy of the Rust library.

import { load } from "./wasm";

export type Player = 1 | 2;

/** From 0, from the bottom left. */
export interface Cell {
  column: number;
  row: number;
}

export interface Step {
  choice: number;
  cell: Cell;
  name: string;
}

export interface View {
  rules: string;
  width: number;
  height: number;
  connect: number;
  hasGravity: boolean;
  /** The queries of links to the game's start, and to where it stands. */
  start: string;
  link: string;
  /** As the protocol's `position` takes it. */
  position: string;
  plies: number;
  turn: Player;
  /** In rows from the top left. */
  cells: (Player | 0)[];
  played: Step[];
  legal: Step[];
  /** 0 is a draw, and null a game that goes on. */
  winner: Player | 0 | null;
  winningCells: Cell[];
}

/** Reads a game in any notation, and plays `moves` in it. Throws an error that names the cause. */
export type Read = (text: string, moves?: readonly number[], rules?: string) => View;

const LONGEST_TEXT = 100_000;

export async function loadRules(): Promise<Read> {
  let answer = "";
  const wasm = await load((line) => {
    answer = line;
  });
  return (text, moves = [], rules = "7x6") => {
    if (text.length > LONGEST_TEXT) throw new Error(`it is longer than ${LONGEST_TEXT} characters`);
    wasm.give(JSON.stringify([rules, text, moves]));
    wasm.exports.view();
    const view: View | { error: string } = JSON.parse(answer);
    if ("error" in view) throw new Error(view.error);
    return view;
  };
}

export function nameOf(player: Player, view: View): string {
  return (view.hasGravity ? { 1: "Red", 2: "Yellow" } : { 1: "X", 2: "O" })[player];
}

export function playerAfter(plies: number): Player {
  return plies % 2 === 0 ? 1 : 2;
}

export function squareOf({ column, row }: Cell): string {
  return String.fromCharCode(97 + column) + (row + 1);
}

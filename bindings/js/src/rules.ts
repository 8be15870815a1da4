// The rules, on the caller's thread. Their module is a part of this script, so a position needs no loading.

import { inflateSync, strToU8 } from "fflate";
import encoded from "../generated/rules.deflated";
import * as wasm from "../generated/rules.js";
import { type Checks, move, ofType, refuse, wholeNumber } from "./checks.js";
import { FourlineError, withFailures } from "./errors.js";

const LONGEST_TEXT = 1 << 20;
/** More than any board has cells. */
const MOST_MOVES = 128;

export const RULES_CHECKS: Checks<wasm.RulesOptions> = { board: ofType("string"), connect: wholeNumber(3, 8) };

let isLoaded = false;

export function withRules<T>(use: (rules: typeof wasm) => T): T {
  if (!isLoaded) wasm.initSync({ module: inflateSync(strToU8(atob(encoded), true)) });
  isLoaded = true;
  return withFailures(() => use(wasm));
}

export function checkText(text: unknown): void {
  if (typeof text !== "string") refuse("a position", 'text such as "4453"', text);
  if (text.length > LONGEST_TEXT) {
    throw new FourlineError("bad_position", `the text is longer than ${LONGEST_TEXT} characters`);
  }
}

export function playMoves(start: string, moves: Iterable<number>): wasm.GameData {
  const checked: number[] = [];
  for (const choice of moves) {
    move("a move", choice);
    // That many are sure to be refused, however long the list is.
    if (checked.push(choice) > MOST_MOVES) break;
  }
  return withRules((rules) => rules.playMoves(start, Uint32Array.from(checked)));
}

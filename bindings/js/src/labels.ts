// Scores many positions or their moves, a part of the list at a time on each worker.

import type { Labels } from "../generated/search.js";
import { refuse } from "./checks.js";
import { type PositionLike, textOf } from "./game.js";
import type { CallOptions } from "./options.js";
import type { Pool } from "./pool.js";

export interface LabelOptions extends CallOptions {
  /** True for only the results, which are quicker to prove: 1 for a win, 0 for a draw and -1 for a loss. */
  weak?: boolean;
  /** Is called whenever more positions are finished. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** One position's score, or those of its moves. */
type Row = (number | null)[];

/** `rust/search/labels.rs` has it too. */
const NO_MOVE = -128;
const LARGEST_PART = 4096;
/** A part should take about this many milliseconds: enough to pay for its messages, and no more, so that other calls get in. */
const PART_TIME = 25;

function textsOf(positions: Iterable<PositionLike>): string[] {
  if (typeof positions === "string" || !(Symbol.iterator in Object(positions))) {
    refuse("the positions", "a list", positions);
  }
  return Array.from(positions, textOf);
}

function rowsOf({ rowLength, scores }: Labels): Row[] {
  const signed = new Int8Array(scores);
  const rows: Row[] = [];
  for (let start = 0; start < signed.length; start += rowLength) {
    const row: Row = [];
    for (let index = start; index < start + rowLength; index += 1) {
      row.push(signed[index] === NO_MOVE ? null : (signed[index] as number));
    }
    rows.push(row);
  }
  return rows;
}

/** @internal */
export async function label(
  pool: Pool,
  positions: Iterable<PositionLike>,
  isOfMoves: boolean,
  options: LabelOptions,
): Promise<Row[]> {
  const { weak: isWeak = false, onProgress, ...call } = options;
  const texts = textsOf(positions);
  const total = texts.length;
  for (let first = 0; first === 0 || first < total; first += LARGEST_PART) {
    await pool.ask("check", { first, texts: texts.slice(first, first + LARGEST_PART) }, call);
  }

  const rows = new Array<Row>(total);
  let untaken = 0;
  let done = 0;
  async function takeParts(): Promise<void> {
    let size = 1;
    while (untaken < total) {
      let next = untaken;
      // The last parts are small, so that the workers end together.
      const end = next + Math.min(size, Math.ceil((total - next) / pool.limit));
      untaken = end;
      const start = performance.now();
      while (next < end) {
        const found = rowsOf(await pool.ask("label", { texts: texts.slice(next, end), isWeak, isOfMoves }, call));
        for (const row of found) rows[next++] = row;
        done += found.length;
        await onProgress?.({ done, total });
      }
      size = performance.now() - start < PART_TIME ? Math.min(2 * size, LARGEST_PART) : Math.ceil(size / 2);
    }
  }
  try {
    await Promise.all(Array.from({ length: pool.limit }, takeParts));
  } finally {
    untaken = total;
  }
  return rows;
}

// What the workers find out about a position: proofs from the coach, and guesses from the engine until those come.

import type { Estimate, Line, Position, Progress, Proved } from "fourline";
import type { MoveValue } from "../board/overlays";
import { type Call, pause } from "../engine/answer";
import { coach, engine } from "../engine/workers";
import { explain } from "../parts/explanation";

// All of these are in milliseconds.
/** The moves get this long before the best line has its turn. */
const FIRST_LOOK = 400;
/** Someone who steps quickly through a game sees only the scores, so the line and the guesses must not hold those up. */
const BEFORE_EXTRAS = 200;
/** Most positions are proved sooner than this, and are then drawn once, and not once for each move. */
const BEFORE_PROGRESS = 80;
export const SEARCH_TIME = 30_000;

export interface Evaluation {
  value: Proved | null;
  moves: (Proved | null)[];
  /** The engine's, the likeliest first. */
  guesses: Line[];
  /** Best play to the end, once it is proved. */
  bestLine?: number[];
}

/** A later search may have forgotten some of what an earlier one proved. */
function sharper(old: Proved | null | undefined, latest: Proved | null): Proved | null {
  return old && (!latest || old.upper - old.lower < latest.upper - latest.lower) ? old : latest;
}

/** It follows the explanation as far as that goes, so that the two never show different best play. */
async function bestLineOf(position: Position, call: Call): Promise<number[]> {
  const reason = (await explain(position, call)).reasons.at(-1);
  return (await coach()).bestLine(position, { ...call, through: reason ? [...reason.line, ...reason.moves] : [] });
}

export async function evaluate(
  position: Position,
  call: Call,
  show: (partial: Evaluation) => void,
): Promise<Evaluation> {
  let known: Evaluation = { value: null, moves: [], guesses: [] };
  let isProving = true;
  const note = (news: Partial<Evaluation>): void => {
    known = { ...known, ...news };
    show(known);
  };
  const start = performance.now();
  const noteProofs = ({ value, moves }: Pick<Progress, "value" | "moves">): void => {
    known = {
      ...known,
      value: sharper(known.value, value),
      moves: moves.map((move, index) => sharper(known.moves[index], move)),
    };
    if (performance.now() - start > BEFORE_PROGRESS) show(known);
  };
  const prove = async (time: number): Promise<void> => {
    const moves = await (await coach()).moveValues(position, { ...call, time, onProgress: noteProofs });
    noteProofs({ value: known.value, moves });
    show(known);
    isProving = known.moves.some((move) => move?.score === null);
  };
  const findLine = async (): Promise<void> => {
    if (typeof known.value?.score !== "number" || known.bestLine) return;
    await pause(BEFORE_EXTRAS);
    note({ bestLine: await bestLineOf(position, call) });
  };

  const guessing = new AbortController();
  const guess = async (): Promise<void> => {
    await pause(BEFORE_EXTRAS);
    if (!isProving || guessing.signal.aborted) return;
    const options = {
      signal: guessing.signal,
      lines: position.legalMoves().length,
      movetime: SEARCH_TIME,
      problems: false,
    };
    await (await engine()).search(position, { ...options, onProgress: ({ lines }) => note({ guesses: lines }) });
  };
  // Without guesses the proofs still come, and they report any trouble.
  guess().catch(() => {});

  try {
    await prove(FIRST_LOOK);
    await findLine();
    if (isProving) await prove(SEARCH_TIME - FIRST_LOOK);
    await findLine();
    return known;
  } finally {
    guessing.abort();
  }
}

const VERBS = { win: "wins", draw: "draws", loss: "loses" };

function provedValue({ result, movesToEnd, text, score }: Proved, best: Proved | null): MoveValue | undefined {
  if (!result) return;
  const lines: MoveValue["lines"] = [VERBS[result], movesToEnd === null ? "" : `in ${movesToEnd}`];
  const isBest = score !== null && score === best?.score;
  return { kind: result, lines, spoken: `It ${text}${isBest ? ", which is best" : ""}`, score, isBest };
}

function guessedValue(estimate: Estimate | undefined): MoveValue | undefined {
  const guessed = (shown: string, spoken: string): MoveValue => ({
    kind: "guess",
    lines: ["guess", shown],
    spoken: `A guess: ${spoken}`,
    score: null,
    isBest: false,
  });
  if (estimate?.kind === "ending")
    return estimate.score > 0 ? guessed("wins", "it wins") : guessed("loses", "it loses");
  if (estimate?.kind !== "guess") return;
  // The points are hundredths of the log-odds. A guess is never shown as certain.
  const percent = Math.min(Math.max(Math.round(100 / (1 + Math.exp(-estimate.points / 100))), 1), 99);
  return guessed(`${percent}%`, `a ${percent}% chance of winning`);
}

export function moveValuesOf({ value, moves, guesses }: Evaluation): (MoveValue | undefined)[] {
  return moves.map((proved, move) => {
    const estimate = guesses.find((line) => line.moves[0] === move)?.value;
    const surest = sharper(estimate?.kind === "proven" ? estimate : null, proved);
    return (surest && provedValue(surest, value)) ?? guessedValue(estimate);
  });
}

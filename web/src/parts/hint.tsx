// Help in three steps: the idea, then the area, and then the move.

import type { Game, Mark, Position, PuzzleTheme } from "fourline";
import { Lightbulb } from "lucide-preact";
import type { VNode } from "preact";
import { type Call, useAnswer, Waiting } from "../engine/answer";
import { coach } from "../engine/workers";
import { columnName, moveName } from "../words";
import { useStateOf } from "./changes";
import { WORDS_TIME } from "./explanation";

const STEPS = 3;

export interface Hint {
  /** 0 until a hint is asked for. */
  step: number;
  hasMore: boolean;
  more(): void;
  lit: number[];
  marks: Mark[];
  words: VNode | null;
}

function areaWords(position: Position, area: number[]): string {
  if (!position.hasGravity) return "Look at the row that is lit up.";
  return `Look at columns ${columnName(Math.min(...area))} to ${columnName(Math.max(...area))}.`;
}

export function useHint(game: Game, findMove: (call: Call) => Promise<number>, theme?: PuzzleTheme): Hint {
  const { position } = game;
  const [step, setStep] = useStateOf(position.fen, 0);
  const answer = useAnswer(step > 0 ? position.fen : null, async (call) => {
    const move = await findMove(call);
    return (await coach()).hint(game, move, { ...call, theme, time: WORDS_TIME });
  });
  const found = answer.value;
  const cell = found && step === STEPS ? position.landingCell(found.move) : null;
  const sentences = found && [found.idea, areaWords(position, found.area), `Try ${moveName(position, found.move)}.`];
  return {
    step,
    hasMore: step < STEPS,
    more: () => setStep(Math.min(step + 1, STEPS)),
    lit: found && step === 2 ? found.area : [],
    marks: cell ? [{ cell, player: position.player, kind: "move", meaning: "" }] : [],
    words: sentences ? (
      <p class="hint">
        <Lightbulb aria-hidden="true" />
        {sentences.slice(0, step).join(" ")}
      </p>
    ) : (
      <Waiting answer={answer} working="Looking for a hint…" />
    ),
  };
}

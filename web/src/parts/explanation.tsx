// The coach's words, a step at a time, each with its board.

import { type Explanation, type Mark, type MarkKind, type Passage, Position } from "fourline";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Board, type BoardProps, Diagram } from "../board/board";
import type { Call } from "../engine/answer";
import { coach } from "../engine/workers";
import { sideNames } from "../words";
import { useStateOf } from "./changes";
import { useKeys } from "./keys";
import { StepTools, Tool } from "./tools";

/** Milliseconds. It matters only on large boards. */
const TIME = 3000;

const MEANINGS: Record<MarkKind, string> = {
  move: "a coming move",
  key: "a key cell",
  line: "part of the line",
  answer: "won by answering",
};

/** Without `better`, a mistake is explained with no word of the right move. */
export async function explain(
  position: Position,
  call: Call,
  about: { move?: number; better?: boolean } = {},
): Promise<Explanation> {
  return (await coach()).explain(position, { ...call, ...about, names: sideNames(position), time: TIME });
}

export interface Stepper {
  passage: Passage | undefined;
  /** 0 is the summary, and the steps follow it. */
  index: number;
  last: number;
  turnTo(index: number): void;
}

export function useStepper(explanation: Explanation | undefined): Stepper {
  const [index, turnTo] = useStateOf(explanation, 0);
  return {
    passage: index === 0 ? explanation : explanation?.steps[index - 1],
    index,
    last: explanation?.steps.length ?? 0,
    turnTo,
  };
}

/** The board with a passage's marks. A passage about another position has its own boards shown instead. */
export function MarkedBoard({ passage, ...board }: BoardProps & { passage: Passage | undefined }): VNode {
  const [first, second] = passage?.pictures ?? [];
  if (!first) return <Board {...board} />;
  if (second) {
    return (
      <div class="comparison">
        {[first, second].map(({ fen, marks }, index) => (
          <figure key={index} data-tone={index === 0 ? "blunder" : "best"}>
            <figcaption>{index === 0 ? "The mistake" : "Better"}</figcaption>
            <Diagram position={new Position(fen)} marks={marks} />
          </figure>
        ))}
      </div>
    );
  }
  if (first.fen === board.position.fen) return <Board {...board} marks={first.marks} badges={[]} />;
  return (
    <Diagram position={new Position(first.fen)} marks={first.marks} leavesRoomForValues={board.values !== undefined} />
  );
}

function Legend({ marks }: { marks: Mark[] }): VNode {
  const examples = marks.filter((mark) => mark === marks.find(({ kind }) => kind === mark.kind));
  return (
    <ul class="legend" aria-label="The marks on the board">
      {examples.map(({ kind, player }) => (
        <li key={kind} class={kind} data-player={player}>
          {MEANINGS[kind]}
        </li>
      ))}
    </ul>
  );
}

export function Words({ passage }: { passage: Passage | undefined }): VNode | null {
  if (!passage) return null;
  return (
    <div class="words">
      <p>
        {passage.sentences.map((sentence) => (
          <span key={sentence}>{sentence} </span>
        ))}
      </p>
      <Legend marks={passage.pictures.flatMap(({ marks }) => marks)} />
    </div>
  );
}

export function StepperTools({ stepper, onClose }: { stepper: Stepper; onClose: () => void }): VNode {
  const { index, last, turnTo } = stepper;
  useKeys({ Escape: onClose });
  return (
    <>
      <StepTools index={index} last={last} onStep={turnTo} />
      <p class="step-count">
        Step {index + 1} of {last + 1}
      </p>
      <Tool icon={X} label="Close" onPress={onClose} />
    </>
  );
}

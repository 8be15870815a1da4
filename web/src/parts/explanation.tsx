// The coach's words, a step at a time, each with its board.

import { type Explanation, type Passage, Position } from "fourline";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Board, type BoardProps, Diagram } from "../board/board";
import { ownersIn } from "../board/geometry";
import type { Call } from "../engine/answer";
import { coach } from "../engine/workers";
import { sideNames } from "../words";
import { useStateOf } from "./changes";
import { useKeys } from "./keys";
import { StepTools, Tool } from "./tools";

/** Milliseconds. It matters only on large boards. */
export const WORDS_TIME = 3000;

export async function explain(position: Position, call: Call, move?: number): Promise<Explanation> {
  return (await coach()).explain(position, { ...call, move, names: sideNames(position), time: WORDS_TIME });
}

export interface Stepper {
  passage: Passage | undefined;
  /** 0 is the summary, and the steps follow it. */
  index: number;
  last: number;
  turnTo(index: number): void;
}

export function useStepper(summary: Passage | undefined, steps: Passage[] = []): Stepper {
  const [index, turnTo] = useStateOf(summary, 0);
  return { passage: index === 0 ? summary : steps[index - 1], index, last: steps.length, turnTo };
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
            <figcaption>{index === 0 ? "This move" : "Better"}</figcaption>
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

/** A ring round a disc needs no legend. */
function Legend({ pictures }: Pick<Passage, "pictures">): VNode {
  const marks = pictures.flatMap(({ fen, marks }) => {
    const ownerOf = ownersIn(new Position(fen));
    return marks.filter(({ cell }) => !ownerOf(cell));
  });
  const examples = [...new Map(marks.map((mark) => [mark.meaning, mark])).values()];
  return (
    <ul class="legend" aria-label="The marks on the board">
      {examples.map(({ kind, player, meaning }) => (
        <li key={meaning} class={kind} data-player={player}>
          {meaning}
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
      <Legend pictures={passage.pictures} />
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

// "Learn from your mistakes": each fault of one side that a person could have seen, as an exercise.

import { Game, type Player } from "fourline";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { REVIEW_TIME } from "../analysis/grades";
import { useAnswer } from "../engine/answer";
import { coach } from "../engine/workers";
import { Headline } from "../parts/headline";
import { useVisitState } from "../shell/visit-state";
import { type GameRecord, gameOf } from "../storage/games";
import { moveName } from "../words";
import { TaskTable, WaitingTable } from "./task-table";
import { Trail } from "./trail";
import { taskOf } from "./use-attempt";

const TITLE = "Learn from mistakes";

interface MistakesProps {
  record: GameRecord;
  player: Player;
  onClose: () => void;
}

export function Mistakes({ record, player, onClose }: MistakesProps): VNode {
  const [index, setIndex] = useVisitState("mistake", () => 0);
  const [game] = useState(() => gameOf(record));
  const found = useAnswer(record.id, async (call) => {
    const all = await (await coach()).faults(game, {
      ...call,
      openingPlies: record.openingPlies,
      time: REVIEW_TIME,
      plain: true,
    });
    return all.filter((exercise) => new Game(exercise.game).position.player === player);
  });
  const exercises = found.value ?? [];
  const exercise = exercises[index];
  const place = exercise && `${index + 1} of ${exercises.length}`;
  const heading = <Trail title={TITLE} place={place} backLabel="Back to the review" onBack={onClose} />;
  if (!exercise) {
    return (
      <WaitingTable
        title={TITLE}
        heading={heading}
        answer={found}
        working="Finding the mistakes…"
        position={game.position}
      >
        {found.value && (
          <Headline title="Nothing that you could have seen">
            None of these mistakes misses or allows a win within five moves. “Why?” in the review says more of each.
          </Headline>
        )}
      </WaitingTable>
    );
  }

  const task = taskOf(exercise, index);
  const played = moveName(task.start.position, game.moves[task.start.moves.length] as number);
  const isLast = index + 1 === exercises.length;
  return (
    <TaskTable
      key={index}
      title={TITLE}
      heading={heading}
      task={{ ...task, aim: `In the game, ${played} was played. ${task.aim}` }}
      afterwards={isLast && <p>That was the last one. Next takes you back to the review.</p>}
      onNext={() => (isLast ? onClose() : setIndex(index + 1))}
    />
  );
}

import { Game } from "fourline";
import type { VNode } from "preact";
import { coach } from "../engine/workers";
import { go } from "../shell/route";
import { useVisitState } from "../shell/visit-state";
import { myTraining, train } from "../storage/visitor";
import { columnName } from "../words";
import { theCourse } from "./course";
import { TaskTable } from "./task-table";
import { Trail } from "./trail";
import type { Task } from "./use-attempt";

export const DRILL_TITLE = "Keep the win";

/** The next defence after `last` that is not done. Once all are, they all come round again. */
function nextGame(last?: number): { defence: number; seed: number } {
  const { defences } = theCourse.value;
  const from = last === undefined ? 0 : defences.indexOf(last) + 1;
  const inTurn = [...defences.slice(from), ...defences.slice(0, from)];
  const defence = inTurn.find((one) => !myTraining().defences.includes(one)) ?? (inTurn[0] as number);
  return { defence, seed: Math.floor(Math.random() * 2 ** 32) };
}

export function DrillScreen(): VNode {
  const [{ defence, seed }, setGame] = useVisitState("drill", () => nextGame());
  const { defences, drillMoves } = theCourse.value;
  const done = myTraining().defences;
  const task: Task = {
    id: String(seed),
    start: new Game(),
    aim: `The first player can always win. Make ${drillMoves} moves without giving the win away. The first few must be learnt by heart.`,
    judge: async (tries, call) => (await coach()).drill(defence, tries, { ...call, seed }),
  };
  return (
    <TaskTable
      key={seed}
      title={DRILL_TITLE}
      heading={
        <Trail
          title={DRILL_TITLE}
          place={`${done.length} of ${defences.length} done`}
          backLabel="All lessons"
          onBack={() => go("?mode=learn")}
        />
      }
      task={task}
      onFinish={(isClean) => train((training) => training.afterDrill(defence, isClean))}
      onNext={() => setGame(nextGame(defence))}
    >
      <p class="quiet">
        This time Yellow’s first move is in column {columnName(defence)}. It counts as done once you get through with no
        wrong move and no hint.
      </p>
    </TaskTable>
  );
}

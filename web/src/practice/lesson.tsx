import { type Lesson, type Passage, type Picture, Position } from "fourline";
import { ArrowRight } from "lucide-preact";
import type { VNode } from "preact";
import { Board } from "../board/board";
import { Words } from "../parts/explanation";
import { Table } from "../parts/layout";
import { Tool } from "../parts/tools";
import { go } from "../shell/route";
import { useVisitState } from "../shell/visit-state";
import { train } from "../storage/visitor";
import { TaskTable } from "./task-table";
import { Trail } from "./trail";
import { taskOf } from "./use-attempt";

/** Its words and their board, and then each exercise. `next` is the address of what comes after it. */
export function LessonScreen({ lesson, next }: { lesson: Lesson; next: string }): VNode {
  const { name, title, passage, exercises, prompts, theme } = lesson;
  // `turn` counts the exercises that have been set, since one that is skipped comes round again.
  const [{ index, turn }, setPlace] = useVisitState("exercise", () => ({ index: -1, turn: 0 }));
  const setIndex = (next: number): void => setPlace({ index: next, turn: turn + 1 });
  const [solved, setSolved] = useVisitState<number[]>("solved", () => []);
  const exercise = exercises[index];
  const place = exercise && `${index + 1} of ${exercises.length}`;
  const heading = <Trail title={title} place={place} backLabel="All lessons" onBack={() => go("?mode=learn")} />;

  if (!exercise) {
    const { fen, marks } = passage.pictures[0] as Picture;
    return (
      <Table
        title={title}
        heading={heading}
        board={
          <Board
            position={new Position(fen)}
            marks={marks}
            refusal="Read first, and then press Try it."
            onPlay={() => {}}
          />
        }
        tools={<Tool icon={ArrowRight} label="Try it" isMain onPress={() => setIndex(0)} />}
      >
        <Words passage={passage} />
      </Table>
    );
  }

  const unsolved = [...exercises.keys()].filter((one) => !solved.includes(one));
  const following = unsolved.find((one) => one > index) ?? unsolved[0];
  const remark =
    following === undefined
      ? "That was this lesson’s last exercise."
      : following <= index && "The lesson is done once all are solved, so Next sets one that you skipped.";
  const finish = (): void => {
    const all = [...new Set([...solved, index])];
    setSolved(all);
    if (all.length === exercises.length) train((training) => training.afterLesson(name));
  };
  return (
    <TaskTable
      key={turn}
      title={title}
      heading={heading}
      task={{ ...taskOf(exercise, turn), aim: prompts[index] as Passage, theme: theme ?? undefined }}
      afterwards={remark && <p>{remark}</p>}
      onFinish={finish}
      onNext={() => (following === undefined ? go(next) : setIndex(following))}
    />
  );
}

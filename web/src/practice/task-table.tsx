import { Position } from "fourline";
import { ArrowRight, Check, Lightbulb, ListOrdered, Search, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Board } from "../board/board";
import { type Answer, useAnswer, Waiting } from "../engine/answer";
import { Confetti } from "../parts/confetti";
import { explain, MarkedBoard, StepperTools, useStepper, Words } from "../parts/explanation";
import { Dot, Headline } from "../parts/headline";
import { useHint } from "../parts/hint";
import { Table } from "../parts/layout";
import { Tool } from "../parts/tools";
import { linkTo } from "../shell/address";
import { go } from "../shell/route";
import { cellName, moveName, sideName } from "../words";
import { type Attempt, type Listeners, type Task, useAttempt } from "./use-attempt";

function Feedback({ task, attempt }: { task: Task; attempt: Attempt }): VNode {
  const { game, state, latest, isClean } = attempt;
  const { player } = task.start.position;
  const reply = game.cells().at(-1);
  if (state === "finished") {
    return <Headline icon={<Check aria-hidden="true" />} title={isClean ? "Solved!" : "You got there"} mood="happy" />;
  }
  if (state === "wrong" && latest) {
    return (
      <Headline
        icon={<X aria-hidden="true" />}
        title={`Not ${moveName(latest.before, latest.move)}. Try again`}
        mood="sad"
      />
    );
  }
  if (state === "right" && reply) {
    return (
      <Headline icon={<Dot player={player} />} title="Right! Keep going">
        The reply was {cellName(reply)}.
      </Headline>
    );
  }
  return (
    <Headline icon={<Dot player={player} />} title={`You play ${sideName(game.start, player)}`}>
      {task.aim}
    </Headline>
  );
}

interface TaskTableProps extends Listeners {
  title: string;
  heading: ComponentChildren;
  task: Task;
  /** Goes on, whether or not this one is solved. */
  onNext: () => void;
  /** Is shown once it is solved. */
  afterwards?: ComponentChildren;
  children?: ComponentChildren;
}

/** Give each task a `key` of its own. */
export function TaskTable({ title, heading, task, onNext, afterwards, children, ...listeners }: TaskTableProps): VNode {
  const attempt = useAttempt(task, listeners);
  const { game, state, latest } = attempt;
  const isFinished = state === "finished";
  const hint = useHint(game.position, attempt.reveal);

  const explained = isFinished || state === "wrong" ? latest : undefined;
  const explanation = useAnswer(explained ? `${explained.before} ${explained.move}` : null, (call) =>
    explain(explained?.before ?? game.position, call, { move: explained?.move, better: false }),
  );
  const stepper = useStepper(explanation.value);
  const isInSteps = stepper.index > 0;
  // A hint takes the place of a wrong move's explanation, until the next wrong move.
  const [hintedAfter, setHintedAfter] = useState<Attempt["latest"]>();
  const showsHint = hint.step > 0 && (state !== "wrong" || hintedAfter === latest);
  const passage = showsHint ? undefined : stepper.passage;

  const board = (
    <MarkedBoard
      // The summary's picture is from before the move, which the board of a solved task has already.
      passage={isFinished && !isInSteps ? undefined : passage}
      position={game.position}
      last={game.cells().at(-1)}
      marks={isFinished && !game.position.isOver ? passage?.pictures[0]?.marks : showsHint ? hint.marks : []}
      lit={showsHint ? hint.lit : []}
      refusal={isFinished ? "Solved. Press Next." : state === "judging" ? "One moment…" : undefined}
      onPlay={attempt.play}
    />
  );
  const askForHint = (): void => {
    setHintedAfter(latest);
    hint.more();
  };
  const tools = (
    <>
      <Tool
        icon={Lightbulb}
        label="Hint"
        isOff={isFinished || state === "judging" || (showsHint && !hint.hasMore)}
        repeats
        onPress={askForHint}
      />
      <Tool icon={ListOrdered} label="Steps" isOff={!passage || stepper.last === 0} onPress={() => stepper.turnTo(1)} />
      <Tool
        icon={Search}
        label="Analyse"
        isOff={!isFinished}
        onPress={() => go(linkTo(game, "analyse", task.start.moves.length))}
      />
      <Tool icon={ArrowRight} label={isFinished ? "Next" : "Skip"} isMain={isFinished} onPress={onNext} />
    </>
  );
  return (
    <Table
      title={title}
      heading={heading}
      board={
        <>
          {board}
          {isFinished && attempt.isClean && <Confetti />}
        </>
      }
      tools={isInSteps ? <StepperTools stepper={stepper} onClose={() => stepper.turnTo(0)} /> : tools}
      topic={`${state} ${hint.step} ${stepper.index}`}
    >
      <div class="stack" role="status">
        {!isInSteps && <Feedback task={task} attempt={attempt} />}
        <Waiting answer={attempt.judging} />
        {showsHint ? hint.words : <Waiting answer={explanation} />}
        <Words passage={passage} />
      </div>
      {isFinished && afterwards}
      {children}
    </Table>
  );
}

interface WaitingTableProps extends Pick<TaskTableProps, "title" | "heading"> {
  answer: Answer<unknown>;
  working: string;
  position?: Position;
}

/** Keeps a task's place until it has been found. */
export function WaitingTable({ title, heading, answer, working, position = new Position() }: WaitingTableProps): VNode {
  return (
    <Table
      title={title}
      heading={heading}
      board={<Board position={position} refusal="One moment…" onPlay={() => {}} />}
      tools={null}
    >
      <div role="status">
        <Waiting answer={answer} working={working} />
      </div>
    </Table>
  );
}

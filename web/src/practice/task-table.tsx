import { type Mark, type Passage, Position, type Verdict } from "fourline";
import { ArrowRight, Check, Lightbulb, ListOrdered, Search, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Board } from "../board/board";
import { isSameCell, ownersIn } from "../board/geometry";
import { type Answer, useAnswer, Waiting } from "../engine/answer";
import { coach } from "../engine/workers";
import { Confetti } from "../parts/confetti";
import { MarkedBoard, StepperTools, useStepper, WORDS_TIME, Words } from "../parts/explanation";
import { Dot, Headline } from "../parts/headline";
import { useHint } from "../parts/hint";
import { Table } from "../parts/layout";
import { Tool } from "../parts/tools";
import { linkTo } from "../shell/address";
import { go } from "../shell/route";
import { cellName, moveName, sideName, sideNames, yellowBeganHere } from "../words";
import { type Attempt, type Listeners, type Task, useAttempt } from "./use-attempt";

const VERDICTS: Partial<Record<Attempt["state"], Verdict>> = {
  wrong: "wrong",
  right: "right",
  finished: "finished",
  skipped: "finished",
};

function Status({ task, attempt }: { task: Task; attempt: Attempt }): VNode {
  const { game, state, latest, isClean } = attempt;
  const { player } = task.start.position;
  const reply = game.cells().at(-1);
  const tried = latest && moveName(new Position(latest.before), latest.move);
  if (state === "finished") {
    return <Headline icon={<Check aria-hidden="true" />} title={isClean ? "Solved!" : "You got there"} mood="happy" />;
  }
  if (state === "skipped") return <Headline icon={<Lightbulb aria-hidden="true" />} title={`The answer is ${tried}`} />;
  if (state === "wrong")
    return <Headline icon={<X aria-hidden="true" />} title={`Not ${tried}. Try again`} mood="sad" />;
  if (state === "right" && reply) {
    return (
      <Headline icon={<Dot player={player} />} title="Right! Keep going">
        The reply was {cellName(reply)}.
      </Headline>
    );
  }
  return (
    <Headline icon={<Dot player={player} />} title={`You play ${sideName(game.start, player)}`}>
      {typeof task.aim === "string" && task.aim}
    </Headline>
  );
}

/** The words of the first passage on a later board, with those marks of them all that still hold there. */
function carriedOver(passages: (Passage | undefined)[], position: Position, showsMoves: boolean): Passage {
  const ownerOf = ownersIn(position);
  const holds = ({ cell, player, kind }: Mark): boolean =>
    kind === "move" ? showsMoves : ownerOf(cell) === undefined || (kind === "line" && ownerOf(cell) === player);
  const all = position.isOver ? [] : passages.flatMap((one) => one?.pictures[0]?.marks ?? []).filter(holds);
  const marks = all.filter((mark, index) => index === all.findIndex(({ cell }) => isSameCell(cell, mark.cell)));
  return { sentences: passages[0]?.sentences ?? [], pictures: [{ fen: position.fen, marks }], diagram: "" };
}

interface TaskTableProps extends Listeners {
  title: string;
  heading: ComponentChildren;
  task: Task;
  /** Goes on, once this one is solved or skipped. */
  onNext: () => void;
  /** Is shown then. */
  afterwards?: ComponentChildren;
  children?: ComponentChildren;
}

/** Give each task a `key` of its own. */
export function TaskTable({ title, heading, task, onNext, afterwards, children, ...listeners }: TaskTableProps): VNode {
  const attempt = useAttempt(task, listeners);
  const { game, state, latest } = attempt;
  const isFinished = state === "finished";
  const isOver = isFinished || state === "skipped";
  const isBusy = state === "judging" || state === "skipping";
  const hint = useHint(game, attempt.reveal, task.theme);

  const verdict = VERDICTS[state];
  const feedback = useAnswer(verdict && latest ? `${state} ${attempt.tries}` : null, async (call) => {
    const options = { ...call, theme: task.theme, names: sideNames(game.start), time: WORDS_TIME };
    return latest && verdict && (await coach()).feedback(latest.before, latest.move, verdict, options);
  });
  const stepper = useStepper(feedback.value?.summary, feedback.value?.steps);
  const isInSteps = stepper.index > 0;
  // A hint takes the place of the words about a try, until the next try.
  const [hintedAfter, setHintedAfter] = useState<Attempt["latest"]>();
  const showsHint = hint.step > 0 && !isOver && hintedAfter === latest;
  const prompt = typeof task.aim === "string" ? undefined : task.aim;
  const passageOf = (): Passage | undefined => {
    if (isInSteps || (!showsHint && (state === "wrong" || state === "skipped"))) return stepper.passage;
    // Feedback is on the board from before the move, and a right move has been played since.
    if (isFinished) return carriedOver([stepper.passage], game.position, true);
    return carriedOver([state === "asking" ? prompt : stepper.passage, prompt], game.position, false);
  };
  const passage = passageOf();

  const board = (
    <MarkedBoard
      passage={showsHint && hint.marks.length > 0 ? undefined : passage}
      position={game.position}
      last={game.cells().at(-1)}
      marks={showsHint ? hint.marks : []}
      lit={showsHint ? hint.lit : []}
      refusal={isOver ? "Press Next to go on." : isBusy ? "One moment…" : undefined}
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
        isOff={isOver || isBusy || (showsHint && !hint.hasMore)}
        repeats
        onPress={askForHint}
      />
      <Tool
        icon={ListOrdered}
        label="Steps"
        isOff={showsHint || stepper.last === 0}
        onPress={() => stepper.turnTo(1)}
      />
      <Tool
        icon={Search}
        label="Analyse"
        isOff={!isOver}
        onPress={() =>
          go(linkTo(game, "analyse", { ply: task.start.moves.length, yellowBegan: yellowBeganHere.value }))
        }
      />
      <Tool
        icon={ArrowRight}
        label={isOver ? "Next" : "Skip"}
        isMain={isOver}
        isOff={isBusy}
        onPress={isOver ? onNext : attempt.skip}
      />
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
        {!isInSteps && <Status task={task} attempt={attempt} />}
        <Waiting answer={attempt.judging} />
        {showsHint ? hint.words : <Waiting answer={feedback} />}
        {!showsHint && passage && passage.sentences.length > 0 && <Words passage={passage} />}
      </div>
      {isOver && afterwards}
      {children}
    </Table>
  );
}

interface WaitingTableProps extends Pick<TaskTableProps, "title" | "heading" | "children"> {
  answer: Answer<unknown>;
  working: string;
  position?: Position;
}

/** Keeps a task's place until it has been found. */
export function WaitingTable(props: WaitingTableProps): VNode {
  const { title, heading, answer, working, position = new Position(), children } = props;
  return (
    <Table
      title={title}
      heading={heading}
      board={<Board position={position} refusal="One moment…" onPlay={() => {}} />}
      tools={null}
    >
      <div role="status">
        <Waiting answer={answer} working={working} />
        {children}
      </div>
    </Table>
  );
}

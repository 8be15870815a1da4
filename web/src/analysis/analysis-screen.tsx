// Analyse and Review: one board and one record, with two panels.

import { Game, type Player, Position } from "fourline";
import { CircleHelp, FolderOpen, Plus, Share2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isSameCell } from "../board/geometry";
import { useAnswer, Waiting } from "../engine/answer";
import { coach } from "../engine/workers";
import { OpenDialog } from "../games/open-dialog";
import { ShareDialog } from "../games/share-dialog";
import { BoardChooser } from "../parts/board-chooser";
import { useStateOf } from "../parts/changes";
import { Dialog } from "../parts/dialog";
import { explain, MarkedBoard, StepperTools, useStepper, Words } from "../parts/explanation";
import { Choice } from "../parts/fields";
import { Table } from "../parts/layout";
import { StepTools, Tool } from "../parts/tools";
import { Mistakes } from "../practice/mistakes";
import { linkTo } from "../shell/address";
import { useVisitState } from "../shell/visit-state";
import { gameOf } from "../storage/games";
import { moveName, sideNames } from "../words";
import { AnalysisPanel } from "./analysis-panel";
import { evaluate, moveValuesOf } from "./evaluation";
import { badgesOf, REVIEW_TIME } from "./grades";
import { Lines } from "./lines";
import { ReviewPanel } from "./review-panel";
import { type AnalysisStart, useAnalysis, useBookkeeping } from "./use-analysis";

/** What the coach is asked to explain: a position, or a move in it. */
interface Question {
  position: Position;
  move?: number;
}

function titleOf({ position, move }: Question): string {
  return move === undefined ? "About this position" : `About ${moveName(position, move)}`;
}

function NewAnalysisDialog({ onClose }: { onClose: () => void }): VNode {
  const [board, setBoard] = useState(() => new Position());
  return (
    <Dialog title="New analysis" onClose={onClose}>
      <BoardChooser board={board} onChange={setBoard} />
      <p class="quiet">The one that you have now stays in My games.</p>
      <a class="button primary" href={linkTo(new Game(board.fen), "analyse")}>
        Start
      </a>
      {board.hasGravity && (
        <a class="button" href={linkTo(new Game(board.fen), "editor")}>
          Enter a board
        </a>
      )}
    </Dialog>
  );
}

export function AnalysisScreen({ start }: { start: AnalysisStart }): VNode {
  const analysis = useAnalysis(start);
  const { record, mode, line, shown } = analysis;
  const { position } = shown;
  const ply = shown.moves.length;
  const [dialog, setDialog] = useStateOf<"open" | "share" | "new" | null>(start, null);
  const [learner, setLearner] = useVisitState<Player | null>("learner", () => null);
  const closeDialog = (): void => setDialog(null);

  const [question, ask] = useStateOf<Question | undefined>(shown, undefined);
  const explanation = useAnswer(question ? `${question.position} ${question.move}` : null, (call) =>
    explain(question?.position ?? position, call, question?.move),
  );
  const stepper = useStepper(explanation.value, explanation.value?.steps);

  const isReviewing = mode === "review" && record.moves.length > 0;
  const review = useAnswer(isReviewing ? `${record.id} ${record.moves}` : null, async (call) =>
    (await coach()).review(gameOf(record), {
      ...call,
      openingPlies: record.openingPlies,
      time: REVIEW_TIME,
      names: sideNames(position),
    }),
  );

  // The coach takes one call at a time, and this one may be long, so it gives way to the others.
  const isCoachFree = !learner && [review, explanation].every(({ state }) => state === "idle" || state === "done");
  const evaluation = useAnswer(isCoachFree && !position.isOver ? position.fen : null, evaluate.bind(null, position));

  useBookkeeping(analysis, evaluation.value !== undefined);

  if (learner) return <Mistakes record={record} player={learner} onClose={() => history.back()} />;

  const isAboutLastMove = isReviewing && ply > 0 && !analysis.isExploring;
  const why = (): void =>
    ask(isAboutLastMove ? { position: shown.undo().position, move: shown.moves.at(-1) } : { position });
  const badges = isAboutLastMove && review.value ? badgesOf(review.value, shown) : [];
  // A star is a better move than the one that was played, so tapping it tries that instead.
  const isStarred = (move: number): boolean =>
    badges.slice(1).some(({ cell }) => isSameCell(cell, shown.undo().position.landingCell(move)));
  const values = evaluation.value ? moveValuesOf(evaluation.value) : [];
  const board = (
    <MarkedBoard
      passage={stepper.passage}
      position={position}
      last={shown.cells().at(-1)}
      // A star on the board is for the move before, so the replies get none.
      values={values.map((value) => value && { ...value, isBest: value.isBest && badges.length < 2 })}
      badges={badges}
      takesDoubleClicks
      onPlay={(move) => (isStarred(move) ? analysis.visit([...shown.moves.slice(0, -1), move]) : analysis.play(move))}
    />
  );
  const tools = (
    <>
      <StepTools index={ply} last={line.moves.length} onStep={analysis.stepTo} />
      <Tool icon={CircleHelp} label="Why?" isMain onPress={why} />
      <Tool icon={FolderOpen} label="Open" onPress={() => setDialog("open")} />
      <Tool icon={Share2} label="Share" onPress={() => setDialog("share")} />
      <Tool icon={Plus} label="New" onPress={() => setDialog("new")} />
    </>
  );
  const panel =
    mode === "review" ? (
      <ReviewPanel
        analysis={analysis}
        review={review}
        evaluation={evaluation}
        onLearn={(player) => {
          // The browser's Back then leads to the review.
          history.pushState(null, "");
          setLearner(player);
        }}
        onOpen={() => setDialog("open")}
      />
    ) : (
      <AnalysisPanel analysis={analysis} evaluation={evaluation} onAsk={(move) => ask({ position, move })} />
    );
  return (
    <Table
      title={mode === "review" ? "Review" : "Analyse"}
      heading={
        <Choice
          label="Look at the game"
          isLabelShown={false}
          value={mode}
          options={{ analyse: "Analyse", review: "Review" }}
          onChange={(chosen) => {
            ask(undefined);
            analysis.setMode(chosen);
          }}
        />
      }
      board={board}
      tools={question ? <StepperTools stepper={stepper} onClose={() => ask(undefined)} /> : tools}
      topic={`${mode} ${explanation.state} ${stepper.index} ${review.state}`}
    >
      <div role="status">
        {question && <h2 class="words-title">{titleOf(question)}</h2>}
        <Waiting answer={explanation} working="Working out why…" />
        <Words passage={stepper.passage} />
      </div>
      {stepper.index === 0 && stepper.last > 0 && <p class="quiet">Press Forward to see it step by step.</p>}
      {!question && panel}
      {!question && <Lines analysis={analysis} review={review.value} />}
      {dialog === "open" && <OpenDialog onClose={closeDialog} />}
      {dialog === "new" && <NewAnalysisDialog onClose={closeDialog} />}
      {dialog === "share" && (
        <ShareDialog record={record} mode={mode} line={line.moves} ply={ply} onClose={closeDialog} />
      )}
    </Table>
  );
}

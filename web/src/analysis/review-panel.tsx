import type { Game, MoveReview, Player, Review, Totals } from "fourline";
import { FolderOpen, GraduationCap, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { SIGNS } from "../board/overlays";
import { type Answer, Waiting } from "../engine/answer";
import { Dot, Headline } from "../parts/headline";
import { Tool } from "../parts/tools";
import { visitorIn } from "../play/seats";
import { gameOf, sharedMoves } from "../storage/games";
import { counted, ofPlayer, PLAYERS, sideName } from "../words";
import { Verdict } from "./analysis-panel";
import { Chart } from "./chart";
import type { Evaluation } from "./evaluation";
import { faultOf, judgementOf, remarkOf, toneOf } from "./grades";
import { About } from "./lines";
import type { Analysis } from "./use-analysis";

function Sign({ move }: { move: MoveReview }): VNode {
  return (
    <span class="dot" data-tone={toneOf(move)} aria-hidden="true">
      {SIGNS[toneOf(move)]}
    </span>
  );
}

function Accuracy({ totals, player, name }: { totals: Totals; player: Player; name: string }): VNode {
  const judged = totals.moves - totals.unknown;
  return (
    <div class="accuracy">
      <p>
        <Dot player={player} /> {name} <b>{totals.accuracy === null ? "" : `${Math.round(100 * totals.accuracy)}%`}</b>
      </p>
      <p class="quiet">
        {totals.accuracy === null
          ? `No score: ${judged} of ${counted(totals.moves, "move")} could be judged`
          : `${totals.best} of ${counted(judged, "move")} best`}
      </p>
    </div>
  );
}

function isListed(move: MoveReview): boolean {
  return faultOf(move) !== undefined || (move.grade !== null && move.looksWeak);
}

function Faults({ review, game, onStep }: { review: Review; game: Game; onStep: (ply: number) => void }): VNode {
  const item = (move: MoveReview, index: number): VNode | null => {
    if (!isListed(move)) return null;
    const before = game.truncated(index).position;
    return (
      <li key={index}>
        <button type="button" class="item with-sign" onClick={() => onStep(index + 1)}>
          <Sign move={move} />
          <b>{`Move ${before.plies + 1}: ${judgementOf(move, before)} `}</b>
          <span class="quiet">{remarkOf(move, before)}</span>
        </button>
      </li>
    );
  };
  const isAllJudged = review.first.unknown + review.second.unknown === 0;
  return (
    <section>
      <h3>What went wrong</h3>
      {review.moves.some(isListed) ? (
        <ol class="items">{review.moves.map(item)}</ol>
      ) : (
        <p>
          {isAllJudged ? "Nothing. There is no mistake in this game." : "Nothing, in the moves that could be judged."}
        </p>
      )}
    </section>
  );
}

function LearnButtons({
  analysis,
  review,
  onLearn,
}: {
  analysis: Analysis;
  review: Review;
  onLearn: (player: Player) => void;
}): VNode {
  const visitor = analysis.record.kind === "played" ? visitorIn(analysis.record) : undefined;
  const hasFaults = (player: Player): boolean => review.moves.some((move) => move.player === player && faultOf(move));
  const whose = (player: Player): string => (visitor ? "your" : `${sideName(analysis.line.start, player)}’s`);
  return (
    <>
      {(visitor ? [visitor] : PLAYERS).filter(hasFaults).map((player) => (
        <button
          key={player}
          type="button"
          class={visitor ? "button primary" : "button"}
          onClick={() => onLearn(player)}
        >
          <GraduationCap aria-hidden="true" />
          Learn from {whose(player)} mistakes
        </button>
      ))}
    </>
  );
}

interface ReviewPanelProps {
  analysis: Analysis;
  review: Answer<Review>;
  evaluation: Answer<Evaluation>;
  onLearn: (player: Player) => void;
  onOpen: () => void;
}

export function ReviewPanel({ analysis, review: answer, evaluation, onLearn, onOpen }: ReviewPanelProps): VNode {
  const { record, shown, isExploring } = analysis;
  if (record.moves.length === 0) {
    return (
      <>
        <Headline title="No game to review yet">
          Play one, pick one in My games, or open one from somewhere else.
        </Headline>
        <Tool icon={FolderOpen} label="Open a game" isMain onPress={onOpen} />
      </>
    );
  }
  const review = answer.value;
  const game = gameOf(record);
  const stepTo = (ply: number): void => analysis.visit(record.moves, ply);
  /** How many moves of the game itself are on the board. */
  const ply = sharedMoves(shown.moves, record.moves);
  const move = isExploring ? undefined : review?.moves[ply - 1];
  const before = shown.undo().position;
  return (
    <>
      <div class="stack pinned" role="status">
        <Waiting answer={answer} working="Checking every move…" />
        {move && (
          <Headline icon={<Sign move={move} />} title={judgementOf(move, before)}>
            {remarkOf(move, before)}
          </Headline>
        )}
        {review && !move && <Verdict position={shown.position} evaluation={evaluation} />}
      </div>
      {isExploring && (
        <button type="button" class="button" onClick={() => stepTo(Math.min(ply + 1, record.moves.length))}>
          <Undo2 aria-hidden="true" />
          Back to the game
        </button>
      )}
      {review && (
        <>
          <div class="row">
            {PLAYERS.map((player) => (
              <Accuracy
                key={player}
                totals={ofPlayer([review.first, review.second], player)}
                player={player}
                name={sideName(game.start, player)}
              />
            ))}
          </div>
          <LearnButtons analysis={analysis} review={review} onLearn={onLearn} />
          <Chart review={review} start={game.start} ply={ply} onStep={stepTo} />
        </>
      )}
      <About record={record} />
      {review && <Faults review={review} game={game} onStep={stepTo} />}
    </>
  );
}

import { Game, type Position } from "fourline";
import { Gamepad2, Pencil } from "lucide-preact";
import type { VNode } from "preact";
import { type Answer, Waiting } from "../engine/answer";
import { Dot, Headline } from "../parts/headline";
import { MoveList } from "../parts/move-list";
import { linkTo } from "../shell/address";
import { moveName, outlookOf, sideName, winnerOf } from "../words";
import { type Evaluation, moveValuesOf, SEARCH_TIME } from "./evaluation";
import type { Analysis } from "./use-analysis";

/** Who wins with best play, as soon as that is proved. */
export function Verdict({ position, evaluation }: { position: Position; evaluation: Answer<Evaluation> }): VNode {
  const value = evaluation.value?.value;
  const turn = `${sideName(position, position.player)} to move`;
  if (position.isOver) {
    const title = position.winner ? `${sideName(position, position.winner)} has won` : "It is a draw";
    return (
      <Headline icon={<Dot player={position.winner} />} title={title}>
        The game is over.
      </Headline>
    );
  }
  if (value?.result) {
    return (
      <Headline icon={<Dot player={winnerOf(value, position.player)} />} title={outlookOf(value, position)}>
        {turn}, and both play their best.
      </Headline>
    );
  }
  return (
    <>
      <Headline icon={<Dot player={position.player} />} title={turn}>
        {evaluation.state === "done" && `It would take more than ${SEARCH_TIME / 1000} seconds to prove who wins.`}
        {evaluation.state === "working" && "Working out who wins…"}
      </Headline>
      <Waiting answer={evaluation} />
    </>
  );
}

function BestLine({ analysis, evaluation }: { analysis: Analysis; evaluation: Evaluation }): VNode | null {
  const { shown } = analysis;
  // Once the result is proved, a guess at the line could only contradict the one that is coming.
  const guessed = evaluation.value?.score === null ? evaluation.guesses[0]?.moves : undefined;
  const line = evaluation.bestLine ?? guessed;
  if (!line?.length) return null;
  const game = Game.fromMoves([...shown.moves, ...line], shown.start);
  return (
    <div class="best-line">
      <MoveList
        game={game}
        title={evaluation.bestLine ? "Best play from here" : "A guess at best play"}
        from={shown.moves.length}
        ply={shown.moves.length}
        onStep={(ply) => analysis.visit(game.moves, ply)}
      />
    </div>
  );
}

interface AnalysisPanelProps {
  analysis: Analysis;
  evaluation: Answer<Evaluation>;
  onAsk: (move: number) => void;
}

export function AnalysisPanel({ analysis, evaluation, onAsk }: AnalysisPanelProps): VNode {
  const { position } = analysis.shown;
  const { yellowBegan } = analysis.record;
  const editor = position.hasGravity && (
    <a class="button" href={linkTo(analysis.shown, "editor", { yellowBegan })}>
      <Pencil aria-hidden="true" />
      {position.plies === 0 ? "Enter a board" : "Edit this board"}
    </a>
  );
  const hasGuesses = evaluation.value && moveValuesOf(evaluation.value).some((value) => value?.kind === "guess");
  return (
    <>
      <div class="stack" role="status">
        <Verdict position={position} evaluation={evaluation} />
      </div>
      {position.plies === 0 && editor}
      {!position.isOver && (
        <section>
          <h3>Ask about a move</h3>
          <div class="questions">
            {position.legalMoves().map((move) => (
              <button
                key={move}
                type="button"
                class="button"
                aria-label={`Why ${moveName(position, move)}?`}
                onClick={() => onAsk(move)}
              >
                {moveName(position, move)}
              </button>
            ))}
          </div>
        </section>
      )}
      {hasGuesses && (
        <p class="quiet">
          A guess is not proved. It is {sideName(position, position.player)}’s chance of winning after that move, where
          50% is even.
        </p>
      )}
      {evaluation.value && <BestLine analysis={analysis} evaluation={evaluation.value} />}
      {!position.isOver && position.plies > 0 && (
        <a class="button" href={linkTo(analysis.shown, "play", { yellowBegan })}>
          <Gamepad2 aria-hidden="true" />
          Play from here
        </a>
      )}
      {position.plies > 0 && editor}
    </>
  );
}

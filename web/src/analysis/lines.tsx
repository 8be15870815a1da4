import type { Review } from "fourline";
import type { VNode } from "preact";
import { resultOf, titleOf } from "../games/summary";
import { MoveList, MoveNames } from "../parts/move-list";
import { beginsWith, gameOf, isSameLine, type Line, sharedMoves } from "../storage/games";
import { rulesOf, sideName } from "../words";
import { faultOf } from "./grades";
import type { Analysis } from "./use-analysis";

/** Whose game it is, and on which board. */
export function About({ record }: Pick<Analysis, "record">): VNode {
  const game = gameOf(record);
  const start = game.start.plies > 0 ? " · Begins from a set position" : "";
  return (
    <p class="about">
      {record.kind !== "analysis" && <b>{`${titleOf(record)}. ${resultOf(record, game)} `}</b>}
      <span class="quiet">{rulesOf(game.start) + start}</span>
    </p>
  );
}

/** The moves of the line in view, and the record's other lines. */
export function Lines({ analysis, review }: { analysis: Analysis; review: Review | undefined }): VNode {
  const { record, line, shown } = analysis;
  const { position } = shown;
  const faults = review?.moves.slice(0, sharedMoves(line.moves, record.moves)).map(faultOf);
  const others = [record.moves, ...record.variations].filter((moves) => !beginsWith(line.moves, moves));
  const other = (moves: Line): VNode => {
    const from = sharedMoves(moves, line.moves);
    return (
      <li key={String(moves)}>
        <button type="button" class="item" onClick={() => analysis.visit(moves, from + 1)}>
          <span class="quiet">{`${isSameLine(moves, record.moves) ? "The game, from" : "From"} move ${line.start.plies + from + 1} `}</span>
          <MoveNames game={gameOf(record, moves)} from={from} />
        </button>
      </li>
    );
  };
  return (
    <>
      {!position.isOver && (
        <p class="quiet">
          Each box on the board says how the game ends for {sideName(position, position.player)} after that move. A star
          marks the best.
        </p>
      )}
      <MoveList game={line} ply={shown.moves.length} faults={faults} onStep={analysis.stepTo} />
      {others.length > 0 && (
        <section>
          <h3>Other lines</h3>
          <ul class="items">{others.map(other)}</ul>
        </section>
      )}
      {analysis.mode === "analyse" && <About record={record} />}
    </>
  );
}

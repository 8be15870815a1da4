import type { MoveReview, Position, Review } from "fourline";
import type { VNode } from "preact";
import { sideName, winnerOf } from "../words";
import { faultOf } from "./grades";

const WIDTH = 360;
const HEIGHT = 104;
const MIDDLE = HEIGHT / 2;
/** A short game does not get bars as wide as the chart. */
const FEWEST_LANES = 12;

interface ChartProps {
  review: Review;
  start: Position;
  /** How many moves are on the board. */
  ply: number;
  onStep: (ply: number) => void;
}

/** A bar for each move: up while the first player wins with best play, and taller for a sooner win. It is also a slider. */
export function Chart({ review, start, ply, onStep }: ChartProps): VNode {
  const count = review.moves.length;
  const lane = WIDTH / Math.max(count, FEWEST_LANES);
  const topScore = (start.width * start.height) / 2;
  const bar = (move: MoveReview, index: number): VNode => {
    const winner = winnerOf(move.played, move.player);
    const height = winner ? 14 + (Math.abs(move.played.score ?? 0) / topScore) * (MIDDLE - 22) : 4;
    const top = winner === 1 ? MIDDLE - height : winner === 2 ? MIDDLE : MIDDLE - 2;
    const fault = faultOf(move);
    return (
      <g key={index} transform={`translate(${index * lane} 0)`}>
        {index + 1 === ply && <rect class="current" width={lane} height={HEIGHT} />}
        {move.played.result && (
          <rect data-player={winner ?? 0} x={0.1 * lane} y={top} width={0.8 * lane} height={height} rx="2" />
        )}
        {fault && <circle data-tone={fault} cx={lane / 2} cy={winner === 2 ? MIDDLE - 9 : MIDDLE + 9} r="4" />}
      </g>
    );
  };
  return (
    <div class="chart">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
        <line x2={WIDTH} y1={MIDDLE} y2={MIDDLE} />
        {review.moves.map(bar)}
        <text x="8" y="16">
          {sideName(start, 1)} is winning
        </text>
        <text x="8" y={HEIGHT - 8}>
          {sideName(start, 2)} is winning
        </text>
      </svg>
      <input
        type="range"
        aria-label="The move to look at"
        min={1}
        max={count}
        value={ply}
        style={{ width: `${(100 * count * lane) / WIDTH}%` }}
        onInput={(event) => onStep(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

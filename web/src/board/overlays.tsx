// What is drawn over the board: the coach's marks, a review's badges, and the values of the moves.

import type { Cell, Mark, Position } from "fourline";
import type { VNode } from "preact";
import { cellName } from "../words";
import { at, cellsOfMoves, type Geometry, HOLE, ownersIn } from "./geometry";

/** How far under the frame the middle of a value is. */
const VALUE_DEPTH = 48;

export type Tone = "best" | "fine" | "mistake" | "blunder" | "unknown";

export const SIGNS: Record<Tone, string> = { best: "★", fine: "✓", mistake: "?", blunder: "??", unknown: "–" };

export interface Badge {
  cell: Cell;
  tone: Tone;
}

export interface MoveValue {
  kind: "win" | "draw" | "loss" | "guess";
  /** Two short lines, such as "wins" and "in 7". */
  lines: [string, string];
  spoken: string;
  /** Only when it is exact. */
  score: number | null;
  isBest: boolean;
}

interface OverlayProps {
  position: Position;
  geometry: Geometry;
}

export function Marks({ marks, position, geometry }: OverlayProps & { marks: Mark[] }): VNode {
  const ownerOf = ownersIn(position);
  const moves = marks.filter((mark) => mark.kind === "move");
  const label = (mark: Mark): string => {
    if (mark.kind === "move" && moves.length > 1) return String(moves.indexOf(mark) + 1);
    return mark.kind === "answer" ? "+" : cellName(mark.cell);
  };
  return (
    <g>
      {marks.map((mark) => (
        <g
          key={cellName(mark.cell)}
          class={`mark ${ownerOf(mark.cell) ? "filled" : mark.kind}`}
          data-cell={cellName(mark.cell)}
          data-player={mark.player}
          transform={at(geometry.centre(mark.cell))}
        >
          <circle class="ring" r={HOLE - 1} />
          <circle class="core" r="29" />
          {mark.kind === "avoid" && <path class="cross" d="M-29-29 29 29M29-29-29 29" />}
          <text>{label(mark)}</text>
        </g>
      ))}
    </g>
  );
}

export function Badges({ badges, geometry }: { badges: Badge[]; geometry: Geometry }): VNode {
  return (
    <g>
      {badges.map(({ cell, tone }) => (
        <g key={cellName(cell)} class="badge" data-tone={tone} transform={at(geometry.centre(cell))}>
          <circle class="ring" r={HOLE} />
          <circle cx="29" cy="-29" r="21" />
          <text x="29" y="-29">
            {SIGNS[tone]}
          </text>
        </g>
      ))}
    </g>
  );
}

export function Values({ values, position, geometry }: OverlayProps & { values: (MoveValue | undefined)[] }): VNode {
  const value = ([cell]: Cell[], move: number): VNode | null => {
    const shown = values[move];
    if (!shown || !cell) return null;
    const centre = geometry.centre(cell);
    const place = position.hasGravity
      ? at({ x: centre.x, y: geometry.frameHeight + VALUE_DEPTH })
      : `${at(centre)} scale(0.66)`;
    const [first, second] = shown.lines;
    return (
      <g key={move} class={`value${shown.isBest ? " best" : ""}`} data-kind={shown.kind} transform={place}>
        <rect x="-46" y="-32" width="92" height="64" rx="16" />
        <text y={second ? -13 : 0}>{first}</text>
        <text y="14">{second}</text>
        {shown.isBest && (
          <g class="tag">
            <rect x="-42" y="-54" width="84" height="27" rx="13" />
            <text y="-41">★ best</text>
          </g>
        )}
      </g>
    );
  };
  return (
    <g>
      {position.hasGravity && !position.isOver && (
        <circle class="mover" cx="15" cy={geometry.frameHeight + VALUE_DEPTH} r="11" />
      )}
      {cellsOfMoves(position).map(value)}
    </g>
  );
}

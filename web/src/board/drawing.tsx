// The frame and the discs. The discs are drawn first, so that they fall behind the frame.

import type { Cell, Player, Position } from "fourline";
import type { ComponentChildren, VNode } from "preact";
import { cellName, columnName } from "../words";
import { at, CELL, type Geometry, HOLE, isSameCell, ownersIn, type Point } from "./geometry";

const CORNER = 30;

/** The two sides differ in shape as well as in colour. */
function Piece({ player, isDisc }: { player: Player; isDisc: boolean }): VNode {
  return (
    <g class="piece" data-player={player}>
      <circle class="edge" r={HOLE + 2} />
      <circle class="face" r={HOLE - 3} cy="-2" />
      {isDisc && <circle class="stamp" r="25" cy="-1" />}
      {isDisc && <rect class="stamp" x="-20" y="-20" width="40" height="40" rx="9" transform="rotate(45)" />}
      {!isDisc && player === 1 && <path class="sign" d="M-16-17 16 15M16-17-16 15" />}
      {!isDisc && player === 2 && <circle class="sign" r="19" cy="-1" />}
    </g>
  );
}

function outlinePath({ width, frameHeight }: Geometry): string {
  const corner = (x: number, y: number): string => `a${CORNER} ${CORNER} 0 0 1 ${x * CORNER} ${y * CORNER}`;
  const across = width - 2 * CORNER;
  const down = frameHeight - 2 * CORNER;
  return `M${CORNER} 0h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h-${across}${corner(-1, -1)}v-${down}${corner(1, -1)}z`;
}

function holesPath(centres: Point[]): string {
  const half = (sign: number): string => `a${HOLE} ${HOLE} 0 1 0 ${2 * sign * HOLE} 0`;
  return centres.map(({ x, y }) => `M${x - HOLE} ${y}${half(1)}${half(-1)}z`).join("");
}

function Labels({ position, geometry }: { position: Position; geometry: Geometry }): VNode {
  return (
    <g class="labels">
      {Array.from({ length: position.width }, (_, column) => (
        <text key={column} class="letter" x={geometry.centre({ column, row: 0 }).x} y={geometry.frameHeight - 25}>
          {columnName(column)}
        </text>
      ))}
      {Array.from({ length: position.height }, (_, row) => (
        <text key={row} x="19" y={geometry.centre({ column: 0, row }).y}>
          {row + 1}
        </text>
      ))}
    </g>
  );
}

/** A bright ring round each disc of the winning line, and a bar that joins them. */
function WinningLine({ position, geometry }: { position: Position; geometry: Geometry }): VNode {
  const cells = position.winningCells();
  const isWinning = (cell: Cell): boolean => cells.some((one) => isSameCell(one, cell));
  const bars = cells.flatMap((first) =>
    [
      [1, 0],
      [0, 1],
      [1, 1],
      [1, -1],
    ].flatMap(([right = 0, up = 0]) => {
      const along = (steps: number): Cell => ({ column: first.column + steps * right, row: first.row + steps * up });
      const isLine = Array.from({ length: position.connect }, (_, steps) => along(steps)).every(isWinning);
      const [from, to] = [geometry.centre(first), geometry.centre(along(position.connect - 1))];
      return isLine ? [`M${from.x} ${from.y}L${to.x} ${to.y}`] : [];
    }),
  );
  return (
    <g class="winning-line">
      <path class="rings" d={holesPath(cells.map(geometry.centre))} />
      {bars.map((bar) => (
        <path key={bar} class="bar" d={bar} pathLength={1} />
      ))}
    </g>
  );
}

export interface DrawingProps {
  position: Position;
  geometry: Geometry;
  /** The cell of the latest move. */
  last?: Cell;
  /** Whether that disc is to fall into its place. */
  isFalling?: boolean;
  /** The discs, if they are not those of the position. */
  ownerOf?: (cell: Cell) => Player | undefined;
  /** What is drawn over the board. */
  children?: ComponentChildren;
}

export function Drawing(props: DrawingProps): VNode {
  const { position, geometry, last, isFalling, ownerOf = ownersIn(position), children } = props;
  const { width, height, frameHeight, cells, centre } = geometry;
  const winning = position.winningCells();
  const holes = holesPath(cells.map(centre));
  const disc = (cell: Cell): VNode | null => {
    const player = ownerOf(cell);
    if (!player) return null;
    const isFaded = winning.length > 0 && !winning.some((one) => isSameCell(one, cell));
    const motion = position.hasGravity ? "falling" : "popping";
    return (
      <g key={cellName(cell)} transform={at(centre(cell))} class={isFaded ? "faded" : undefined}>
        <g
          class={isFalling && isSameCell(cell, last) ? motion : undefined}
          style={{ "--fall": `${-centre(cell).y - CELL / 2}px` }}
        >
          <Piece player={player} isDisc={position.hasGravity} />
          {isSameCell(cell, last) && position.hasGravity && <circle class="latest" r="8" cy="-1" />}
        </g>
      </g>
    );
  };
  return (
    <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <rect class="frame-edge" y="8" width={width} height={frameHeight} rx={CORNER} />
      <path class="shadows" d={holes} />
      <path class="holes" d={holes} transform="translate(0 7)" />
      {cells.map(disc)}
      <path class="frame" d={outlinePath(geometry) + holes} />
      <path class="rims" d={holes} />
      <Labels position={position} geometry={geometry} />
      {winning.length > 0 && <WinningLine position={position} geometry={geometry} />}
      {children}
    </svg>
  );
}

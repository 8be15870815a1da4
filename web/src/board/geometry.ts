// Where things are in the board's drawing, in which a cell is 100 units wide.

import type { Cell, Player, Position } from "fourline";

export const CELL = 100;
export const HOLE = 41;
const SIDE = 28;
const TOP = 16;
/** The rail under the cells has the columns' letters. */
const RAIL = 44;
const VALUES = 82;

export interface Point {
  x: number;
  y: number;
}

export interface Geometry {
  width: number;
  height: number;
  /** The height of the frame, under which the moves' values are. */
  frameHeight: number;
  centre(cell: Cell): Point;
  cells: Cell[];
}

export function geometryOf(position: Position, hasValues: boolean): Geometry {
  const frameHeight = TOP + position.height * CELL + RAIL;
  const cellAt = (index: number): Cell => ({ column: index % position.width, row: Math.floor(index / position.width) });
  return {
    width: 2 * SIDE + position.width * CELL,
    height: frameHeight + (hasValues && position.hasGravity ? VALUES : 8),
    frameHeight,
    centre: ({ column, row }) => ({ x: SIDE + (column + 0.5) * CELL, y: TOP + (position.height - row - 0.5) * CELL }),
    cells: Array.from({ length: position.width * position.height }, (_, index) => cellAt(index)),
  };
}

export function shapeOf({ width, height }: Geometry): Record<string, number> {
  return { "--shape": width / height };
}

/** The part of the board that a cell covers, as a style. */
export function areaOf(cell: Cell, geometry: Geometry): Record<string, string> {
  const { x, y } = geometry.centre(cell);
  const across = (units: number): string => `${(100 * units) / geometry.width}%`;
  const down = (units: number): string => `${(100 * units) / geometry.height}%`;
  return { left: across(x - CELL / 2), width: across(CELL), top: down(y - CELL / 2), height: down(CELL) };
}

export function at({ x, y }: Point): string {
  return `translate(${x} ${y})`;
}

export function isSameCell(one: Cell, other: Cell | null | undefined): boolean {
  return one.column === other?.column && one.row === other.row;
}

/** The cells that each move may fill, from the bottom: a column's, or in tic-tac-toe just one. */
export function cellsOfMoves({ width, height, hasGravity }: Position): Cell[][] {
  return hasGravity
    ? Array.from({ length: width }, (_, column) => Array.from({ length: height }, (_, row) => ({ column, row })))
    : Array.from({ length: width * height }, (_, move) => [
        { column: move % width, row: height - 1 - Math.floor(move / width) },
      ]);
}

/** Looks up whose disc is on a cell. */
export function ownersIn(position: Position): (cell: Cell) => Player | undefined {
  const rows = position.toCells();
  return ({ column, row }) => rows[position.height - 1 - row]?.[column] || undefined;
}

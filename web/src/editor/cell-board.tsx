// A board on which each cell can be tapped, whatever is under it.

import type { Cell, Colour, Position } from "fourline";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Drawing } from "../board/drawing";
import { areaOf, geometryOf, shapeOf } from "../board/geometry";
import { cellName, DISC_COLOURS, ofPlayer } from "../words";

const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface CellBoardProps {
  /** The empty board. */
  board: Position;
  colourOf: (cell: Cell) => Colour | undefined;
  onTap: (cell: Cell) => void;
}

/** It is one stop for the Tab key, and the arrow keys move within it. */
export function CellBoard({ board, colourOf, onTap }: CellBoardProps): VNode {
  const geometry = geometryOf(board, false);
  const [focused, setFocused] = useState("a1");
  const button = (cell: Cell): VNode => {
    const name = cellName(cell);
    const colour = colourOf(cell);
    const step = (event: KeyboardEvent): void => {
      const [right, up] = STEPS[event.key] ?? [];
      if (right === undefined || up === undefined) return;
      event.preventDefault();
      const next = cellName({ column: cell.column + right, row: cell.row + up });
      document.querySelector<HTMLElement>(`button[data-cell="${next}"]`)?.focus();
    };
    return (
      <button
        key={name}
        type="button"
        style={areaOf(cell, geometry)}
        data-cell={name}
        tabIndex={name === focused ? 0 : -1}
        aria-label={`${name}, ${colour ? ofPlayer(DISC_COLOURS, colour) : "empty"}`}
        onFocus={() => setFocused(name)}
        onKeyDown={step}
        onClick={() => onTap(cell)}
      />
    );
  };
  return (
    <fieldset class="board cells" style={shapeOf(geometry)} aria-label="The board">
      <Drawing position={board} geometry={geometry} ownerOf={colourOf} />
      {geometry.cells.map(button)}
    </fieldset>
  );
}

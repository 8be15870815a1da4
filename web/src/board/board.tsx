// The board. It draws what it is given and reports taps; what a tap means is for its screen to say.

import type { Cell, Mark, Position } from "fourline";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useChange } from "../parts/changes";
import { useKeys } from "../parts/keys";
import { playSound } from "../parts/sound";
import { cellName, columnName, counted, sideName } from "../words";
import { Drawing } from "./drawing";
import { areaOf, cellsOfMoves, type Geometry, geometryOf, isSameCell, ownersIn, shapeOf } from "./geometry";
import { type Badge, Badges, Marks, type MoveValue, Values } from "./overlays";

/** Milliseconds. */
const REFUSAL_SHOWN = 2200;

export interface BoardProps {
  position: Position;
  /** The cell of the latest move. */
  last?: Cell;
  marks?: Mark[];
  badges?: Badge[];
  /** Moves that a hint points to. */
  lit?: number[];
  /** With these, the board leaves room for values. */
  values?: (MoveValue | undefined)[];
  /** Why no move can be made now. A tap is answered with this. */
  refusal?: string;
  onRefuse?: () => void;
  onPlay: (move: number) => void;
  /** Whether the second click of a double click is a move too. */
  takesDoubleClicks?: boolean;
}

/** What a screen reader says in place of a move's cells. */
function describe(position: Position, cells: Cell[]): string {
  const owners = cells.map(ownersIn(position));
  const discs = owners.flatMap((owner) => (owner ? [sideName(position, owner)] : [])).join(", ");
  const [first] = cells as [Cell];
  if (!position.hasGravity) return `Cell ${cellName(first)}, ${discs || "empty"}`;
  return `Column ${columnName(first.column)}, ${discs ? `from the bottom ${discs}` : "empty"}`;
}

/** The part of the board that a move's button covers. A column's reaches from the top to the bottom. */
function placeOf([cell]: Cell[], position: Position, geometry: Geometry): Record<string, string> {
  return { ...areaOf(cell as Cell, geometry), ...(position.hasGravity && { top: "0", height: "100%" }) };
}

/** The keys are the board's labels: a column's letter or number, or with no gravity a letter and then a row's number. */
function useMoveKeys(position: Position, tap: (move: number) => void, refuse: (words: string) => void): void {
  const column = useRef<number>(undefined);
  const moves = cellsOfMoves(position);
  const pressLetter = (index: number): void => {
    if (position.hasGravity) tap(index);
    else column.current = index;
  };
  const pressNumber = (index: number): void => {
    const cell = { column: column.current ?? -1, row: index };
    const move = position.hasGravity ? index : moves.findIndex(([one]) => isSameCell(cell, one));
    column.current = undefined;
    if (move < 0) refuse("Type a letter and then a number, such as b2.");
    else tap(move);
  };
  const indexes = (length: number): number[] => Array.from({ length }, (_, index) => index);
  const letters = indexes(position.width).map((index) => [columnName(index), () => pressLetter(index)]);
  const numbers = indexes(moves.length).map((index) => [String(index + 1), () => pressNumber(index)]);
  useKeys(Object.fromEntries([...letters, ...numbers]), { repeats: false });
}

/** Whether the position is one disc further than the one before it. */
function useIsNewDisc(position: Position): boolean {
  const plies = useRef(position.plies);
  const isNew = useMemo(() => {
    const before = plies.current;
    plies.current = position.plies;
    return position.plies === before + 1;
  }, [position.fen]);
  useChange(position.fen, () => isNew && playSound("drop"));
  return isNew;
}

export function Board(props: BoardProps): VNode {
  const { position, last, marks = [], badges = [], lit = [], values, refusal } = props;
  const geometry = geometryOf(position, values !== undefined);
  const moves = cellsOfMoves(position);
  const isFalling = useIsNewDisc(position);
  const [refused, setRefused] = useState<{ words: string; fen: string } | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setRefused(null), REFUSAL_SHOWN);
    return () => clearTimeout(timer);
  }, [refused]);

  const board = useRef<HTMLFieldSetElement>(null);
  // On a short screen, the list of moves can be tapped with the board scrolled away.
  useChange(position.fen, () => board.current?.scrollIntoView({ block: "nearest" }));

  const refusalOf = (move: number): string | undefined => {
    if (refusal || position.landingCell(move)) return refusal;
    if (position.isOver) return "The game is over.";
    return position.hasGravity ? "That column is full." : "That cell is taken.";
  };
  const tap = (move: number): void => {
    const words = refusalOf(move);
    if (words && !props.onRefuse) playSound("refusal");
    setRefused(words && !props.onRefuse ? { words, fen: position.fen } : null);
    if (words) props.onRefuse?.();
    else props.onPlay(move);
  };
  useMoveKeys(position, tap, (words) => setRefused({ words, fen: position.fen }));

  const button = (cells: Cell[], move: number): VNode => (
    <button
      key={move}
      type="button"
      class={lit.includes(move) ? "lit" : undefined}
      style={placeOf(cells, position, geometry)}
      data-column={move + 1}
      data-score={values?.[move]?.score ?? undefined}
      aria-disabled={refusalOf(move) !== undefined}
      aria-label={[describe(position, cells), values?.[move]?.spoken].filter(Boolean).join(". ")}
      onClick={(event) => (event.detail < 2 || props.takesDoubleClicks) && tap(move)}
    />
  );
  return (
    <fieldset ref={board} class="board" style={shapeOf(geometry)} data-player={position.player} aria-label="The board">
      <Drawing position={position} geometry={geometry} last={last} isFalling={isFalling}>
        <Marks marks={marks} position={position} geometry={geometry} />
        <Badges badges={badges} geometry={geometry} />
        {values && <Values values={values} position={position} geometry={geometry} />}
      </Drawing>
      {moves.map(button)}
      <p class="refusal" role="status">
        {refused?.fen === position.fen && refused.words}
      </p>
    </fieldset>
  );
}

interface DiagramProps {
  position: Position;
  marks?: Mark[];
  /** Makes it as large as a board that has values, so that nothing moves when one takes the other's place. */
  leavesRoomForValues?: boolean;
}

/** A board to look at. */
export function Diagram({ position, marks = [], leavesRoomForValues = false }: DiagramProps): VNode {
  const geometry = geometryOf(position, leavesRoomForValues);
  const marked = marks.length > 0 ? `, and marks on ${marks.map(({ cell }) => cellName(cell)).join(", ")}` : "";
  return (
    <div
      class="board"
      style={shapeOf(geometry)}
      role="img"
      aria-label={`A board with ${counted(position.plies, "disc")}${marked}`}
    >
      <Drawing position={position} geometry={geometry}>
        <Marks marks={marks} position={position} geometry={geometry} />
      </Drawing>
    </div>
  );
}

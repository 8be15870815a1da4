// Entering a board that has no list of moves.

import { type Cell, type Colour, Game, type Player, Position, type RealBoard, readRealBoard } from "fourline";
import { Eraser, Gamepad2, Ruler, Search, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { BoardSteppers } from "../parts/board-chooser";
import { Dialog } from "../parts/dialog";
import { Choice } from "../parts/fields";
import { Table } from "../parts/layout";
import { Tool } from "../parts/tools";
import { type GameMode, linkTo } from "../shell/address";
import { enteredBoard, go } from "../shell/route";
import { useVisitState } from "../shell/visit-state";
import { causeOf, DISC_COLOURS, ofPlayer, opponentOf, rulesOf } from "../words";
import { CellBoard } from "./cell-board";

interface Draft {
  /** From the top, with 1 for red and 2 for yellow, whoever began. */
  rows: (Colour | 0)[][];
  connect: number;
  /** What the visitor has said; or, until a disc changes, that of the board that they began with. */
  toMove?: Colour;
  isTurnChosen?: boolean;
}

function colourOf(player: Player, yellowBegan: boolean): Colour {
  return yellowBegan ? opponentOf(player) : player;
}

function draftOf(position: Position, yellowBegan: boolean): Draft {
  const rows = position.toCells().map((row) => row.map((player) => player && colourOf(player, yellowBegan)));
  const isOpen = position.plies > 0 && position.plies % 2 === 0;
  return { rows, connect: position.connect, toMove: isOpen ? colourOf(position.player, yellowBegan) : undefined };
}

/** The discs stay where they are, counted from the bottom left, as far as there is room. */
function resized(draft: Draft, board: Position): Draft {
  const lift = draft.rows.length - board.height;
  const rows = board.toCells().map((row, index) => row.map((_, column) => draft.rows[index + lift]?.[column] ?? 0));
  return { ...draft, rows, connect: board.connect };
}

function verdictOf({ rows, connect, toMove }: Draft): Partial<RealBoard> & { trouble?: string } {
  try {
    return readRealBoard(rows, { connect, toMove });
  } catch (error) {
    return { trouble: causeOf(error).replace(/^./, (letter) => letter.toUpperCase()) };
  }
}

export function EditorScreen({ start, yellowBegan }: { start: Position; yellowBegan: boolean }): VNode {
  // The latest is the last, and Undo goes back through the others.
  const [drafts, setDrafts] = useVisitState("drafts", () => [draftOf(start, yellowBegan)]);
  // The draft from before its size was changed, so that a step down and up again drops no disc.
  const [sizing, setSizing] = useState<Draft>();
  // A board that is being entered is wrong most of the time, so that is stressed only once it is asked for.
  const [refused, setRefused] = useState<Draft>();
  const draft = drafts.at(-1) as Draft;
  const { rows, connect } = draft;
  const change = (changed: Draft): void => setDrafts([...drafts, changed]);
  const size = `${rows[0]?.length}x${rows.length}`;
  const board = useMemo(() => new Position("", { board: size, connect }), [size, connect]);
  const { position, firstColour, trouble } = useMemo(() => verdictOf(draft), [draft]);
  const isYellowFirst = firstColour === 2;
  const toMove = draft.toMove ?? (position && colourOf(position.player, isYellowFirst));

  const tap = ({ column, row }: Cell): void => {
    const index = rows.length - 1 - row;
    const cells = rows[index] ?? [];
    const changed = rows.with(index, cells.with(column, (((cells[column] ?? 0) + 1) % 3) as Colour | 0));
    change({ ...draft, rows: changed, toMove: draft.isTurnChosen ? draft.toMove : undefined });
  };
  const addressFor = (mode: GameMode): string | undefined =>
    position && linkTo(new Game(position.fen), mode, { yellowBegan: isYellowFirst });
  const open = (mode: GameMode) => (): void => {
    const address = addressFor(mode);
    if (address) go(address);
    else setRefused(draft);
  };
  useLayoutEffect(() => {
    enteredBoard.value = addressFor("analyse");
  }, [draft]);
  const isEmpty = rows.flat().every((cell) => cell === 0);
  const status = (): string => {
    if (isEmpty)
      return "Copy your board here. Tap a cell once for red, twice for yellow, and a third time to empty it.";
    if (!position) return `${trouble}.`;
    if (position.winner) return `${ofPlayer(DISC_COLOURS, colourOf(position.winner, isYellowFirst))} has won.`;
    return position.isOver
      ? "The board is full: it is a draw."
      : "That board is possible. Press Analyse to see who wins.";
  };
  return (
    <Table
      title="Enter a board"
      heading={
        <Choice<string>
          label="Whose turn is it?"
          isLabelShown={false}
          value={String(toMove)}
          options={{ 1: "Red’s turn", 2: "Yellow’s turn" }}
          onChange={(colour) => change({ ...draft, toMove: Number(colour) as Colour, isTurnChosen: true })}
        />
      }
      board={
        <CellBoard
          key={size}
          board={board}
          colourOf={({ column, row }) => rows[rows.length - 1 - row]?.[column] || undefined}
          onTap={tap}
        />
      }
      tools={
        <>
          <Tool
            icon={Undo2}
            label="Undo"
            isOff={drafts.length < 2}
            repeats
            onPress={() => setDrafts(drafts.slice(0, -1))}
          />
          <Tool icon={Eraser} label="Clear" isOff={isEmpty} onPress={() => change(draftOf(board, false))} />
          <Tool icon={Ruler} label="Size" onPress={() => setSizing(draft)} />
          <Tool icon={Gamepad2} label="Play" onPress={open("play")} />
          <Tool icon={Search} label="Analyse" isMain onPress={open("analyse")} />
        </>
      }
    >
      <p role="status" class={refused === draft ? "notice" : trouble && !isEmpty ? "hint" : undefined}>
        {refused === draft ? `${trouble}.` : status()}
      </p>
      <p class="quiet">
        {!isEmpty && "Each tap changes a cell: red, yellow, empty. "}Either colour may have begun. {rulesOf(board)}.
      </p>
      {sizing && (
        <Dialog title="Size of the board" onClose={() => setSizing(undefined)}>
          <BoardSteppers board={board} onChange={(chosen) => change(resized(sizing, chosen))} />
        </Dialog>
      )}
    </Table>
  );
}

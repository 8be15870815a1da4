import { Position } from "fourline";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Choice, Stepper } from "./fields";

type Size = Pick<Position, "width" | "height" | "connect">;

/** The empty board, if the rules allow one of that size. */
function boardOf({ width, height, connect }: Size): Position | undefined {
  try {
    const board = new Position("", { board: `${width}x${height}`, connect });
    return board.hasGravity ? board : undefined;
  } catch {
    return undefined;
  }
}

interface BoardChooserProps {
  board: Position;
  onChange: (board: Position) => void;
}

export function BoardSteppers({ board, onChange }: BoardChooserProps): VNode {
  const size: Size = { width: board.width, height: board.height, connect: board.connect };
  const stepper = (label: string, part: keyof Size): VNode => (
    <Stepper
      label={label}
      value={size[part]}
      allows={(value) => boardOf({ ...size, [part]: value }) !== undefined}
      onChange={(value) => onChange(boardOf({ ...size, [part]: value }) ?? board)}
    />
  );
  return (
    <>
      {stepper("Columns", "width")}
      {stepper("Rows", "height")}
      {stepper("In a line to win", "connect")}
    </>
  );
}

export function BoardChooser({ board, onChange }: BoardChooserProps): VNode {
  const [wantsOwn, setWantsOwn] = useState(board.hasGravity && board.fen !== new Position().fen);
  return (
    <>
      <Choice
        label="Board"
        value={wantsOwn ? "own" : board.hasGravity ? "usual" : "tictactoe"}
        options={{ usual: "Usual", own: "Other size", tictactoe: "Tic-tac-toe" }}
        onChange={(kind) => {
          setWantsOwn(kind === "own");
          onChange(new Position("", { board: { usual: "7x6", own: "8x7", tictactoe: "tictactoe" }[kind] }));
        }}
      />
      {wantsOwn && <BoardSteppers board={board} onChange={onChange} />}
    </>
  );
}

import type { Game, Player } from "fourline";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SIGNS, type Tone } from "../board/overlays";
import { cellName, opponentOf, sideName } from "../words";

export function moverOf(game: Game, index: number): Player {
  return index % 2 === 0 ? game.start.player : opponentOf(game.start.player);
}

interface MoveListProps {
  game: Game;
  title?: string;
  /** The index of the first move to list. */
  from?: number;
  /** How many of the moves are on the board. */
  ply: number;
  /** For the moves that went wrong. */
  faults?: (Tone | undefined)[];
  onStep: (ply: number) => void;
}

/** The whole list is one stop for the Tab key, and the arrow keys move within it. */
export function MoveList({ game, title = "Moves", from = 0, ply, faults = [], onStep }: MoveListProps): VNode | null {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    if (list.current?.contains(document.activeElement))
      list.current.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }, [ply]);
  if (game.moves.length === 0) return null;

  const move = (name: string, index: number): VNode => {
    const player = moverOf(game, index);
    const fault = faults[index];
    return (
      <li key={index} data-player={player}>
        <small aria-hidden="true">{game.start.plies + index + 1}</small>
        <button
          type="button"
          tabIndex={index + 1 === Math.max(ply, from + 1) ? 0 : -1}
          aria-current={index + 1 === ply ? "step" : undefined}
          aria-label={`Move ${game.start.plies + index + 1}: ${sideName(game.start, player)} ${name}${fault ? `, a ${fault}` : ""}`}
          onClick={() => onStep(index + 1)}
        >
          {name}
          {fault && <sup data-tone={fault}>{SIGNS[fault]}</sup>}
        </button>
      </li>
    );
  };
  return (
    <section>
      <h3>{title}</h3>
      <ol class="moves" ref={list}>
        {game.cells().map(cellName).map(move).slice(from)}
      </ol>
    </section>
  );
}

/** Some moves to read, from the one at index `from`. */
export function MoveNames({ game, from }: { game: Game; from: number }): VNode {
  const name = (text: string, index: number): VNode => (
    <span key={index} data-player={moverOf(game, index)}>
      <small>{game.start.plies + index + 1}.</small>
      {text}{" "}
    </span>
  );
  return <span class="move-names">{game.cells().map(cellName).map(name).slice(from)}</span>;
}

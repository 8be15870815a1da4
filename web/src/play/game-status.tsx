import type { Game } from "fourline";
import { Flag, Handshake, Trophy } from "lucide-preact";
import type { VNode } from "preact";
import { type Answer, Waiting } from "../engine/answer";
import { Dot, Headline } from "../parts/headline";
import { moverOf } from "../parts/move-list";
import type { PlayedRecord } from "../storage/games";
import { cellName, rulesOf, sideName } from "../words";
import { statusOf, visitorIn } from "./seats";

/** How a finished game went for whoever is at the screen. */
export function endingOf(record: PlayedRecord, { position }: Game): "win" | "draw" | "loss" | undefined {
  if (!position.isOver) return;
  if (!position.winner) return "draw";
  return (visitorIn(record) ?? position.winner) === position.winner ? "win" : "loss";
}

interface GameStatusProps {
  record: PlayedRecord;
  game: Game;
  computersMove: Answer<void>;
}

export function GameStatus({ record, game, computersMove }: GameStatusProps): VNode {
  if (computersMove.state === "failed" || computersMove.state === "waiting for the book")
    return <Waiting answer={computersMove} />;
  const { position } = game;
  const title = statusOf(record, position);
  switch (endingOf(record, game)) {
    case "win":
      return (
        <Headline icon={<Trophy aria-hidden="true" />} title={title} mood="happy">
          That is {position.connect} in a line.
        </Headline>
      );
    case "loss":
      return (
        <Headline icon={<Flag aria-hidden="true" />} title={title} mood="sad">
          The review shows what you could do better.
        </Headline>
      );
    case "draw":
      return (
        <Headline icon={<Handshake aria-hidden="true" />} title={title}>
          The board is full, and nobody has a line.
        </Headline>
      );
  }
  const last = game.cells().at(-1);
  const lastMover = sideName(position, moverOf(game, game.moves.length - 1));
  return (
    <Headline icon={<Dot player={position.player} />} title={title}>
      {last && <span class="unseen">{`${lastMover} played ${cellName(last)}. `}</span>}
      {rulesOf(position)}
    </Headline>
  );
}

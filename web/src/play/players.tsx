import type { Player, Position } from "fourline";
import { Bot, User } from "lucide-preact";
import type { VNode } from "preact";
import { Dot } from "../parts/headline";
import { type PlayedRecord, seatOf } from "../storage/games";
import { sideName } from "../words";
import { strengthOf, winsOf } from "./seats";

/** Who is playing whom, whose turn it is at the game's `end`, and the running score. */
export function Players({ record, end }: { record: PlayedRecord; end: Position }): VNode {
  const player = (side: Player): VNode => {
    const seat = seatOf(record, side);
    const isActive = end.isOver ? end.winner === side : end.player === side;
    return (
      <div class={`player${isActive ? " active" : ""}`} data-player={side}>
        <Dot player={side}>{seat.computer ? <Bot /> : <User />}</Dot>
        <p>
          <b>{seat.name}</b>{" "}
          <span class="quiet">
            <span class="colour">
              {sideName(end, side)}
              {seat.computer && " · "}
            </span>
            {seat.computer && <span>{strengthOf(seat)}</span>}
          </span>
        </p>
      </div>
    );
  };
  return (
    <div class="players">
      {player(1)}
      <p class="score">
        <span class="unseen">Games won: </span>
        {winsOf(record, end, 1)}–{winsOf(record, end, 2)}
      </p>
      {player(2)}
    </div>
  );
}

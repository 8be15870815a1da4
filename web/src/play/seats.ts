// Who plays, and what the page calls them.

import type { Player, Position } from "fourline";
import { type PlayedRecord, type Seat, seatOf } from "../storage/games";
import type { Setup } from "../storage/visitor";
import { ofPlayer, PLAYERS, sideNames } from "../words";

const LEVELS = [
  "Just starting",
  "Very easy",
  "Easy",
  "Quite easy",
  "Medium",
  "Tricky",
  "Tough",
  "Hard",
  "Very hard",
  "Strongest",
];

export const TOP_LEVEL = LEVELS.length;

export function levelName(level: number): string {
  return LEVELS[level - 1] ?? "";
}

/** The first player's seat, and then the second's. Whoever is to go first gets the side that is to move. */
export function seatsOf({ opponent, level, strategy, goesFirst, names }: Setup, position: Position): [Seat, Seat] {
  const computer: Seat = { name: "Computer", computer: { level, strategy }, wins: 0 };
  const person = (name: string): Seat => ({ name, computer: null, wins: 0 });
  if (opponent === "watch") return [computer, computer];
  if (opponent === "friend") return [person(names[0].trim() || "Player 1"), person(names[1].trim() || "Player 2")];
  return goesFirst === (position.player === 1) ? [person("You"), computer] : [computer, person("You")];
}

export function strengthOf({ computer }: Seat): string | undefined {
  if (!computer) return;
  return computer.strategy === "classic" ? "Old style" : `Level ${computer.level}`;
}

export function fullNameOf(seat: Seat): string {
  return seat.computer ? `${seat.name} (${strengthOf(seat)?.toLowerCase()})` : seat.name;
}

/** The side of the person, in a game against the computer. */
export function visitorIn(record: PlayedRecord): Player | undefined {
  const people = PLAYERS.filter((player) => !seatOf(record, player).computer);
  return people.length === 1 ? people[0] : undefined;
}

/** Such as "the computer" at the start of a sentence. Two computers go by their colours. */
function speakOf(record: PlayedRecord, position: Position, player: Player): string {
  const { computer, name } = seatOf(record, player);
  if (!computer) return name;
  return visitorIn(record) ? "The computer" : ofPlayer(sideNames(position, record.yellowBegan ?? false), player);
}

/** How the game stands at its end, `position`. */
export function statusOf(record: PlayedRecord, position: Position): string {
  const { winner, player } = position;
  if (winner && winner === visitorIn(record)) return "You win!";
  if (winner) return `${speakOf(record, position, winner)} wins${seatOf(record, winner).computer ? "" : "!"}`;
  if (position.isOver) return "It is a draw";
  if (seatOf(record, player).computer) return `${speakOf(record, position, player)} is thinking…`;
  return player === visitorIn(record) ? "Your turn" : `${speakOf(record, position, player)}’s turn`;
}

/** A seat's wins so far, with this game. */
export function winsOf(record: PlayedRecord, end: Position, player: Player): number {
  return seatOf(record, player).wins + Number(end.winner === player);
}

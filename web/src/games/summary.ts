// A record in a few words, and as PGN.

import { type Game, writePgn } from "fourline";
import { fullNameOf, statusOf } from "../play/seats";
import { type GameRecord, gameOf } from "../storage/games";
import { counted, dayOf, ofPlayer, sideNames } from "../words";

function playersOf(record: GameRecord): [string, string] | null {
  if (record.kind === "played") return [fullNameOf(record.seats[0]), fullNameOf(record.seats[1])];
  return record.kind === "opened" ? record.players : null;
}

export function titleOf(record: GameRecord): string {
  return playersOf(record)?.join(" against ") ?? (record.kind === "opened" ? "A game that you opened" : "Analysis");
}

/** How it ended, or how far it has got. */
export function resultOf(record: GameRecord, { position, moves }: Game): string {
  if (position.isOver && record.kind === "played") return statusOf(record, position);
  const ending = position.isOver ? { winner: position.winner, reason: "" } : record.kind === "opened" && record.ending;
  if (!ending)
    return record.kind === "played" ? `Not finished, ${counted(moves.length, "move")}` : counted(moves.length, "move");
  const result = ending.winner
    ? `${ofPlayer(playersOf(record) ?? sideNames(position, record.yellowBegan ?? false), ending.winner)} won`
    : "A draw";
  return ending.reason ? `${result} (${ending.reason})` : result;
}

export function pgnOf(record: GameRecord): string {
  const game = gameOf(record);
  return writePgn(game, {
    players: playersOf(record) ?? (record.yellowBegan ? sideNames(game.start, true) : null),
    ending: record.kind === "opened" ? record.ending : null,
    openingPlies: record.openingPlies,
    date: record.kind === "opened" ? undefined : dayOf(new Date(record.created)),
    variations: record.variations.map((line) => gameOf(record, line)),
  });
}

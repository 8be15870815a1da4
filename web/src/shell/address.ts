// The queries of the page's addresses. docs/web.md lists them.

import { Game } from "fourline";
import { type GameRecord, gameOf, type Line } from "../storage/games";

export type GameMode = "play" | "analyse" | "review";

export const GAME_FIELDS = ["pos", "board", "connect"];

export const YELLOW_FIRST = "&first=yellow";

/** Throws an error that names the cause. */
export function gameInQuery(query: URLSearchParams): Game {
  const fields = new URLSearchParams({ pos: "" });
  for (const name of GAME_FIELDS) {
    const value = query.get(name);
    if (value) fields.set(name, value);
  }
  return new Game(`?${fields}`);
}

/** `ply` counts the moves that are on the board, if that is not all. */
export interface LinkOptions {
  ply?: number;
  yellowBegan?: boolean;
}

/** An address that shows the same to anybody. */
export function linkTo(game: Game, mode: GameMode | "editor", { ply, yellowBegan }: LinkOptions = {}): string {
  const modeField = mode === "analyse" ? "" : `&mode=${mode}`;
  const plyField = ply === undefined || ply === game.moves.length ? "" : `&ply=${ply}`;
  return `?${game.linkQuery()}${yellowBegan ? YELLOW_FIRST : ""}${modeField}${plyField}`;
}

/** On this device it opens the record, and on any other it is a link to the line. */
export function addressOf(record: GameRecord, mode: GameMode, line: Line = record.moves, ply = line.length): string {
  return `${linkTo(gameOf(record, line), mode, { ply, yellowBegan: record.yellowBegan })}&id=${encodeURIComponent(record.id)}`;
}

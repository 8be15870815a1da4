// The record of one game: played here, opened from a file, or an analysis.

import { Game, type GameInFile, type Player } from "fourline";
import * as v from "valibot";
import { ofPlayer, sideNames } from "../words";
import { Store } from "./store";

export const LineSchema = v.array(v.pipe(v.number(), v.integer()));
export const LevelSchema = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(10));
export const StrategySchema = v.picklist(["best", "classic"]);

const SeatSchema = v.object({
  name: v.string(),
  /** Null for a person. */
  computer: v.nullable(v.object({ level: LevelSchema, strategy: StrategySchema })),
  /** Its wins in the games that this one is a rematch of. */
  wins: v.number(),
});

/** Milliseconds since 1970, as far as a `Date` reaches. */
const TimeSchema = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));

const common = {
  id: v.string(),
  created: TimeSchema,
  changed: TimeSchema,
  /** A FEN, which has the rules too. */
  start: v.string(),
  moves: LineSchema,
  /** Every other line that was tried or taken back, from the start. */
  variations: v.array(LineSchema),
  /** How many of the moves were given, and not chosen by the players. */
  openingPlies: v.pipe(v.number(), v.integer(), v.minValue(0)),
  /** On a board that was entered, the first player may have the yellow discs. */
  yellowBegan: v.optional(v.literal(true)),
};

const RecordSchema = v.variant("kind", [
  v.object({ kind: v.literal("played"), ...common, seats: v.tuple([SeatSchema, SeatSchema]) }),
  v.object({
    kind: v.literal("opened"),
    ...common,
    players: v.nullable(v.tuple([v.string(), v.string()])),
    ending: v.nullable(v.object({ winner: v.nullable(v.picklist([1, 2])), reason: v.string() })),
  }),
  v.object({ kind: v.literal("analysis"), ...common }),
]);

export type Seat = v.InferOutput<typeof SeatSchema>;
export type GameRecord = v.InferOutput<typeof RecordSchema>;
export type PlayedRecord = Extract<GameRecord, { kind: "played" }>;
export type Line = readonly number[];

function isPlayable(record: GameRecord): boolean {
  try {
    const lines = [record.moves, ...record.variations];
    return record.openingPlies <= record.moves.length && lines.every((line) => gameOf(record, line));
  } catch {
    return false;
  }
}

export const GameRecordSchema = v.pipe(RecordSchema, v.check(isPlayable));

export const games = new Store("games", GameRecordSchema);

/** Stores an edit. Only a record that `isNew` is made by that: one that has been deleted stays deleted. */
export function editRecord<Kind extends GameRecord>(
  record: Kind,
  edit: (old: Kind) => Kind,
  isNew = false,
): Promise<boolean> {
  return games.change(record.id, (stored) => {
    const old = (stored ?? (isNew ? record : undefined)) as Kind | undefined;
    const edited = old && edit(old);
    return edited && edited !== old ? { ...edited, changed: Date.now() } : stored;
  });
}

export function keepRecord(record: GameRecord): Promise<boolean> {
  return games.change(record.id, (stored = record) => stored);
}

/** The same text always gets the same id, so that doing a thing twice, or in two tabs, makes one record. */
export function idFrom(text: string): string {
  const hash = [...text].reduce((sum, letter) => BigInt.asUintN(64, sum * 131n + BigInt(letter.charCodeAt(0))), 0n);
  return hash.toString(36);
}

export function newId(): string {
  return (crypto.getRandomValues(new BigUint64Array(1))[0] as bigint).toString(36);
}

export function newAnalysis(game: Game, yellowBegan = false): Extract<GameRecord, { kind: "analysis" }> {
  const now = Date.now();
  const lines = { start: game.start.fen, moves: [...game.moves], variations: [], openingPlies: 0 };
  return { kind: "analysis", id: newId(), created: now, changed: now, ...lines, ...(yellowBegan && { yellowBegan }) };
}

/** The moves of `opening` are given to the players. */
export function newPlayed(opening: Game, seats: [Seat, Seat], yellowBegan = false): PlayedRecord {
  return { ...newAnalysis(opening, yellowBegan), kind: "played", openingPlies: opening.moves.length, seats };
}

/** A game that names nobody. */
export function bare(game: Game): GameInFile {
  return { game, players: null, ending: null, openingPlies: 0, variations: [] };
}

/**
 * With the game alone, since its variations may be for a twin that is stored already. PGN has no colours, and shows
 * that yellow began only by calling the players after them.
 */
export function newOpened(
  { game, players, ending, openingPlies }: GameInFile,
  yellowBegan = game.start.hasGravity && String(players) === String(sideNames(game.start, true)),
): GameRecord {
  return { ...newAnalysis(game, yellowBegan), kind: "opened", players, ending, openingPlies };
}

/** All that a record says of its game. */
export function contentOf(record: GameRecord): string {
  const { kind, start, moves, openingPlies, yellowBegan } = record;
  const people = kind === "opened" ? [record.players, record.ending?.winner, record.ending?.reason] : [];
  return JSON.stringify([kind, start, moves, openingPlies, yellowBegan, people]);
}

/** The stored record that says all that `record` does, so that opening a thing twice does not list it twice. */
export function twinOf(record: GameRecord): GameRecord | undefined {
  const wanted = contentOf(record);
  return [...games.values.peek().values()].find(
    (one) => isSameLine(one.moves, record.moves) && contentOf(one) === wanted,
  );
}

export function gameOf(record: GameRecord, line: Line = record.moves): Game {
  return Game.fromMoves(line, record.start);
}

export function seatOf(record: PlayedRecord, player: Player): Seat {
  return ofPlayer(record.seats, player);
}

export function beginsWith(line: Line, first: Line): boolean {
  return first.every((move, index) => line[index] === move);
}

/** How many moves two lines have in common before they part. */
export function sharedMoves(one: Line, other: Line): number {
  const index = one.findIndex((move, at) => other[at] !== move);
  return index < 0 ? one.length : index;
}

export function isSameLine(one: Line, other: Line): boolean {
  return one.length === other.length && beginsWith(one, other);
}

/** The whole of a line of the record that begins with these moves. */
export function lineThrough(record: GameRecord, moves: Line): Line | undefined {
  return [record.moves, ...record.variations].find((line) => beginsWith(line, moves));
}

export function withVariation<Kind extends GameRecord>(record: Kind, line: Line): Kind {
  if (lineThrough(record, line)) return record;
  return { ...record, variations: [...record.variations.filter((known) => !beginsWith(line, known)), [...line]] };
}

/** The old moves stay as a variation, unless the new ones go on from them. */
export function withMoves<Kind extends GameRecord>(record: Kind, moves: Line): Kind {
  const variations = record.variations.filter((known) => !beginsWith(moves, known));
  return withVariation({ ...record, moves: [...moves], variations }, record.moves);
}

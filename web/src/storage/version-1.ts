// Version 1 kept one tree of moves and the settings, as one object in localStorage.

import { signal } from "@preact/signals";
import { Game, Position } from "fourline";
import * as v from "valibot";
import { seatsOf } from "../play/seats";
import { addressOf, gameInQuery } from "../shell/address";
import {
  type GameRecord,
  idFrom,
  keepRecord,
  LevelSchema,
  LineSchema,
  newAnalysis,
  newPlayed,
  StrategySchema,
  withVariation,
} from "./games";
import { FIRST_PREFERENCES, prefer, type Setup, ThemeSchema } from "./visitor";

const KEY = "fourline";

const SavedSchema = v.object({
  version: v.literal(1),
  address: v.string(),
  start: v.string(),
  lines: v.array(LineSchema),
  settings: v.object({
    side: v.fallback(v.picklist(["1", "2", "both", "none"]), "1"),
    level: v.fallback(v.pipe(v.string(), v.transform(Number), LevelSchema), 5),
    strategy: v.fallback(StrategySchema, "best"),
    theme: v.fallback(ThemeSchema, "auto"),
  }),
});

type Saved = v.InferOutput<typeof SavedSchema>;

/** What is stored, if it is damaged. It stays where it is. */
export const damagedVersion1 = signal<string | null>(null);

function storedText(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function setupOf({ side, level, strategy }: Saved["settings"]): Setup {
  const opponent = side === "both" ? "friend" : side === "none" ? "watch" : "computer";
  return { ...FIRST_PREFERENCES.setup, opponent, level, strategy, goesFirst: side !== "2" };
}

/** Gives the record, and the address that shows it as it was left. */
function read(saved: Saved, id: string): { record: GameRecord; address: string } {
  const query = new URLSearchParams(saved.address);
  const { start } = new Game(`?${saved.start}`);
  const shown = gameInQuery(query);
  const lines = saved.lines.map((line) => Game.fromMoves(line, start));
  const inUse = lines.at(-1) ?? shown;
  const mode = (["play", "review"] as const).find((one) => one === query.get("mode")) ?? "analyse";

  // `side` named a colour, and so says who goes first on an empty board, whoever is to move at the start.
  const seats = seatsOf(setupOf(saved.settings), new Position());
  const main = mode === "play" ? { ...newPlayed(shown, seats), openingPlies: 0 } : newAnalysis(inUse);
  const record = lines.reduce<GameRecord>((tree, line) => withVariation(tree, line.moves), { ...main, id });
  return { record, address: addressOf(record, mode, record.moves, shown.moves.length) };
}

/** Moves what version 1 stored into the database. Gives the address to show in place of `query`, if there is one. */
export async function migrateVersion1(query: string): Promise<string | undefined> {
  const text = storedText();
  if (text === null) return;
  try {
    const saved = v.parse(SavedSchema, JSON.parse(text));
    const { record, address } = read(saved, idFrom(text));
    const stored = [
      await keepRecord(record),
      await prefer({ theme: saved.settings.theme, setup: setupOf(saved.settings) }),
    ];
    if (stored.every(Boolean)) localStorage.removeItem(KEY);
    return query === "" || query === saved.address ? address : undefined;
  } catch {
    damagedVersion1.value = text;
  }
}

// Taking in games from elsewhere, so that doing it twice lists nothing twice.

import type { GameInFile } from "fourline";
import {
  contentOf,
  type GameRecord,
  gameOf,
  games,
  idFrom,
  isSameLine,
  lineThrough,
  newOpened,
  withMoves,
  withVariation,
} from "./games";
import type { Edit } from "./store";

function grouped(keyOf: (record: GameRecord) => string): Map<string, GameRecord[]> {
  const groups = new Map<string, GameRecord[]>();
  for (const record of games.values.peek().values()) {
    const key = keyOf(record);
    const group = groups.get(key) ?? [];
    group.push(record);
    groups.set(key, group);
  }
  return groups;
}

/** Stores the games of one file, and gives their records. Equal games in it stay as many as they are. */
export async function addOpened(found: GameInFile[], yellowBegan?: true): Promise<GameRecord[]> {
  const twins = grouped(contentOf);
  const counts = new Map<string, number>();
  const now = Date.now();
  const records = found.map((one, index) => {
    const fresh = newOpened(one, yellowBegan);
    const content = contentOf(fresh);
    const count = counts.get(content) ?? 0;
    counts.set(content, count + 1);
    // The list has the latest first, and is to keep the file's order.
    return twins.get(content)?.shift() ?? { ...fresh, id: idFrom(`${content} ${count}`), changed: now - index };
  });
  const edit = (record: GameRecord, index: number): [string, Edit<GameRecord>] => {
    const lines = found[index]?.variations.map(({ moves }) => moves) ?? [];
    return [record.id, (old = record) => lines.reduce(withVariation, old)];
  };
  await games.changeAll(records.map(edit));
  return records;
}

/** What stands between an id and the mark of a copy that went another way. */
const FORK = "~";

function originOf({ id }: GameRecord): string {
  return id.split(FORK)[0] as string;
}

/** Whether one copy of a record loses nothing of another's game. A result is lost if it is only among the other lines. */
function covers(one: GameRecord, other: GameRecord): boolean {
  if (one.kind !== other.kind || one.start !== other.start) return false;
  if (isSameLine(one.moves, other.moves)) return true;
  return lineThrough(one, other.moves) !== undefined && !gameOf(other).position.isOver;
}

/** Has every line of both. Its game is that of the later one, unless only the earlier knows how the game went on. */
function united(own: GameRecord, other: GameRecord): GameRecord {
  const [later, earlier] = other.changed > own.changed ? [other, own] : [own, other];
  const base = covers(later, earlier) ? later : withMoves(later, earlier.moves);
  return earlier.variations.reduce(withVariation, { ...base, id: own.id });
}

/** Takes in records from another device. A game that went on differently there and here becomes two. */
export function mergeRecords(records: GameRecord[]): Promise<boolean> {
  const copies = grouped(originOf);
  const edit = (record: GameRecord): [string, Edit<GameRecord>] => {
    const own = copies.get(originOf(record))?.filter((copy) => covers(copy, record) || covers(record, copy)) ?? [];
    const freeId = games.get(record.id) ? originOf(record) + FORK + idFrom(contentOf(record)) : record.id;
    const id = (own.find((copy) => copy.id === record.id) ?? own[0])?.id ?? freeId;
    return [id, (old) => (old ? united(old, record) : { ...record, id })];
  };
  return games.changeAll(records.map(edit));
}

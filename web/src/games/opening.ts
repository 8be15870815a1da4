// Opens whatever `fourline review` does, and what "Save all" wrote, from pasted text or from a file.

import { Game, type GameInFile, type ReadOptions, readGames } from "fourline";
import { addressOf, YELLOW_FIRST } from "../shell/address";
import { go } from "../shell/route";
import { isBackup, restore, textOf } from "../storage/backup";
import { bare, type GameRecord, games } from "../storage/games";
import { addOpened } from "../storage/imports";
import { counted } from "../words";

export interface Outcome {
  isReading?: boolean;
  error?: string;
  /** The games to choose from. */
  found?: GameInFile[];
  /** What has been taken in. */
  done?: string;
}

/**
 * Like the command, this takes the words of one game, or a file's contents. Words are read strictly, since as a row of a
 * file "44 5x" would be two moves and a remark.
 */
export async function readPasted(text: string, options: ReadOptions): Promise<GameInFile[]> {
  const { board, connect, ...conventions } = options;
  const words = text.trim();
  const isFile = /^$|^1\.|[\n{[]/.test(words) || Object.values(conventions).some(Boolean);
  if (isFile) return readGames(text, { ...options, name: "the text" });
  return [bare(new Game(words, { board, connect }))];
}

type Reader = (options: ReadOptions) => Promise<GameInFile[]>;

/** Whether a board was begun by its second colour: then it cannot be read as one that the first began. */
async function didSecondColourBegin({ game }: GameInFile, read: Reader, options: ReadOptions): Promise<boolean> {
  if (game.start.plies === 0 || !game.start.hasGravity) return false;
  const [asIfFirst] = await read({ ...options, first: 1 }).catch(() => []);
  return asIfFirst?.game.start.fen !== game.start.fen;
}

export async function open(found: GameInFile, yellowBegan = false): Promise<void> {
  const [record] = (await addOpened([found], yellowBegan || undefined)) as [GameRecord];
  go(addressOf(record, record.moves.length > 0 ? "review" : "analyse"));
}

/** Says how many were new of the games that `takeIn` stores and counts. */
async function tally(takeIn: () => Promise<number>): Promise<string> {
  const before = games.values.peek().size;
  const count = await takeIn();
  const added = games.values.peek().size - before;
  const known = count - added;
  return `${counted(added, "game")} added${known > 0 ? `, and ${counted(known, "was", "were")} here already` : ""}.`;
}

export async function addAll(found: GameInFile[]): Promise<Outcome> {
  return { done: await tally(async () => (await addOpened(found)).length) };
}

/** `read` reads it, unless it is a backup. */
export async function outcomeOf(contents: Blob, read: Reader, options: ReadOptions): Promise<Outcome> {
  const text = await textOf(contents);
  if (isBackup(text))
    return { done: `${await tally(() => restore(text))} Your progress and your settings are here too.` };
  const found = await read(options);
  if (found.length === 0) return { error: "There is no game in that." };
  if (found.length > 1) return { found };
  const only = found[0] as GameInFile;
  const isYellowLink = text.includes(YELLOW_FIRST);
  await open(only, isYellowLink || (await didSecondColourBegin(only, read, options)));
  return {};
}

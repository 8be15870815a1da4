// One file with all that a visitor has. docs/formats.md gives the format.

import * as v from "valibot";
import { GameRecordSchema, games } from "./games";
import { mergeRecords } from "./imports";
import { mergeProgress, myProgress, PreferencesSchema, ProgressSchema, prefer, storedPreferences } from "./visitor";

const NAME = "fourline_backup";
const VERSION = 1;
const MOST_MEGABYTES = 64;

const BackupSchema = v.object({
  games: v.array(GameRecordSchema),
  preferences: v.nullable(PreferencesSchema),
  progress: v.nullable(ProgressSchema),
});

export function backupText(): string {
  const backup: v.InferOutput<typeof BackupSchema> = {
    games: [...games.values.peek().values()],
    preferences: storedPreferences() ?? null,
    progress: myProgress() ?? null,
  };
  return `${JSON.stringify({ [NAME]: VERSION, ...backup })}\n`;
}

/** Refuses a file that is too large to be a backup, and so to be anything that the page reads. */
export async function textOf(file: Blob): Promise<string> {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`the file is larger than ${MOST_MEGABYTES} MB`);
  return new Promise((resolve, reject) => {
    // Unlike `Blob.text`, this reads UTF-16 too.
    const reader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.onerror = (): void => reject(reader.error);
    reader.readAsText(file);
  });
}

/** Whether whole or damaged. */
export function isBackup(text: string): boolean {
  return text.trimStart().startsWith("{") && text.includes(`"${NAME}"`);
}

function parsed(text: string): v.InferOutput<typeof BackupSchema> {
  let contents: Record<string, unknown>;
  try {
    contents = JSON.parse(text);
  } catch (error) {
    throw new Error(`this backup is damaged, or cut short (${(error as Error).message})`);
  }
  if (contents[NAME] !== VERSION) {
    throw new Error(
      `this backup has version ${JSON.stringify(contents[NAME])}, and this page reads version ${VERSION}`,
    );
  }
  const { success, output, issues } = v.safeParse(BackupSchema, contents, { abortEarly: true });
  if (!success) throw new Error(`this backup is damaged, at ${v.getDotPath(issues[0])}`);
  return output;
}

/** Merges a backup with what is here, and gives the count of its games. One that is damaged anywhere changes nothing. */
export async function restore(text: string): Promise<number> {
  const backup = parsed(text);
  await mergeRecords(backup.games);
  if (backup.progress) await mergeProgress(backup.progress);
  if (backup.preferences) await prefer(backup.preferences);
  return backup.games.length;
}

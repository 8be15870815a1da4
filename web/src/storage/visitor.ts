// What belongs to the visitor, and to no one game.

import { computed } from "@preact/signals";
import { judge, Position, type Puzzle, type PuzzleTheme, type StoredTraining, Training } from "fourline";
import * as v from "valibot";
import { LevelSchema, StrategySchema } from "./games";
import { Store } from "./store";

const KEY = "mine";

/** A check that a stored value passes if the library can `use` it. */
function isTakenBy<T>(use: (stored: T) => unknown): (stored: unknown) => boolean {
  return (stored) => {
    try {
      return stored !== undefined && Boolean(use(stored as T));
    } catch {
      return false;
    }
  };
}

const SetupSchema = v.object({
  opponent: v.picklist(["computer", "friend", "watch"]),
  level: LevelSchema,
  strategy: StrategySchema,
  goesFirst: v.boolean(),
  names: v.tuple([v.string(), v.string()]),
  /** The FEN of the empty board. */
  board: v.custom<string>(isTakenBy((fen: string) => new Position(fen))),
});

export const ThemeSchema = v.picklist(["auto", "light", "dark"]);

export const PreferencesSchema = v.object({ theme: ThemeSchema, hasSound: v.boolean(), setup: SetupSchema });

export const ProgressSchema = v.object({
  training: v.custom<StoredTraining>(isTakenBy((stored: StoredTraining) => new Training(stored))),
  days: v.array(v.string()),
  /** By theme, the puzzle that has been set and not yet tried. */
  waiting: v.optional(
    v.record(
      v.string(),
      v.custom<Puzzle>(
        isTakenBy((puzzle: Puzzle) => judge(puzzle.exercise) && new Training().afterPuzzle(puzzle, false)),
      ),
    ),
  ),
});

/** The choices for a new game. */
export type Setup = v.InferOutput<typeof SetupSchema>;
export type Preferences = v.InferOutput<typeof PreferencesSchema>;
export type Progress = v.InferOutput<typeof ProgressSchema>;

export const FIRST_PREFERENCES: Preferences = {
  theme: "auto",
  hasSound: true,
  setup: { opponent: "computer", level: 3, strategy: "best", goesFirst: true, names: ["", ""], board: "7/7/7/7/7/7 r" },
};

export const preferences = new Store("preferences", PreferencesSchema);
export const progress = new Store("progress", ProgressSchema);

export function storedPreferences(): Preferences | undefined {
  return preferences.get(KEY);
}

export function myProgress(): Progress | undefined {
  return progress.get(KEY);
}

export function myPreferences(): Preferences {
  return storedPreferences() ?? FIRST_PREFERENCES;
}

export function prefer(changes: Partial<Preferences>): Promise<boolean> {
  return preferences.change(KEY, (old = FIRST_PREFERENCES) => ({ ...old, ...changes }));
}

const currentTraining = computed(() => new Training(progress.get(KEY)?.training));

export function myTraining(): Training {
  return currentTraining.value;
}

/** The days whose daily puzzle has been solved. */
export function solvedDays(): readonly string[] {
  return progress.get(KEY)?.days ?? [];
}

function editProgress(edit: (old: Progress) => Partial<Progress>): Promise<boolean> {
  return progress.change(KEY, (old = { training: new Training().toJSON(), days: [] }) => ({ ...old, ...edit(old) }));
}

export function train(count: (training: Training) => Training): Promise<boolean> {
  return editProgress(({ training }) => ({ training: count(new Training(training)).toJSON() }));
}

export function noteSolvedDay(day: string): Promise<boolean> {
  return editProgress(({ days }) => ({ days: [...new Set([...days, day])] }));
}

const ANY_THEME = "all";

/** The puzzle that is waiting, or else one from `find`, which then waits until it is tried. So leaving is no way to skip. */
export async function waitingPuzzle(theme: PuzzleTheme | undefined, find: () => Promise<Puzzle>): Promise<Puzzle> {
  const key = theme ?? ANY_THEME;
  // This waits for the count of the one before.
  await progress.load();
  const found = myProgress()?.waiting?.[key] ?? (await find());
  await editProgress(({ waiting }) => ({ waiting: { [key]: found, ...waiting } }));
  return myProgress()?.waiting?.[key] ?? found;
}

/** Only the first try at a waiting puzzle counts, in whichever tab it is made. */
export function countPuzzle(puzzle: Puzzle, isClean: boolean): Promise<boolean> {
  return editProgress(({ training, waiting = {} }) => {
    const others = Object.entries(waiting).filter(([, one]) => one.exercise.game !== puzzle.exercise.game);
    if (others.length === Object.keys(waiting).length) return {};
    return {
      training: new Training(training).afterPuzzle(puzzle, isClean).toJSON(),
      waiting: Object.fromEntries(others),
    };
  });
}

/** Takes in the progress from another device. */
export function mergeProgress(other: Progress): Promise<boolean> {
  return progress.change(KEY, (own) => {
    if (!own) return other;
    const training = new Training(own.training).mergedWith(new Training(other.training)).toJSON();
    return { ...own, training, days: [...new Set([...own.days, ...other.days])] };
  });
}

// What belongs to the visitor, and to no one game.

import { computed } from "@preact/signals";
import { type StoredTraining, Training } from "fourline";
import * as v from "valibot";
import { LevelSchema, StrategySchema } from "./games";
import { Store } from "./store";

const KEY = "mine";

const SetupSchema = v.object({
  opponent: v.picklist(["computer", "friend", "watch"]),
  level: LevelSchema,
  strategy: StrategySchema,
  goesFirst: v.boolean(),
  names: v.tuple([v.string(), v.string()]),
  /** The FEN of the empty board. */
  board: v.string(),
});

export const ThemeSchema = v.picklist(["auto", "light", "dark"]);

const PreferencesSchema = v.object({ theme: ThemeSchema, hasSound: v.boolean(), setup: SetupSchema });

function isTraining(stored: unknown): boolean {
  try {
    return stored !== undefined && Boolean(new Training(stored as StoredTraining));
  } catch {
    return false;
  }
}

const ProgressSchema = v.object({ training: v.custom<StoredTraining>(isTraining), days: v.array(v.string()) });

/** The choices for a new game. */
export type Setup = v.InferOutput<typeof SetupSchema>;
export type Preferences = v.InferOutput<typeof PreferencesSchema>;
type Progress = v.InferOutput<typeof ProgressSchema>;

export const FIRST_PREFERENCES: Preferences = {
  theme: "auto",
  hasSound: true,
  setup: { opponent: "computer", level: 3, strategy: "best", goesFirst: true, names: ["", ""], board: "7/7/7/7/7/7 r" },
};

export const preferences = new Store("preferences", PreferencesSchema);
export const progress = new Store("progress", ProgressSchema);

export function myPreferences(): Preferences {
  return preferences.get(KEY) ?? FIRST_PREFERENCES;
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

// Lessons and exercises, which need no loading.

import type { Course, Exercise, Standing } from "../generated/rules.js";
import { moves, names } from "./checks.js";
import { withRules } from "./rules.js";

/** The lessons, the themes of puzzles and the drill's defences. The lessons call the two players by these names. */
export function course(players: readonly [string, string] = ["X", "O"]): Course {
  names("the players", players);
  return withRules((rules) => rules.readCourse(...players));
}

/** Judges all of a person's tries at an exercise so far, with the wrong ones. */
export function judge(exercise: Exercise, tries: readonly number[] = []): Standing {
  moves("the tries", tries);
  return withRules((rules) => rules.judge(exercise, Uint32Array.from(tries)));
}

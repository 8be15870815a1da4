import type { Ending } from "../generated/rules.js";
import { type Check, type Checks, checkOptions, names, oneOf, refuse, wholeNumber } from "./checks.js";
import { Game } from "./game.js";
import { withRules } from "./rules.js";

/** What a PGN says beside the moves. The first three are as `readGames` gives them. */
export interface PgnOptions {
  players?: readonly [string, string] | null;
  /** For a game whose board does not show how it ended. */
  ending?: Ending | null;
  openingPlies?: number;
  /** Such as "2026-12-31". */
  date?: string;
  /** Other games from the same start. */
  variations?: readonly Game[];
}

const isGame: Check = (name, value) => value instanceof Game || refuse(name, "a Game", value);

const PGN_CHECKS: Checks<PgnOptions> = {
  players: (name, value) => value === null || names(name, value),
  ending: (_, value) => oneOf(1, 2)("the winner", (value as Ending | null)?.winner ?? 1),
  openingPlies: wholeNumber(0, 128),
  date: (name, value) => /^\d{4}-\d\d-\d\d$/.test(String(value)) || refuse(name, 'such as "2026-12-31"', value),
  variations: (name, value) => Array.isArray(value) || refuse(name, "an array of games", value),
};

/** PGN that `readGames` and the commands read. Several may be joined into one file. */
export function writePgn(game: Game, options: PgnOptions = {}): string {
  isGame("the game", game);
  checkOptions(options, PGN_CHECKS);
  const { players, ending, openingPlies = 0, date, variations = [] } = options;
  for (const variation of variations) {
    isGame("a variation", variation);
    if (variation.start.fen !== game.start.fen) throw new RangeError("a variation must have the game's start");
  }
  return withRules((rules) =>
    rules.writePgn({
      game: String(game),
      players: players ? [...players] : undefined,
      date,
      ending: ending ?? undefined,
      openingPlies,
      variations: variations.map(String),
    }),
  );
}

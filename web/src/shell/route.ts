// Which screen the address asks for, and moving between screens.

import { batch, signal } from "@preact/signals";
import type { Game, Position } from "fourline";
import { rematchOf } from "../play/moves";
import {
  bare,
  type GameRecord,
  games,
  lineThrough,
  newAnalysis,
  newOpened,
  type PlayedRecord,
  twinOf,
} from "../storage/games";
import { causeOf, yellowBeganHere } from "../words";
import { GAME_FIELDS, gameInQuery } from "./address";

export type Route =
  | { screen: "play"; record: PlayedRecord | undefined; opening: Game | undefined; yellowBegan: boolean }
  | { screen: "editor"; start: Position; yellowBegan: boolean }
  | { screen: "analysis"; record: GameRecord; mode: "analyse" | "review"; line: readonly number[]; ply: number }
  | { screen: "puzzles"; isDaily: boolean; theme: string | null }
  | { screen: "learn"; lesson: string | null }
  | { screen: "games" }
  | { screen: "bad link"; cause: string };

/** `visit` counts the navigations, each of which starts its screen afresh. */
export const route = signal<Route & { visit: number }>({ screen: "games", visit: 0 });

/** The ids of the records that this tab last had on those screens, to which their links in the menu lead back. */
export const lastPlayed = signal("");
export const lastAnalysed = signal("");
/** The address that analyses the board in the editor, if that is a possible one. */
export const enteredBoard = signal<string | undefined>(undefined);

/** An id counts only with moves of its own record, since people edit the moves in an address. */
function recordAt(query: URLSearchParams, game: Game): GameRecord | undefined {
  const record = games.get(query.get("id") ?? "");
  return record?.start === game.start.fen && lineThrough(record, game.moves) ? record : undefined;
}

function gameRoute(query: URLSearchParams): Route {
  const game = gameInQuery(query);
  const stored = recordAt(query, game);
  const yellowBegan = query.get("first") === "yellow" && game.start.hasGravity;
  const asked = (["play", "analyse", "review", "editor"] as const).find((one) => one === query.get("mode"));
  const mode = asked ?? (query.has("pos") ? "analyse" : "play");
  if (mode === "editor") {
    if (!game.start.hasGravity) throw new Error("the editor is for Connect Four, and not for tic-tac-toe");
    return { screen: "editor", start: game.position, yellowBegan };
  }
  if (mode === "play") {
    const opening = GAME_FIELDS.some((name) => query.has(name)) ? game : undefined;
    const finished = games.get(query.get("rematch") ?? "");
    const record = finished?.kind === "played" ? rematchOf(finished) : stored;
    return { screen: "play", record: record?.kind === "played" ? record : undefined, opening, yellowBegan };
  }
  // A link to a review is a game, which never changes. Any other is an analysis, which grows.
  const [opened, analysed] = [newOpened(bare(game), yellowBegan), newAnalysis(game, yellowBegan)];
  const fresh = mode === "review" && game.moves.length > 0 ? opened : analysed;
  const record = stored ?? twinOf(opened) ?? twinOf(fresh) ?? fresh;
  const ply = Math.min(Number(/^\d+$/.exec(query.get("ply") ?? "") ?? Number.POSITIVE_INFINITY), game.moves.length);
  return { screen: "analysis", record, mode, line: game.moves, ply };
}

function routeOf(query: URLSearchParams): Route {
  switch (query.get("mode")) {
    case "puzzles":
      return { screen: "puzzles", isDaily: query.has("daily"), theme: query.get("theme") };
    case "learn":
      return { screen: "learn", lesson: query.get("lesson") };
    case "games":
      return { screen: "games" };
  }
  try {
    return gameRoute(query);
  } catch (error) {
    return { screen: "bad link", cause: causeOf(error) };
  }
}

function hasYellowFirst(shown: Route): boolean {
  if (shown.screen === "play" && !shown.record) return shown.yellowBegan;
  return "record" in shown && shown.record?.yellowBegan === true;
}

export function followAddress(): void {
  const shown = routeOf(new URLSearchParams(location.search));
  batch(() => {
    route.value = { ...shown, visit: route.peek().visit + 1 };
    yellowBeganHere.value = hasYellowFirst(shown);
  });
}

export function go(address: string): void {
  if (address !== location.search) history.pushState(null, "", address);
  followAddress();
}

/** Changes the browser's present entry in its history. */
export function replaceEntry(state: unknown, address?: string): void {
  try {
    history.replaceState(state, "", address);
  } catch {
    // Safari refuses more than a few changes a second, as when a key is held down.
  }
}

/** Keeps the address in step with a screen, so that a reload shows the same. */
export function showAddress(address: string): void {
  if (address !== location.search) replaceEntry(history.state, address);
}

/** Follows the page's own links without loading it again, which would start the solver anew. */
export function watchNavigation(): void {
  addEventListener("popstate", followAddress);
  addEventListener("click", (event) => {
    const address = (event.target as Element).closest('a[href^="?"]')?.getAttribute("href");
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(address);
  });
}

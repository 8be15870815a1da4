// The state that Analyse and Review share: a record, and which of its lines is on the board.

import type { Game } from "fourline";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useStateOf } from "../parts/changes";
import { addressOf } from "../shell/address";
import { lastAnalysed, showAddress } from "../shell/route";
import {
  beginsWith,
  type GameRecord,
  gameOf,
  games,
  isSameLine,
  keepRecord,
  type Line,
  lineThrough,
  withMoves,
  withVariation,
} from "../storage/games";
import { useRecord } from "../storage/use-record";

export type AnalysisMode = "analyse" | "review";

export interface AnalysisStart {
  record: GameRecord;
  mode: AnalysisMode;
  line: Line;
  ply: number;
}

export interface Analysis {
  record: GameRecord;
  mode: AnalysisMode;
  setMode(mode: AnalysisMode): void;
  /** The whole line in view, and the part of it that is on the board. */
  line: Game;
  shown: Game;
  /** Whether the board has left the game's own moves. */
  isExploring: boolean;
  stepTo(ply: number): void;
  /** Shows the first `ply` moves of a line, and keeps that line if it is new. */
  visit(moves: Line, ply?: number): void;
  /** Plays on from the board. */
  play(move: number): void;
}

/** Milliseconds for which the bookkeeping waits for the scores. */
const PATIENCE = 100;

/**
 * Keeps the address in step, and lists a game that came from a link. Both are slow work for the browser, and so wait
 * until the scores are drawn.
 */
export function useBookkeeping({ record, mode, line, shown }: Analysis, hasScores: boolean): void {
  const listed = useRef("");
  useLayoutEffect(() => {
    const update = (): void => {
      lastAnalysed.value = record.id;
      showAddress(addressOf(record, mode, line.moves, shown.moves.length));
      if (listed.current !== record.id && !games.get(record.id) && line.position.plies > 0) keepRecord(record);
      listed.current = record.id;
    };
    const timer = setTimeout(update, hasScores ? 0 : PATIENCE);
    return () => clearTimeout(timer);
  }, [record.id, mode, line, shown, hasScores]);
}

export function useAnalysis(start: AnalysisStart): Analysis {
  const [mode, setMode] = useStateOf(start, start.mode);
  const [view, setView] = useStateOf<Pick<AnalysisStart, "line" | "ply">>(start, start);

  const { record, edit } = useRecord(start.record);
  const line = useMemo(() => gameOf(record, view.line), [record.start, view.line]);
  const shown = useMemo(() => (view.ply < line.moves.length ? line.truncated(view.ply) : line), [line, view.ply]);

  const visit = (moves: Line, ply = moves.length): void => {
    const known = lineThrough(record, moves);
    const goesOn = beginsWith(view.line, moves) && !beginsWith(record.moves, moves);
    setView({ line: goesOn ? view.line : (known ?? moves), ply });
    if (!known) edit((old) => withVariation(old, moves));
  };
  const play = (move: number): void => {
    const moves = [...shown.moves, move];
    // Only an analysis grows, by the visitor's own moves at its end. A game stays as it was played.
    const grows = (old: GameRecord): boolean =>
      old.kind === "analysis" && mode === "analyse" && isSameLine(old.moves, shown.moves);
    if (grows(record)) edit((old) => (grows(old) ? withMoves(old, moves) : old));
    visit(moves);
  };
  return {
    record,
    mode,
    setMode,
    line,
    shown,
    isExploring: !beginsWith(record.moves, shown.moves),
    stepTo: (ply) => setView({ line: view.line, ply }),
    visit,
    play,
  };
}

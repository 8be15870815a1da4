// The state of the Play screen: a game that is being set up, and then the stored game.

import { Game } from "fourline";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Answer, pause, useAnswer } from "../engine/answer";
import { engine } from "../engine/workers";
import { addressOf } from "../shell/address";
import { lastAnalysed, lastPlayed, showAddress } from "../shell/route";
import { editRecord, gameOf, games, newId, newPlayed, type PlayedRecord, seatOf } from "../storage/games";
import { myPreferences, prefer, type Setup } from "../storage/visitor";
import { afterComputersMove } from "./moves";
import { seatsOf } from "./seats";

/** Milliseconds for the computer's move, and the least, so that one disc has landed before the next falls. */
export const MOVE_TIME = 800;
const SHORTEST_MOVE = 550;

export interface Play {
  record: PlayedRecord;
  game: Game;
  hasBegun: boolean;
  setup: Setup;
  changeSetup(setup: Setup): void;
  /** The first edit begins the game, after which its players and its rules are fixed. */
  edit(edit: (record: PlayedRecord) => PlayedRecord): void;
  computersMove: Answer<void>;
}

export function usePlay(resumed: PlayedRecord | undefined, opening: Game | undefined): Play {
  const [id] = useState(() => resumed?.id ?? newId());
  const [setup, changeSetup] = useState(() => {
    const { setup: usual } = myPreferences();
    return opening
      ? { ...usual, board: opening.start.fen, goesFirst: usual.goesFirst || opening.position.plies > 0 }
      : usual;
  });
  const planned = useMemo(() => {
    const start = opening?.position.plies ? opening : new Game(setup.board);
    return { ...newPlayed(start, seatsOf(setup, start.position)), id };
  }, [setup]);

  // If another tab deletes the game, it can still be finished here.
  const latest = useRef(resumed);
  latest.current = (games.get(id) as PlayedRecord | undefined) ?? latest.current;
  const hasBegun = latest.current !== undefined;
  const record = latest.current ?? planned;
  const game = useMemo(() => gameOf(record), [record]);

  const edit: Play["edit"] = (change) => {
    if (!hasBegun && !opening) prefer({ setup });
    editRecord(hasBegun ? record : { ...record, created: Date.now(), changed: Date.now() }, change);
  };

  useLayoutEffect(() => {
    lastPlayed.value = id;
    if (!hasBegun) return;
    lastAnalysed.value = id;
    showAddress(addressOf(record, "play"));
  }, [hasBegun, record]);

  const { computer } = seatOf(record, game.position.player);
  const isComputersTurn = hasBegun && computer && !game.position.isOver;
  const computersMove = useAnswer(isComputersTurn ? String(game) : null, async (call) => {
    const search = async (): Promise<number> =>
      (await engine()).bestMove(game, { ...call, ...computer, movetime: MOVE_TIME });
    const [move] = await Promise.all([search(), pause(SHORTEST_MOVE)]);
    if (!call.signal.aborted) await editRecord(record, (stored) => afterComputersMove(stored, game.moves, move));
  });

  return { record, game, hasBegun, setup, changeSetup, edit, computersMove };
}

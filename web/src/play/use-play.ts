// The state of the Play screen: a game that is being set up, and then the stored game.

import { Game } from "fourline";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Answer, pause, useAnswer } from "../engine/answer";
import { engine } from "../engine/workers";
import { addressOf } from "../shell/address";
import { lastAnalysed, lastPlayed, showAddress } from "../shell/route";
import { gameOf, newId, newPlayed, type PlayedRecord, seatOf } from "../storage/games";
import { useRecord } from "../storage/use-record";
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
  /** By another tab. It can then be looked at, and not played. */
  isDeleted: boolean;
  setup: Setup;
  changeSetup(setup: Setup): void;
  /** Fixes the players and the rules. The game is stored only once it has a move. */
  begin(): void;
  edit(edit: (record: PlayedRecord) => PlayedRecord): void;
  computersMove: Answer<void>;
}

export interface PlayStart {
  /** A game to go on with, or a rematch. */
  record: PlayedRecord | undefined;
  opening: Game | undefined;
  yellowBegan: boolean;
}

export function usePlay({ record: resumed, opening, yellowBegan }: PlayStart): Play {
  const [id] = useState(() => resumed?.id ?? newId());
  const [setup, changeSetup] = useState(() => {
    const { setup: usual } = myPreferences();
    return opening
      ? { ...usual, board: opening.start.fen, goesFirst: usual.goesFirst || opening.position.plies > 0 }
      : usual;
  });
  const planned = useMemo(() => {
    const start = opening?.position.plies ? opening : new Game(setup.board);
    return { ...newPlayed(start, seatsOf(setup, start.position), yellowBegan), id };
  }, [setup]);

  const [begun, setBegun] = useState(resumed);
  const { record, isStored, isDeleted, edit: editStored } = useRecord(begun ?? planned);
  const hasBegun = begun !== undefined;
  const game = useMemo(() => gameOf(record), [record]);

  const begin = (): void => {
    if (hasBegun) return;
    if (!opening) prefer({ setup });
    setBegun(planned);
  };
  const edit: Play["edit"] = (change) => {
    begin();
    editStored(change);
  };

  useLayoutEffect(() => {
    lastPlayed.value = id;
    if (!isStored) return;
    lastAnalysed.value = id;
    showAddress(addressOf(record, "play"));
  }, [isStored, record]);

  const { computer } = seatOf(record, game.position.player);
  const isComputersTurn = hasBegun && !isDeleted && computer && !game.position.isOver;
  const computersMove = useAnswer(isComputersTurn ? String(game) : null, async (call) => {
    const search = async (): Promise<number> =>
      (await engine()).bestMove(game, { ...call, ...computer, movetime: MOVE_TIME });
    const [move] = await Promise.all([search(), pause(SHORTEST_MOVE)]);
    if (!call.signal.aborted) await editStored((stored) => afterComputersMove(stored, game.moves, move));
  });

  return { record, game, hasBegun, isDeleted, setup, changeSetup, begin, edit, computersMove };
}

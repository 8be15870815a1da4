// A person's try at a task: a puzzle, an exercise or the drill. The library judges the moves, and this paces them.

import { type Exercise, Game, type Goal, judge, type Position, type Standing } from "fourline";
import { useState } from "preact/hooks";
import { type Answer, type Call, pause, useAnswer } from "../engine/answer";
import { playSound } from "../parts/sound";

/** Milliseconds, so that the person's disc has landed before the reply falls. */
const BEFORE_REPLY = 550;

const AIMS: Record<Goal, string> = {
  win: "Find the move that wins.",
  save: "Find the move that does not lose.",
  win_quickly: "Find the fastest way to win.",
  hold_out: "Find a move that does not lose quickly.",
};

export interface Task {
  start: Game;
  aim: string;
  judge(tries: number[], call: Call): Promise<Standing>;
}

export function taskOf(exercise: Exercise): Task {
  const aim = exercise.solution.length > 1 ? "Find the moves that win." : AIMS[exercise.goal];
  return { start: new Game(exercise.game), aim, judge: async (tries) => judge(exercise, tries) };
}

export interface Listeners {
  /** The first wrong move, or the first help. */
  onSlip?: () => void;
  onFinish?: (isClean: boolean) => void;
}

interface Try {
  before: Position;
  move: number;
}

export interface Attempt {
  game: Game;
  state: "asking" | "judging" | "right" | "wrong" | "finished";
  /** With no wrong move and no help so far. */
  isClean: boolean;
  latest?: Try;
  judging: Answer<void>;
  play(move: number): void;
  /** Counts as help, and gives a right move. */
  reveal(call: Call): Promise<number>;
}

export function useAttempt(task: Task, { onSlip, onFinish }: Listeners): Attempt {
  const [tries, setTries] = useState<number[]>([]);
  const [shown, setShown] = useState<Pick<Attempt, "game" | "state" | "latest">>({ game: task.start, state: "asking" });
  const [isClean, setIsClean] = useState(true);
  const slip = (): void => {
    if (isClean) onSlip?.();
    setIsClean(false);
  };

  const judging = useAnswer(shown.state === "judging" ? String(tries) : null, async (call) => {
    const standing = await task.judge(tries, call);
    const game = new Game(standing.game);
    if (standing.isWrong) {
      playSound("refusal");
      slip();
      return setShown({ ...shown, state: "wrong" });
    }
    if (standing.answer === null) {
      playSound("win");
      onFinish?.(isClean);
      return setShown({ ...shown, game, state: "finished" });
    }
    setShown({ ...shown, game: game.undo() });
    await pause(BEFORE_REPLY);
    setShown({ ...shown, game, state: "right" });
  });

  return {
    ...shown,
    isClean,
    judging,
    play(move) {
      setTries([...tries, move]);
      setShown({ game: shown.game, state: "judging", latest: { before: shown.game.position, move } });
    },
    async reveal(call) {
      slip();
      return (await task.judge(tries, call)).answer ?? 0;
    },
  };
}

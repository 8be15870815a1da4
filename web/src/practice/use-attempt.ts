// A person's try at a task: a puzzle, an exercise or the drill. The library judges the moves, and this paces them.

import { type Exercise, Game, type Goal, judge, type Passage, type PuzzleTheme, type Standing } from "fourline";
import { useMemo } from "preact/hooks";
import { type Answer, type Call, pause, useAnswer } from "../engine/answer";
import { playSound } from "../parts/sound";
import { useVisitState } from "../shell/visit-state";

/** Milliseconds, so that the person's disc has landed before the reply falls. */
const BEFORE_REPLY = 550;

const AIMS: Record<Goal, string> = {
  win: "Find the move that wins.",
  save: "Find the move that does not lose.",
  win_quickly: "Find the fastest way to win.",
  hold_out: "Find a move that does not lose quickly.",
};

export interface Task {
  /** Tells it from the others that one visit sets. */
  id: string;
  start: Game;
  /** What is asked: in a few words, or with marks on the board. */
  aim: string | Passage;
  theme?: PuzzleTheme;
  judge(tries: number[], call: Call): Promise<Standing>;
}

export function taskOf(exercise: Exercise, number: number): Task & { aim: string } {
  const aim = exercise.solution.length > 1 ? "Find the moves that win." : AIMS[exercise.goal];
  const id = `${number} ${exercise.game}`;
  return { id, start: new Game(exercise.game), aim, judge: async (tries) => judge(exercise, tries) };
}

export interface Listeners {
  /** The first wrong move, or the first help. */
  onSlip?: () => void;
  onFinish?: (isClean: boolean) => void;
}

interface Progress {
  tries: number[];
  /** The game on the board. */
  text: string;
  state: "asking" | "judging" | "right" | "wrong" | "finished" | "skipping" | "skipped";
  /** With no wrong move and no help so far. */
  isClean: boolean;
  /** The latest try, or the move that a skip has shown, with the game before it. */
  latest?: { before: string; move: number };
}

export interface Attempt extends Progress {
  game: Game;
  judging: Answer<void>;
  play(move: number): void;
  /** Counts as help, and gives a right move. */
  reveal(call: Call): Promise<number>;
  /** Gives up, and shows the right move. */
  skip(): void;
}

export function useAttempt(task: Task, { onSlip, onFinish }: Listeners): Attempt {
  const first = (): Progress => ({ tries: [], text: String(task.start), state: "asking", isClean: true });
  const [progress, setProgress] = useVisitState("attempt", first, task.id);
  const { tries, text, state, isClean } = progress;
  const slipped = (): Progress => {
    if (isClean) onSlip?.();
    return { ...progress, isClean: false };
  };

  const judging = useAnswer(state === "judging" || state === "skipping" ? `${state} ${tries}` : null, async (call) => {
    const standing = await task.judge(tries, call);
    if (state === "skipping") {
      return setProgress({ ...progress, state: "skipped", latest: { before: text, move: standing.answer ?? 0 } });
    }
    if (standing.isWrong) {
      playSound("refusal");
      return setProgress({ ...slipped(), state: "wrong" });
    }
    if (standing.answer === null) {
      playSound("win");
      onFinish?.(isClean);
      return setProgress({ ...progress, text: standing.game, state: "finished" });
    }
    setProgress({ ...progress, text: String(new Game(standing.game).undo()) });
    await pause(BEFORE_REPLY);
    setProgress({ ...progress, text: standing.game, state: "right" });
  });

  return {
    ...progress,
    game: useMemo(() => new Game(text), [text]),
    judging,
    play: (move) =>
      setProgress({ ...progress, tries: [...tries, move], state: "judging", latest: { before: text, move } }),
    async reveal(call) {
      if (isClean) setProgress(slipped());
      return (await task.judge(tries, call)).answer ?? 0;
    },
    skip: () => setProgress({ ...slipped(), state: "skipping" }),
  };
}

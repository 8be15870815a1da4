// Every move's value as it is proven, the best line, and the reasons.

import type { Board } from "./board";
import { button, byId, element, refill } from "./dom";
import type { Line, Questions, Value, Why } from "./questions";
import { nameOf, playerAfter, type View } from "./rules";

/** Milliseconds. Proofs and guesses take turns, so that a quick proof does not wait for a good guess. */
const TURNS = [
  { forProofs: 150, forGuesses: 40 },
  { forProofs: 600, forGuesses: 600 },
];
const [WHILE_BOOK_COMES, FOR_PROOFS, FOR_LINE] = [150, 30_000, 400];

export interface Analysed {
  view: View;
  questions: Questions;
  board: Board;
  viewAfter(moves: number[]): View;
  play(moves: number[]): void;
}

function showLine(line: Line | undefined, { view, viewAfter, play }: Analysed): void {
  const moves = line?.moves ?? [];
  const steps = viewAfter(moves).played.slice(view.played.length);
  const move = (name: string, index: number): HTMLElement =>
    button(name, () => play(moves.slice(0, index + 1)), {
      class: "move",
      "data-owner": playerAfter(view.plies + index),
    });
  byId("line-title").textContent = line && !line.isProven ? "Best line (a guess)" : "Best line";
  refill(
    byId("line"),
    steps.map((step, index) => move(step.name, index)),
  );
}

export async function analyse(analysed: Analysed): Promise<void> {
  const { view, questions, board } = analysed;
  const verdict = byId("verdict");
  showLine(undefined, analysed);
  verdict.textContent = view.winner === null ? "Solving…" : "The game is over.";
  if (view.winner !== null) return;
  const values = new Map<number, Value>();
  const show = (value: Value): void => {
    values.set(value.choice, value);
    board.showValue(value);
  };
  let isComplete = false;
  for (const { forProofs, forGuesses } of TURNS) {
    isComplete = await questions.values(forProofs, show);
    if (isComplete) break;
    const lines = await questions.lines(forGuesses, view.legal.length);
    for (const { moves, guess, isProven } of lines) {
      const [choice = -1] = moves;
      const words = `guess ${guess > 0 ? "+" : ""}${(guess / 100).toFixed(1)}`;
      if (!isProven && !values.has(choice)) board.showValue({ choice, kind: "guess", words });
    }
    showLine(lines[0], analysed);
  }
  // In some browsers a worker hears nothing during a search, and a long one would keep the book out.
  while (!isComplete && questions.isBookComing) isComplete = await questions.values(WHILE_BOOK_COMES, show);
  isComplete ||= await questions.values(FOR_PROOFS, show);
  const top = Math.max(...[...values.values()].map((value) => value.score ?? Number.NEGATIVE_INFINITY));
  const best = [...values.values()].filter((value) => value.score === top);
  if (isComplete && best[0]) {
    board.recommend(best.map((value) => value.choice));
    const outcome = top === 0 ? "it is a draw" : `${nameOf(view.turn, view)} ${best[0].words}`;
    verdict.textContent = `With best play ${outcome}.`;
  } else {
    verdict.textContent = `Not every move could be proven in ${FOR_PROOFS / 1000} seconds.`;
  }
  showLine((await questions.lines(FOR_LINE, 1))[0], analysed);
}

export function showWhy(why: Why, view: View, board: Board): void {
  const words = why.sentences.join(" ").replace(/\b[XO]\b/g, (mark) => nameOf(mark === "X" ? 1 : 2, view));
  const key = [
    why.played.length > 0 ? "Numbers are the coming moves." : "",
    why.cells.length > 0 ? "Stars and frames mark the cells that decide." : "",
    why.answers.length > 0 ? `+ goes to ${nameOf(why.player, view)}.` : "",
  ];
  board.mark(why);
  byId("advice").replaceChildren(element("p", {}, words), element("p", { class: "quiet" }, key.join(" ").trim()));
}

// A review's grades in words and colours.

import type { Cell, Game, MoveReview, Oversight, Position, Proved, Review } from "fourline";
import type { Badge, Tone } from "../board/overlays";
import { anyOf, moveName, opponentOf, outlookOf, sideName } from "../words";

/** Milliseconds for each position. It matters only on large boards. */
export const REVIEW_TIME = 2000;

export function faultOf({ grade, oversight }: MoveReview): "mistake" | "blunder" | undefined {
  if (grade === "blunder") return grade;
  return grade === "mistake" || (grade && oversight) ? "mistake" : undefined;
}

export function toneOf(move: MoveReview): Tone {
  return faultOf(move) ?? (move.grade === "best" ? "best" : move.grade === "slower" ? "fine" : "unknown");
}

/** Such as "e1 is a blunder". */
export function judgementOf(move: MoveReview, before: Position): string {
  const name = moveName(before, move.move);
  if (!move.grade) return `${name} was given`;
  if (before.play(move.move).winner) return `${name} wins the game`;
  if (move.forced && !faultOf(move) && move.bestMoves.length < 2) return `${name} was forced`;
  const words = {
    best: "is best",
    fine: "is fine",
    mistake: "is a mistake",
    blunder: "is a blunder",
    unknown: move.looksWeak ? "looks weak" : "is too hard to judge",
  };
  return `${name} ${words[toneOf(move)]}`;
}

/** A move's value counts the move itself, and the board on which it has been played does not. */
function afterwards(value: Proved): Proved {
  return value.result === "win" && value.movesToEnd ? { ...value, movesToEnd: value.movesToEnd - 1 } : value;
}

export function remarkOf(move: MoveReview, before: Position): string {
  const mover = sideName(before, move.player);
  const other = sideName(before, opponentOf(move.player));
  const oversights: Record<Oversight, string> = {
    missed_win: `${mover} could have won at once.`,
    missed_block: `${mover} did not block ${other}’s line.`,
    win_above: `It lets ${other} win just above it.`,
  };
  const best = anyOf(move.bestMoves.map((one) => moveName(before, one)));
  const better = best && move.grade !== "best" ? ` Best was ${best}.` : "";
  if (!move.grade) return "The game began with this move, so it counts for nobody.";
  if (before.play(move.move).winner) return `${mover} has ${before.connect} in a line.`;
  if (move.oversight) return oversights[move.oversight] + better;
  if (move.grade === "unknown") return move.guessText ?? "The computer could not prove in time how good it is.";
  if (move.grade === "blunder") return `${mover} gives away the ${move.best.result}.${better}`;
  if (move.grade === "best") return `${outlookOf(afterwards(move.played), before)}, with best play.`;
  return `${mover} ${move.played.result === "win" ? "still wins, but later" : "loses sooner"}.${better}`;
}

/** The grade of the latest move of `shown`, and after a fault the cells of the best moves. */
export function badgesOf(review: Review, shown: Game): Badge[] {
  const move = review.moves[shown.moves.length - 1];
  if (!move?.grade || shown.position.isOver) return [];
  const before = shown.undo().position;
  const badge = (one: number, tone: Tone): Badge => ({ cell: before.landingCell(one) as Cell, tone });
  const better = faultOf(move) ? move.bestMoves.map((one) => badge(one, "best")) : [];
  return [badge(move.move, toneOf(move)), ...better];
}

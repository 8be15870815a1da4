// A reviewed game: its chart, each side's accuracy, and its faults.

import { button, byId, element, refill, shape } from "./dom";
import type { GradedMove, Review } from "./questions";
import { nameOf, playerAfter, type View } from "./rules";
import type { Path } from "./tree";

export interface ReviewActions {
  viewOf(path: Path): View;
  goTo(path: Path): void;
  explain(path: Path, choice: number): void;
  tryAgain(path: Path): void;
}

const [WIDTH, HEIGHT] = [340, 130];
const ANY_OF = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** A bar for each move: up while the first player wins, and taller for a sooner win. */
function chart(review: Review, end: View, current: number, goTo: (moves: number) => void): SVGElement {
  const first = end.plies - review.moves.length;
  const [step, middle] = [WIDTH / Math.max(review.moves.length, 12), HEIGHT / 2];
  const bar = ({ score, grade }: GradedMove, index: number): SVGElement => {
    const value = (score ?? 0) * (playerAfter(first + index) === 1 ? 1 : -1);
    const size = value === 0 ? 1.5 : 14 + (Math.abs(value) / (end.cells.length / 2)) * (middle - 30);
    const top = value < 0 ? middle : middle - size;
    const sign = score === undefined ? "·" : grade === "blunder" ? "!" : "";
    const group = shape(
      "g",
      { class: index + 1 === current ? "current" : undefined },
      shape("rect", { class: "lane", x: index * step, width: step, height: HEIGHT }),
      shape("rect", {
        x: (index + 0.12) * step,
        y: top,
        width: 0.76 * step,
        height: score === undefined ? 0 : value === 0 ? 2 * size : size,
        rx: 1.5,
        "data-owner": value === 0 ? 0 : value > 0 ? 1 : 2,
      }),
      shape("text", { class: "sign", x: (index + 0.5) * step, y: value > 0 ? middle + 15 : middle - 6 }, sign),
    );
    group.onclick = (): void => goTo(index + 1);
    return group;
  };
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Who wins with best play after each move" },
    ...review.moves.map(bar),
    shape("line", { x2: WIDTH, y1: middle, y2: middle }),
    shape("text", { x: 5, y: 13 }, `${nameOf(1, end)} wins`),
    shape("text", { x: 5, y: HEIGHT - 5 }, `${nameOf(2, end)} wins`),
  );
}

function fault(move: GradedMove, path: Path, actions: ReviewActions): HTMLElement {
  const before = actions.viewOf(path);
  const name = (choice: number): string => before.legal.find((step) => step.choice === choice)?.name ?? "";
  const better = move.bestMoves.length > 0 ? ` Best was ${ANY_OF.format(move.bestMoves.map(name))}.` : "";
  const key = (action: string): Record<string, string> => ({
    "data-key": `${action}-${path.length}`,
    "aria-describedby": `fault-${path.length}`,
  });
  return element(
    "li",
    {},
    element(
      "p",
      { id: `fault-${path.length}` },
      element("b", { class: move.grade }, move.grade === "blunder" ? "Blunder" : "Mistake"),
      ` at move ${before.plies + 1}: ${nameOf(before.turn, before)} played ${name(move.choice)}.${better}`,
    ),
    button("Why?", () => actions.explain(path, move.choice), key("why")),
    button("Try again from here", () => actions.tryAgain(path), key("again")),
  );
}

/** `current` counts the moves of `line` that are on the board. */
export function showReview(review: Review, line: Path, current: number, actions: ReviewActions): void {
  const end = actions.viewOf(line);
  const accuracy = ([1, 2] as const).map((player) => {
    const share = review.accuracy[player - 1] ?? "-";
    return element("p", {}, element("b", {}, share === "-" ? "–" : `${share}%`), ` ${nameOf(player, end)}’s accuracy`);
  });
  const faults = review.moves.flatMap((move, index) =>
    ["blunder", "mistake"].includes(move.grade) ? [fault(move, line.slice(0, index), actions)] : [],
  );
  const unknown = review.moves.filter((move) => move.grade === "unknown").length;
  refill(byId("report"), [
    chart(review, end, current, (moves) => actions.goTo(line.slice(0, moves))),
    element("div", { class: "accuracy" }, ...accuracy),
    faults.length > 0 ? element("ol", {}, ...faults) : element("p", {}, "No blunder or mistake was found."),
    element("p", { class: "quiet" }, unknown > 0 ? `${unknown} of the moves could not be judged in time.` : ""),
  ]);
}

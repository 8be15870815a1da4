// The moves, with each variation in brackets after the move that it replaces.

import { button, byId, element, refill } from "./dom";
import { nameOf, playerAfter, type View } from "./rules";
import type { Branch, Path, Tree } from "./tree";

export function showMoves(tree: Tree, viewOf: (path: Path) => View, goTo: (path: Path) => void): void {
  const move = (branch: Branch): HTMLElement => {
    const view = viewOf(branch.path);
    const [name, owner] = [view.played.at(-1)?.name ?? "", playerAfter(view.plies - 1)];
    return button(name, () => goTo(branch.path), {
      class: "move",
      "data-owner": owner,
      "data-key": branch.path.join("-"),
      "aria-label": `Move ${view.plies}: ${nameOf(owner, view)} plays ${name}`,
      "aria-current": branch === tree.current ? "step" : undefined,
    });
  };
  const after = ({ next: [main, ...others] }: Branch): HTMLElement[] => {
    const variation = (other: Branch): HTMLElement =>
      element("span", { class: "variation", role: "group", "aria-label": "Variation" }, move(other), ...after(other));
    return main ? [move(main), ...others.map(variation), ...after(main)] : [];
  };
  const moves = after(tree.root);
  refill(byId("moves"), moves.length > 0 ? moves : [element("span", { class: "quiet" }, "No moves yet.")]);
}

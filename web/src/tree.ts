// A game with its variations.

export type Path = readonly number[];

export interface Branch {
  path: Path;
  /** The main line first. */
  next: Branch[];
  /** The one that was last entered, where redo goes. */
  latest?: Branch;
}

export class Tree {
  readonly root: Branch = { path: [], next: [] };
  current = this.root;

  /** `start` is the query of a link to the first position. */
  constructor(readonly start: string) {}

  /** Adds the moves that are new. */
  goTo(path: Path): void {
    let branch = this.root;
    for (const choice of path) {
      let next = branch.next.find((known) => known.path.at(-1) === choice);
      if (!next) {
        next = { path: [...branch.path, choice], next: [] };
        branch.next.push(next);
      }
      branch.latest = next;
      branch = next;
    }
    this.current = branch;
  }

  /** The current moves, and those that redo would play. */
  wholeLine(): Path {
    let branch = this.current;
    while (branch.latest) branch = branch.latest;
    return branch.path;
  }

  /** Going to each in turn makes the same tree. */
  lines(): Path[] {
    const ends = (branch: Branch): Path[] => (branch.next.length > 0 ? branch.next.flatMap(ends) : [branch.path]);
    return [...ends(this.root), this.wholeLine()];
  }
}

// The board: a button for each move, its value, and the marks of an explanation.

import { byId, element } from "./dom";
import type { Value, Why } from "./questions";
import { type Cell, nameOf, playerAfter, squareOf, type View } from "./rules";

interface Slot {
  button: HTMLElement;
  value: HTMLElement;
  /** From the bottom. */
  cells: Cell[];
  /** What a screen reader says in place of the discs. */
  description: HTMLElement;
}

export class Board {
  private readonly root = byId("board");
  private slots: Slot[] = [];
  private cells = new Map<string, HTMLElement>();
  private view: View | undefined;

  constructor(private readonly play: (choice: number) => void) {
    this.root.onkeydown = (event): void => this.moveFocus(event);
  }

  /** Also removes all values and marks. */
  show(view: View): void {
    if (view.rules !== this.view?.rules) this.build(view);
    const last = view.played.at(-1)?.cell;
    const drops = view.plies === (this.view?.plies ?? Number.NaN) + 1;
    const isSame = view.link === this.view?.link;
    const winning = view.winningCells.map(squareOf);
    this.view = view;
    this.root.dataset.turn = String(view.turn);
    this.mark(undefined);
    for (const [choice, slot] of this.slots.entries()) {
      const landing = view.legal.find((step) => step.choice === choice)?.cell;
      const owners = slot.cells.map((cell) => view.cells[(view.height - 1 - cell.row) * view.width + cell.column] ?? 0);
      for (const [index, square] of slot.cells.map(squareOf).entries()) {
        const cell = this.cells.get(square);
        if (!cell || isSame) continue;
        const isLast = last !== undefined && squareOf(last) === square;
        const disc = element("span", {
          class: `disc${isLast && drops ? " dropping" : ""}`,
          "data-owner": owners[index],
        });
        cell.replaceChildren(...(owners[index] ? [disc] : []));
        cell.classList.toggle("last", isLast);
        cell.classList.toggle("winning", winning.includes(square));
        cell.classList.toggle("landing", landing !== undefined && squareOf(landing) === square);
      }
      const discs = owners.flatMap((owner) => (owner ? [nameOf(owner, view)] : [])).join(", ");
      slot.description.textContent = view.hasGravity
        ? `Column ${choice + 1}, ${discs ? `from the bottom ${discs}` : "empty"}.`
        : `Cell ${slot.cells.map(squareOf)}, ${discs || "empty"}.`;
      slot.button.setAttribute("aria-disabled", String(!landing));
      slot.button.classList.remove("best");
      delete slot.button.dataset.score;
      delete slot.button.dataset.kind;
      slot.value.replaceChildren();
    }
  }

  showValue({ choice, words, kind, score }: Value): void {
    const slot = this.slots[choice];
    // A proof is never replaced by less.
    if (!slot || slot.button.dataset.score || (kind === "guess" && slot.button.dataset.kind)) return;
    const [verb = "", ...rest] = words.split(" ");
    const brief = kind === "guess" ? "?" : verb.charAt(0).toUpperCase();
    slot.value.replaceChildren(element("b", { "data-brief": brief }, element("span", {}, verb)), ` ${rest.join(" ")}`);
    slot.button.dataset.kind = kind;
    if (score !== undefined) slot.button.dataset.score = String(score);
  }

  /** Points out some moves as the best. */
  recommend(choices: number[]): void {
    for (const [choice, { button }] of this.slots.entries()) button.classList.toggle("best", choices.includes(choice));
  }

  mark(why: Why | undefined): void {
    this.root.classList.toggle("explaining", why !== undefined);
    for (const old of this.root.querySelectorAll(".mark")) old.remove();
    if (!why || !this.view) return;
    for (const [square, cell] of this.cells) {
      const index = why.played.indexOf(square);
      if (index >= 0) {
        const owner = playerAfter(this.view.plies + index);
        cell.append(element("span", { class: "mark step", "data-owner": owner }, String(index + 1)));
      }
      if (why.cells.includes(square)) {
        const isEmpty = cell.childElementCount === 0;
        cell.append(element("span", { class: "mark key", "data-owner": why.player }, isEmpty ? "★" : ""));
      } else if (why.answers.includes(square)) {
        cell.append(element("span", { class: "mark answer", "data-owner": why.player }, "+"));
      }
    }
  }

  focus(): void {
    this.slots[Math.floor(this.slots.length / 2)]?.button.focus({ preventScroll: true });
  }

  private build({ width, height, hasGravity }: View): void {
    const cellsOf = (choice: number): Cell[] =>
      hasGravity
        ? Array.from({ length: height }, (_, row) => ({ column: choice, row }))
        : [{ column: choice % width, row: height - 1 - Math.floor(choice / width) }];
    this.cells.clear();
    this.view = undefined;
    this.slots = Array.from({ length: hasGravity ? width : width * height }, (_, choice) => {
      const cells = cellsOf(choice);
      const holes = cells.toReversed().map((cell) => {
        const hole = element("span", { class: "cell", "data-square": squareOf(cell) });
        hole.style.setProperty("--fall", String(height - cell.row));
        this.cells.set(squareOf(cell), hole);
        return hole;
      });
      const value = element("span", { class: "value" });
      const name = element("span", { class: "name", "data-name": choice + 1, "aria-hidden": "true" });
      const description = element("span", { class: "unseen" });
      const parts = [description, name, element("span", { class: "shaft", "aria-hidden": "true" }, ...holes), value];
      const button = element("button", { type: "button", "data-column": choice + 1 }, ...parts);
      button.onclick = (): void => this.play(choice);
      return { button, value, cells, description };
    });
    this.root.className = hasGravity ? "upright" : "flat";
    this.root.style.setProperty("--width", String(width));
    this.root.style.setProperty("--height", String(height));
    this.root.replaceChildren(...this.slots.map((slot) => slot.button));
  }

  private moveFocus(event: KeyboardEvent): void {
    const row = this.view?.hasGravity ? 0 : 3;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    this.slots[this.slots.findIndex((slot) => slot.button === event.target) + step]?.button.focus();
  }
}

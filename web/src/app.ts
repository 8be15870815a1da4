// The page's state: the game, the mode and the address. Each change draws everything and starts the engine anew.

import { analyse, showWhy } from "./analysis";
import { Board } from "./board";
import { byId, element } from "./dom";
import type { Engine } from "./engine";
import { showMoves } from "./move-list";
import { FULL_STRENGTH, Questions, type Review } from "./questions";
import { type ReviewActions, showReview } from "./review";
import { nameOf, playerAfter, type Read, type View } from "./rules";
import { type Saved, save } from "./storage";
import { type Path, Tree } from "./tree";

export const MODES = ["play", "analyse", "review"] as const;
export type Mode = (typeof MODES)[number];
export const SETTINGS = ["side", "level", "strategy", "theme"];

/** Milliseconds for the engine's move, and the least, so that one disc has landed before the next falls. */
const [MOVE_TIME, SHORTEST_MOVE] = [800, 400];

function setting(id: string): HTMLSelectElement {
  return byId<HTMLSelectElement>(id);
}

export class App implements ReviewActions {
  mode: Mode = "play";
  view: View;
  readonly board = new Board((choice) => this.play(choice));
  private tree: Tree;
  private work = new AbortController();
  private reviewed: { link: string; review: Review } | undefined;

  constructor(
    readonly read: Read,
    private readonly engine: Engine,
  ) {
    this.view = read("");
    this.tree = new Tree(this.view.start);
  }

  viewOf(path: Path): View {
    return this.read(`?${this.tree.start}`, path);
  }

  /** Takes up the stored game, without drawing it. */
  resume({ start, lines, address }: Partial<Saved>): void {
    for (const line of lines ?? []) this.take(this.read(`?${start}`, line));
    if (address) this.readAddress(address);
  }

  /** Throws if the address is bad, and then nothing has changed. */
  readAddress(query: string): void {
    const fields = new URLSearchParams(query);
    this.take(this.read(`?${fields}${fields.has("pos") ? "" : "&pos="}`));
    this.mode = MODES.find((mode) => mode === fields.get("mode")) ?? (fields.has("pos") ? "analyse" : "play");
  }

  /** Begins another game, with no variations. */
  open(view: View): void {
    this.tree = new Tree(view.start);
    this.take(view);
    this.update("push");
  }

  goTo(path: Path): void {
    this.tree.goTo(path);
    this.update("push");
  }

  play(choice: number): void {
    const isLegal = this.view.legal.some((step) => step.choice === choice);
    if (isLegal && !this.isEnginesTurn(this.view)) this.goTo([...this.tree.current.path, choice]);
  }

  setMode(mode: Mode): void {
    // Whoever comes to play goes on with the side that is to move.
    if (mode === "play" && this.mode !== "play" && ["1", "2"].includes(setting("side").value)) {
      setting("side").value = String(this.view.winner === null ? this.view.turn : setting("side").value);
    }
    this.mode = mode;
    this.update("push");
  }

  /** Undo or redo. */
  step(direction: -1 | 1): void {
    const path = this.stepFrom(direction);
    if (path) this.goTo(path);
  }

  tryAgain(path: Path): void {
    setting("side").value = String(this.viewOf(path).turn);
    this.mode = "play";
    this.goTo(path);
    this.board.focus();
  }

  explain(path: Path, choice?: number): void {
    this.tree.goTo(path);
    this.update("push", async (questions) => showWhy(await questions.why(choice), this.view, this.board));
    byId("advice").textContent = "Thinking…";
    byId("board").scrollIntoView({ block: "nearest" });
  }

  why(choice?: number): void {
    this.explain(this.tree.current.path, choice);
  }

  hint(): void {
    this.update("replace", async (questions) => {
      const choice = await questions.move(MOVE_TIME, FULL_STRENGTH);
      const step = this.view.legal.find((legal) => legal.choice === choice);
      this.board.recommend(step ? [step.choice] : []);
      byId("advice").textContent = step ? `Try ${step.name}.` : "The game is over.";
    });
  }

  /** Draws everything, cancels the engine's work and starts what is now needed, after `first` if that is given. */
  update(entry: "push" | "replace" | "keep", first?: (questions: Questions) => Promise<void>): void {
    this.work.abort();
    this.work = new AbortController();
    this.view = this.viewOf(this.tree.current.path);
    this.draw();
    if (entry !== "keep") this.remember(entry);
    this.startWork(first);
  }

  /** Does the engine's work again, for the book has come. What is shown stays true. */
  useBook(): void {
    if (this.mode === "play" || this.view.rules !== "7x6" || byId("advice").textContent === "Thinking…") return;
    this.work.abort();
    this.work = new AbortController();
    this.reviewed = undefined;
    this.startWork();
  }

  private startWork(first?: (questions: Questions) => Promise<void>): void {
    const { signal } = this.work;
    const questions = new Questions(this.engine, this.view, signal);
    const work = async (): Promise<void> => {
      await first?.(questions);
      if (this.mode === "play") return this.letEngineMove(questions, signal);
      if (this.mode === "review") await this.review(signal);
      const after = (moves: number[]): Path => [...this.tree.current.path, ...moves];
      await analyse({
        view: this.view,
        questions,
        board: this.board,
        viewAfter: (moves) => this.viewOf(after(moves)),
        play: (moves) => this.goTo(after(moves)),
      });
    };
    work().catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }

  private take(view: View): void {
    if (view.start !== this.tree.start) this.tree = new Tree(view.start);
    this.tree.goTo(view.played.map((step) => step.choice));
  }

  private isEnginesTurn({ turn, winner }: View): boolean {
    return this.mode === "play" && winner === null && !["both", String(turn)].includes(setting("side").value);
  }

  /** The nearest position along the line at which the engine would not move at once. */
  private stepFrom(direction: -1 | 1): Path | undefined {
    const line = this.tree.wholeLine();
    for (
      let moves = this.tree.current.path.length + direction;
      moves >= 0 && moves <= line.length;
      moves += direction
    ) {
      const path = line.slice(0, moves);
      if (moves === line.length || !this.isEnginesTurn(this.viewOf(path))) return path;
    }
    return undefined;
  }

  private remember(entry: "push" | "replace"): void {
    const address = `?${this.view.link}${this.mode === "analyse" ? "" : `&mode=${this.mode}`}`;
    if (address !== location.search) history[entry === "push" ? "pushState" : "replaceState"](null, "", address);
    const settings = Object.fromEntries(SETTINGS.map((id) => [id, setting(id).value]));
    save({ address, start: this.tree.start, lines: this.tree.lines(), settings });
  }

  private async letEngineMove(questions: Questions, signal: AbortSignal): Promise<void> {
    if (!this.isEnginesTurn(this.view)) return;
    const strength = { level: Number(setting("level").value), strategy: setting("strategy").value, setsProblems: true };
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_MOVE));
    const [choice] = await Promise.all([questions.move(MOVE_TIME, strength), pause]);
    if (signal.aborted || choice === undefined) return;
    this.tree.goTo([...this.tree.current.path, choice]);
    // Back must not lead to a position in which the engine would move again.
    this.update("replace");
  }

  private async review(signal: AbortSignal): Promise<void> {
    const line = this.tree.wholeLine();
    const end = this.viewOf(line);
    if (this.reviewed?.link !== end.link) {
      const message = line.length > 0 ? "Reviewing…" : "Play a game, or paste one here.";
      byId("report").replaceChildren(element("p", { class: "quiet" }, message));
      if (line.length === 0) return;
      this.reviewed = { link: end.link, review: await new Questions(this.engine, end, signal).review() };
    }
    showReview(this.reviewed.review, line, this.tree.current.path.length, this);
  }

  private status(): string {
    const { view } = this;
    const last = view.played.at(-1);
    const before = last ? `${nameOf(playerAfter(view.plies - 1), view)} played ${last.name}. ` : "";
    if (view.winner === 0) return `${before}It is a draw.`;
    if (view.winner) return `${before}${nameOf(view.winner, view)} wins!`;
    if (this.isEnginesTurn(view)) return `${before}Fourline is thinking…`;
    const isYours = this.mode === "play" && setting("side").value !== "both";
    return `${before}${isYours ? `Your move, ${nameOf(view.turn, view)}` : `${nameOf(view.turn, view)} to move`}.`;
  }

  private draw(): void {
    const { view } = this;
    document.body.dataset.mode = this.mode;
    document.body.dataset.game = view.hasGravity ? "discs" : "marks";
    for (const mode of MODES) byId(`to-${mode}`).setAttribute("aria-pressed", String(mode === this.mode));
    this.board.show(view);
    showMoves(
      this.tree,
      (path) => this.viewOf(path),
      (path) => this.goTo(path),
    );
    byId("status").textContent = this.status();
    byId("turn").dataset.owner = String(view.winner ?? view.turn);
    for (const id of ["advice", "verdict", "line"]) byId(id).replaceChildren();
    byId("undo").setAttribute("aria-disabled", String(!this.stepFrom(-1)));
    byId("redo").setAttribute("aria-disabled", String(!this.stepFrom(1)));
    byId("review-game").hidden = view.winner === null;
    byId("hint").hidden = view.winner !== null;
    setting("level").disabled = setting("strategy").value !== "best";
    const about = view.legal.map((step) => element("option", { value: step.choice }, `move ${step.name}`));
    setting("about").replaceChildren(element("option", { value: "" }, "this position"), ...about);
    for (const size of ["width", "height", "connect"] as const) setting(size).value = String(view[size]);
  }
}

// What the page asks the engine, and the answers as data.

import type { Engine } from "./engine";
import type { Player, View } from "./rules";

export interface Value {
  choice: number;
  /** Such as "wins in 7". */
  words: string;
  kind: "wins" | "draws" | "loses" | "guess";
  /** Only when it is exact. */
  score?: number;
}

export interface Line {
  moves: number[];
  isProven: boolean;
  /** In hundredths, for the side to move. */
  guess: number;
}

/** Cells are squares, such as "d1". */
export interface Why {
  sentences: string[];
  player: Player;
  played: string[];
  cells: string[];
  answers: string[];
}

export interface GradedMove {
  choice: number;
  grade: string;
  /** For the side that made it. */
  score: number | undefined;
  bestMoves: number[];
}

export interface Review {
  moves: GradedMove[];
  /** Each side's percentage, or "-". */
  accuracy: string[];
}

export interface Strength {
  level: number;
  strategy: string;
  /** Whether to prefer a trap to the longest defence. */
  setsProblems: boolean;
}

export const FULL_STRENGTH: Strength = { level: 10, strategy: "best", setsProblems: false };

/** The words that follow `name`, for as long as they match `pattern`. */
function field(line: string, name: string, pattern: string): string[] {
  return new RegExp(` ${name}((?: ${pattern})+)(?= |$)`).exec(line)?.[1]?.trim().split(" ") ?? [];
}

function choices(line: string, name: string): number[] {
  return field(line, name, "\\d+").map((word) => Number(word) - 1);
}

function score(line: string, name: string): number | undefined {
  return field(line, name, "-?\\d+").map(Number)[0];
}

/** The questions about one position, all of which end when `signal` is aborted. */
export class Questions {
  constructor(
    private readonly engine: Engine,
    private readonly view: View,
    private readonly signal: AbortSignal,
  ) {}

  get isBookComing(): boolean {
    return this.engine.isBookComing;
  }

  private ask(commands: string[], onLine?: (line: string) => void): Promise<string[]> {
    const setUp = ["setoption name Notation value digit", `position ${this.view.position}`];
    return this.engine.ask([...setUp, ...commands], this.signal, onLine);
  }

  private search(milliseconds: number, { level, strategy, setsProblems }: Strength, lines: number): Promise<string[]> {
    const options = Object.entries({ Level: level, Strategy: strategy, Problems: setsProblems, MultiPV: lines });
    const settings = options.map(([name, value]) => `setoption name ${name} value ${value}`);
    return this.ask([...settings, `go movetime ${milliseconds}`]);
  }

  async move(milliseconds: number, strength: Strength): Promise<number | undefined> {
    return choices(` ${(await this.search(milliseconds, strength, 1)).at(-1)}`, "bestmove")[0];
  }

  /** The best `count` lines, the best first. */
  async lines(milliseconds: number, count: number): Promise<Line[]> {
    const lines: Line[] = [];
    for (const line of await this.search(milliseconds, FULL_STRENGTH, count)) {
      if (!line.startsWith("info depth")) continue;
      const guess = score(line, "cp") ?? Math.sign(score(line, "mate") ?? 0) * 990;
      lines[choices(line, "multipv")[0] ?? 0] = { moves: choices(line, "pv"), isProven: line.includes(" wdl "), guess };
    }
    return lines;
  }

  /** Returns whether every move's score is exact. */
  async values(milliseconds: number, onValue: (value: Value) => void): Promise<boolean> {
    const lines = await this.ask([`values ${milliseconds}`], (line) => {
      const [words, kind] = /(wins|draws|loses)( in \d+)?/.exec(line) ?? [];
      const [choice] = choices(line, "value");
      if (!words || choice === undefined) return;
      onValue({ choice, words, kind: kind as Value["kind"], score: score(line, "score") });
    });
    return lines.includes("info string values complete");
  }

  async why(choice?: number): Promise<Why> {
    const lines = await this.ask([choice === undefined ? "why" : `why ${choice + 1}`]);
    const isData = (line: string): boolean => line.startsWith("info string reason ");
    const deciding = lines.findLast(isData) ?? "";
    const squares = (name: string): string[] => field(deciding, name, "[a-p]\\d+");
    const pairs = field(deciding, "answers", "[a-p]\\d+-[a-p]\\d+").map((pair) => pair.split("-"));
    return {
      sentences: lines.filter((line) => !isData(line)).map((line) => line.replace("info string ", "")),
      player: score(deciding, "player") === 2 ? 2 : 1,
      played: [...squares("line"), ...squares("moves")],
      cells: squares("cells"),
      answers: pairs.flatMap(([taken = "", answer = ""]) => (taken[0] === answer[0] ? [answer] : [])),
    };
  }

  async review(): Promise<Review> {
    const lines = await this.ask(["review"]);
    const grade = (line: string): GradedMove => ({
      choice: choices(line, "move")[0] ?? 0,
      grade: /grade (\w+)/.exec(line)?.[1] ?? "unknown",
      score: score(line, "score"),
      bestMoves: choices(line, "bestmoves"),
    });
    return {
      moves: lines.filter((line) => line.startsWith("info string ply ")).map(grade),
      accuracy: field(lines.at(-1) ?? "", "accuracy", "[-\\d]+"),
    };
  }
}

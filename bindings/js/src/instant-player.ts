// The levels whose moves take less time than a message to a worker would. They are played on the calling thread.

import { InstantEngine, initSync, type SearchQuery, type SearchReport } from "../generated/search.js";
import { closed, withFailures } from "./errors.js";
import { searchModule } from "./modules.js";
import type { Listeners } from "./pool.js";

/** After so many milliseconds of such moves, the thread's other work gets a turn. */
const LONGEST_RUN = 4;

let isWarm = false;
let run: { start: number; end: Promise<void> } | undefined;

/** A loop that awaits one move after another would otherwise never let a timer or a message in. */
function giveWayIfDue(): Promise<void> | undefined {
  run ??= {
    start: performance.now(),
    end: new Promise((resolve) => setTimeout(resolve)).then(() => (run = undefined)),
  };
  return performance.now() - run.start > LONGEST_RUN ? run.end : undefined;
}

/** WebAssembly is compiled as it first runs, which the first move would wait for. Large boards have code of their own. */
function warmUp(): void {
  const engine = new InstantEngine(0);
  for (const position of ["44", "9/9/9/9/9/9/9/9 r"]) {
    engine.search({ position, level: 8, strategy: "best", problems: false, lines: 1, isWatched: false } as SearchQuery);
  }
  engine.free();
  isWarm = true;
}

export class InstantPlayer {
  #engine: InstantEngine | undefined;

  async start(seed: number): Promise<void> {
    initSync({ module: await searchModule.get() });
    if (!isWarm) warmUp();
    this.#engine = withFailures(() => new InstantEngine(seed));
  }

  async search(query: SearchQuery, { signal, onProgress }: Listeners): Promise<SearchReport> {
    await giveWayIfDue();
    signal?.throwIfAborted();
    const engine = this.#engine;
    if (!engine) throw closed();
    const report = withFailures(() => engine.search({ ...query, isWatched: false }));
    await onProgress?.(report as never);
    return report;
  }

  close(): void {
    this.#engine?.free();
    this.#engine = undefined;
  }
}

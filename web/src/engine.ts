// The page's end of the protocol: requests in order, and no answer to one that was cancelled.

/** A worker that has not obeyed `stop` after this many milliseconds is replaced. */
const PATIENCE = 500;

interface Request {
  /** They set all that they rely on, so that a new worker can take them. */
  commands: string[];
  signal: AbortSignal;
  onLine(line: string): void;
  finish(): void;
}

export class Engine {
  isBookComing = true;
  private requests: Request[] = [];
  private worker: Worker;
  private hasAnswered = false;

  /** `onNews` hears that the "book" has "loaded", or that it or the "engine" has "failed", and why. */
  constructor(private readonly onNews: (part: string, event: string, cause: string) => void) {
    this.worker = this.start();
  }

  /** Gives the lines of the answer, each to `onLine` as it comes too. After an abort it throws. */
  async ask(commands: string[], signal: AbortSignal, onLine?: (line: string) => void): Promise<string[]> {
    signal.throwIfAborted();
    const lines: string[] = [];
    const cancel = (): void => this.cancel(signal);
    signal.addEventListener("abort", cancel);
    await new Promise<void>((finish) => {
      const keep = (line: string): void => {
        lines.push(line);
        onLine?.(line);
      };
      const request = { commands, signal, onLine: keep, finish };
      this.requests.push(request);
      this.send(request);
    });
    signal.removeEventListener("abort", cancel);
    signal.throwIfAborted();
    return lines;
  }

  private start(): Worker {
    const worker = new Worker("engine.js");
    worker.onmessage = ({ data }: MessageEvent<string>): void => this.hear(data);
    worker.onerror = (event): void => this.onNews("engine", "failed", event.message ?? "engine.js did not load");
    this.hasAnswered = false;
    this.isBookComing = true;
    return worker;
  }

  private send(request: Request): void {
    this.worker.postMessage([...request.commands, "isready"].join("\n"));
  }

  private hear(line: string): void {
    const [, part, event, cause] = /^info string (book|engine) (loaded|failed):? ?(.*)/.exec(line) ?? [];
    this.hasAnswered = true;
    if (part) this.isBookComing = false;
    if (part && event) this.onNews(part, event, cause ?? "");
    else if (line === "readyok") this.requests.shift()?.finish();
    else if (!this.requests[0]?.signal.aborted) this.requests[0]?.onLine(line);
  }

  private cancel(signal: AbortSignal): void {
    this.worker.postMessage("stop");
    setTimeout(() => {
      if (!this.hasAnswered || !this.requests.some((request) => request.signal === signal)) return;
      this.worker.onmessage = null;
      this.worker.terminate();
      this.worker = this.start();
      for (const request of this.requests) request.signal.aborted ? request.finish() : this.send(request);
      this.requests = this.requests.filter((request) => !request.signal.aborted);
    }, PATIENCE);
  }
}

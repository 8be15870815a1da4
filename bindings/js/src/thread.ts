import { startWorker } from "fourline-platform";
import type { Reply, Request } from "../generated/search.js";
import { FourlineError } from "./errors.js";
import { WHERE_FILES_GO } from "./locate.js";
import type { FromWorker, Hearing, ToWorker, WorkerHandle } from "./messages.js";
import { searchModule } from "./modules.js";
import { newFlag, raise, type StopFlag } from "./stop-flag.js";

/** A worker that has not stopped after this many milliseconds is ended. */
const PATIENCE = 500;

interface Exchange {
  resolve(message: FromWorker): void;
  reject(error: FourlineError): void;
  onProgress(progress: unknown): void;
}

/** One worker, with at most one request under way. */
export class Thread {
  /** Why it has ended, if it has. */
  failure: FourlineError | undefined;
  readonly #worker: WorkerHandle;
  #flag: StopFlag = newFlag();
  /** It is known once the worker has started. */
  #hearing: Hearing | undefined;
  #exchange: Exchange | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.#worker = startWorker((message) => this.#hear(message));
  }

  async start(): Promise<void> {
    const reply = await this.#send({ kind: "start", module: await searchModule.get(), flag: this.#flag });
    if (reply.kind === "started") this.#hearing = reply.data;
  }

  /** Gives the reply that ends the request. */
  run(request: Request, onProgress?: (progress: unknown) => void): Promise<Reply> {
    return this.#send({ kind: "request", request, flag: this.#flag }, onProgress) as Promise<Reply>;
  }

  /** Ends the request that is under way. The worker keeps its tables, if it can be told to stop. */
  cancel(): void {
    if (!this.#exchange || this.#deadline !== undefined) return;
    this.#worker.post({ kind: "stop" });
    raise(this.#flag);
    this.#flag = newFlag();
    this.#deadline = setTimeout(() => this.end(), this.#hearing === "none" ? 0 : PATIENCE);
  }

  end(failure = new FourlineError("closed", "the worker was ended")): void {
    if (this.failure) return;
    this.failure = failure;
    // Some browsers take seconds to end a worker that is busy.
    this.#worker.post({ kind: "stop" });
    raise(this.#flag);
    this.#worker.terminate();
    this.#finish()?.reject(failure);
  }

  #send(message: ToWorker, onProgress: Exchange["onProgress"] = () => {}): Promise<FromWorker> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.#worker.post(message);
      this.#worker.setBusy(true);
      this.#exchange = { resolve, reject, onProgress };
    });
  }

  #hear(message: FromWorker): void {
    if (message.kind === "crashed" && !this.#hearing) {
      this.end(new FourlineError("load_failed", `Fourline's worker did not start: ${message.data}. ${WHERE_FILES_GO}`));
    } else if (message.kind === "crashed") {
      this.end(new FourlineError("worker_failed", `Fourline's worker failed: ${message.data}`));
    } else if (message.kind === "progress" || message.kind === "searchProgress") {
      this.#exchange?.onProgress(message.data);
    } else {
      this.#finish()?.resolve(message);
    }
  }

  #finish(): Exchange | undefined {
    const exchange = this.#exchange;
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    this.#exchange = undefined;
    this.#worker.setBusy(false);
    return exchange;
  }
}

/** The calls that each signal ends. With a listener for each, Node would warn of a leak from the eleventh on. */
const callsOfSignal = new WeakMap<AbortSignal, Set<Call>>();

function callsOf(signal: AbortSignal): Set<Call> {
  const known = callsOfSignal.get(signal);
  if (known) return known;
  const calls = new Set<Call>();
  callsOfSignal.set(signal, calls);
  signal.addEventListener("abort", () => {
    for (const call of calls) call.cancel(signal.reason);
  });
  return calls;
}

/** A caller's wait for one answer. Cancelling ends it at once, however long the work takes to stop. */
export class Call {
  isCancelled = false;
  readonly #onCancel = new Set<() => void>();
  #reject: (reason: unknown) => void = () => {};

  /** Settles as `work` does, unless it is cancelled first. */
  async answer<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    if (signal) callsOf(signal).add(this);
    try {
      return await new Promise((resolve, reject) => {
        this.#reject = reject;
        work.then(resolve, reject);
      });
    } finally {
      if (signal) callsOf(signal).delete(this);
    }
  }

  /** Settles as `step` does, and runs `onCancel` if the call is cancelled before that. */
  during<T>(step: Promise<T>, onCancel: () => void): Promise<T> {
    this.#onCancel.add(onCancel);
    return step.finally(() => this.#onCancel.delete(onCancel));
  }

  cancel(reason: unknown): void {
    this.isCancelled = true;
    this.#reject(reason);
    for (const action of this.#onCancel) action();
  }

  /** Runs a callback of the caller's. If that throws, or its promise rejects, so does the call. */
  notify(callback: () => unknown): void {
    try {
      if (!this.isCancelled) Promise.resolve(callback()).catch((error) => this.cancel(error));
    } catch (error) {
      this.cancel(error);
    }
  }
}

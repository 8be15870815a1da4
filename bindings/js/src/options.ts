// The options that the analyzer and the engine share.

import { type Checks, ofType, refuse, signal, wholeNumber } from "./checks.js";

export interface LoadOptions {
  /** The most searches that run at once, each on a thread with its own tables. The default suits the machine. */
  workers?: number;
  /** The size of each worker's tables, in megabytes. The default is 64 for an analyzer, and 32 for an engine. */
  hash?: number;
  /** False for no opening book, or the bytes of a book's file to use in place of the package's own. */
  book?: boolean | Uint8Array;
}

export interface CallOptions {
  /** Ends the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Is called if the answer has to wait for the opening book. */
  onBookWait?: () => void;
}

export const LOAD_CHECKS: Checks<LoadOptions> = {
  workers: wholeNumber(1, 1024),
  hash: wholeNumber(1, 2047),
  book: (name, value) =>
    typeof value === "boolean" || value instanceof Uint8Array || refuse(name, "a boolean or a Uint8Array", value),
};

export const CALL_CHECKS: Checks<CallOptions> = { signal, onBookWait: ofType("function") };

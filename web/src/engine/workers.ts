// The page's searches: the coach proves things, and the engine plays and guesses. Neither waits for the other.

import { Coach, Engine } from "fourline";

/** Loads it once. After a failure, the next call tries again. */
function whenNeeded<Worker>(load: () => Promise<Worker>): () => Promise<Worker> {
  let loading: Promise<Worker> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

export const coach = whenNeeded(() => Coach.load({ hash: 64 }));
export const engine = whenNeeded(() => Engine.load({ hash: 32, workers: 1 }));

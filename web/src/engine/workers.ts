// The page's two workers: the coach proves things, and the engine plays and guesses. Neither waits for the other.

import { Coach, Engine, preloadBook } from "fourline";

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
export const engine = whenNeeded(() => Engine.load({ hash: 32 }));

/** The book comes last, so that it cannot slow down what the first move needs. */
export async function warmUp(): Promise<void> {
  try {
    await coach();
    await preloadBook();
  } catch {
    // Whatever needs them tries again, and says what went wrong.
  }
}

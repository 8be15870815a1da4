import { standardBook } from "./downloads.js";

/** Fetches the opening book now, so that no later call waits for it. It is 8 MB. */
export async function preloadBook(): Promise<void> {
  await standardBook.get();
}

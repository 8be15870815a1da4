// The package's opening books.

import { Download } from "./download.js";
import { shared } from "./shared-memory.js";

/** No answer on this board is given without its book. On any other, a search may do without. */
export const STANDARD_BOARD = "7x6";

// Bundlers find the files by these very expressions, which are relative to the built script.
const ADDRESSES: Record<string, () => URL> = {
  "7x6": () => new URL("./7x6.book", import.meta.url),
  "5x7": () => new URL("./5x7.book", import.meta.url),
  "5x8": () => new URL("./5x8.book", import.meta.url),
  "5x9": () => new URL("./5x9.book", import.meta.url),
  "5x10": () => new URL("./5x10.book", import.meta.url),
  "6x5": () => new URL("./6x5.book", import.meta.url),
  "6x7": () => new URL("./6x7.book", import.meta.url),
  "6x8": () => new URL("./6x8.book", import.meta.url),
  "6x9": () => new URL("./6x9.book", import.meta.url),
  "6x10": () => new URL("./6x10.book", import.meta.url),
  "7x4": () => new URL("./7x4.book", import.meta.url),
  "7x5": () => new URL("./7x5.book", import.meta.url),
  "7x7": () => new URL("./7x7.book", import.meta.url),
  "7x8": () => new URL("./7x8.book", import.meta.url),
  "8x4": () => new URL("./8x4.book", import.meta.url),
  "8x5": () => new URL("./8x5.book", import.meta.url),
  "8x6": () => new URL("./8x6.book", import.meta.url),
  "8x7": () => new URL("./8x7.book", import.meta.url),
  "8x8": () => new URL("./8x8.book", import.meta.url),
  "9x4": () => new URL("./9x4.book", import.meta.url),
  "9x5": () => new URL("./9x5.book", import.meta.url),
  "9x6": () => new URL("./9x6.book", import.meta.url),
  "9x7": () => new URL("./9x7.book", import.meta.url),
  "10x4": () => new URL("./10x4.book", import.meta.url),
};

const downloads = new Map<string, Download<Uint8Array>>();

/** Nothing if the board has no book. */
export function bookOf(board: string): Download<Uint8Array> | undefined {
  const address = Object.hasOwn(ADDRESSES, board) ? ADDRESSES[board] : undefined;
  if (address && !downloads.has(board)) downloads.set(board, new Download("no_book", address, shared));
  return downloads.get(board);
}

/** Fetches a board's opening book now, if it has one, so that no later call waits for it. That of 7x6 is 8 MB. */
export async function preloadBook(board: string = STANDARD_BOARD): Promise<void> {
  await bookOf(board)?.get();
}

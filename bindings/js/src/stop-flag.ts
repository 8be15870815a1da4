// A flag that a worker can read in the middle of a search, when it cannot take messages.
//
// Shared memory is the usual way, but a page has that only with special headers. Any page can make the address of a blob,
// which a worker can read without waiting until the page revokes it.

import { canShareMemory } from "./shared-memory.js";

export type StopFlag = Int32Array | string;

export function newFlag(): StopFlag {
  return canShareMemory() ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob(["go on"]));
}

/** It cannot be lowered again. */
export function raise(flag: StopFlag): void {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

export function isRaised(flag: StopFlag): boolean {
  if (typeof flag !== "string") return Atomics.load(flag, 0) !== 0;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", flag, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** Node can, but a page only with special headers. */
export function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
}

/** The same bytes, in a form that a message does not copy, where there is one. */
export function shared(bytes: Uint8Array): Uint8Array {
  if (!canShareMemory()) return bytes;
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

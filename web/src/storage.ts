// What survives a reload. docs/web.md gives the format.

import type { Path } from "./tree";

const KEY = "fourline";
const VERSION = 1;

export interface Saved {
  /** The query of the address. */
  address: string;
  start: string;
  lines: Path[];
  /** The values of the page's controls, by id. */
  settings: Record<string, string>;
}

export function restore(): Partial<Saved> {
  try {
    const saved = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    return saved.version === VERSION ? saved : {};
  } catch {
    return {};
  }
}

export function save(saved: Saved): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...saved }));
  } catch {
    // Where storage is refused, the address still holds the position.
  }
}

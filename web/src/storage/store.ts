// Values that are kept in IndexedDB, and shared by all tabs. docs/web.md gives the format.
//
// A tab never writes what it remembers. It edits what is stored, in one transaction, so it cannot undo another tab's work.

import { signal } from "@preact/signals";
import { type IDBPDatabase, openDB } from "idb";
import { type GenericSchema, is } from "valibot";

const VERSION = 2;
const SHELVES = ["games", "preferences", "progress"] as const;

/** Why some of what the visitor did is only in this tab's memory. */
export const storageTrouble = signal<"full" | "refused" | null>(null);

let opened: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  const forget = (): void => {
    opened = undefined;
  };
  opened ??= openDB("fourline", VERSION, {
    upgrade(created) {
      for (const name of SHELVES) created.createObjectStore(name);
    },
    // A later build wants to upgrade it.
    blocking: () => opened?.then((open) => open.close()).finally(forget),
    terminated: forget,
  }).catch((error) => {
    forget();
    throw error;
  });
  return opened;
}

function noteTrouble(error: unknown): void {
  storageTrouble.value = (error as Error | null)?.name === "QuotaExceededError" ? "full" : "refused";
}

/** Gives the new value, or `undefined` to delete it. It may be called twice. */
export type Edit<T> = (old: T | undefined) => T | undefined;

export class Store<T> {
  static readonly #all: Store<unknown>[] = [];

  readonly values = signal<ReadonlyMap<string, T>>(new Map());
  /** How many stored values cannot be read. They are left as they are. */
  readonly unreadable = signal(0);
  readonly #unsaved = new Set<string>();
  readonly #otherTabs: BroadcastChannel;
  #lastTask: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly name: (typeof SHELVES)[number],
    private readonly schema: GenericSchema<T>,
  ) {
    Store.#all.push(this);
    this.#otherTabs = new BroadcastChannel(`fourline ${name}`);
    this.#otherTabs.onmessage = ({ data }: MessageEvent<string>): Promise<void> => this.load(data);
    // A page that comes back from the browser's memory has missed those messages.
    addEventListener("pageshow", (event) => event.persisted && this.load());
  }

  get(key: string): T | undefined {
    return this.values.value.get(key);
  }

  /** Reads one value again, or all of them. */
  load(only?: string): Promise<void> {
    return this.#inTurn(async () => {
      const { store } = (await database()).transaction(this.name);
      const [keys, stored] = await Promise.all([store.getAllKeys(only), store.getAll(only)]);
      const isOutdated = (key: string): boolean => (only ?? key) === key && !this.#unsaved.has(key);
      const kept = [...this.values.peek()].filter(([key]) => !isOutdated(key));
      const readable = keys.flatMap((key, index): [string, T][] =>
        is(this.schema, stored[index]) ? [[String(key), stored[index]]] : [],
      );
      this.values.value = new Map([...readable, ...kept]);
      if (only === undefined) this.unreadable.value = keys.length - readable.length;
    }).catch(noteTrouble);
  }

  /** Says whether the change was stored. If not, it holds in this tab, and is stored as soon as it can be. */
  async change(key: string, edit: Edit<T>): Promise<boolean> {
    const isStored = await this.#store(key, edit);
    if (isStored && storageTrouble.peek()) await Store.#storeUnsaved();
    return isStored;
  }

  static async #storeUnsaved(): Promise<void> {
    const tries = Store.#all.flatMap((store) => [...store.#unsaved].map((key) => store.#store(key, (old) => old)));
    if ((await Promise.all(tries)).every(Boolean)) storageTrouble.value = null;
  }

  #store(key: string, edit: Edit<T>): Promise<boolean> {
    return this.#inTurn(async () => {
      try {
        this.#show(key, await this.#write(key, edit));
        this.#unsaved.delete(key);
        this.#otherTabs.postMessage(key);
        return true;
      } catch (error) {
        this.#show(key, edit(this.values.peek().get(key)));
        this.#unsaved.add(key);
        noteTrouble(error);
        return false;
      }
    });
  }

  async #write(key: string, edit: Edit<T>): Promise<T | undefined> {
    const { store, done } = (await database()).transaction(this.name, "readwrite");
    const steps = async (): Promise<T | undefined> => {
      const stored: unknown = await store.get(key);
      const readable = is(this.schema, stored) ? stored : undefined;
      if (readable !== stored) await store.put(stored, `${key}, unreadable since ${Date.now()}`);
      const value = edit(this.#unsaved.has(key) ? this.values.peek().get(key) : readable);
      await (value === undefined ? store.delete(key) : store.put(value, key));
      return value;
    };
    const [value] = await Promise.all([steps(), done]);
    return value;
  }

  #show(key: string, value: T | undefined): void {
    const values = new Map(this.values.peek());
    if (value === undefined) values.delete(key);
    else values.set(key, value);
    this.values.value = values;
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#lastTask.then(task);
    this.#lastTask = result.catch(() => {});
    return result;
  }
}

// Values that are kept in IndexedDB, and shared by all tabs. docs/formats.md gives the format.
//
// A tab never writes what it remembers. It edits what is stored, in one transaction, so it cannot undo another tab's work.

import { signal } from "@preact/signals";
import { type IDBPDatabase, openDB } from "idb";
import { type GenericSchema, is } from "valibot";

const VERSION = 3;
const STORES = ["games", "preferences", "progress"] as const;

/** Why some of what the visitor did is only in this tab's memory. */
export const storageTrouble = signal<"full" | "refused" | null>(null);

/** Whether the browser has promised not to clear the storage by itself. */
export const isStorageKept = signal(false);
navigator.storage?.persisted?.().then(
  (isKept) => (isStorageKept.value ||= isKept),
  () => {},
);

let hasAskedToKeep = false;

/** Some browsers put the question to the visitor, so it waits until they have done something that is worth keeping. */
function askToKeep(): void {
  if (hasAskedToKeep || isStorageKept.peek() || navigator.userActivation?.hasBeenActive === false) return;
  hasAskedToKeep = true;
  navigator.storage?.persist?.().then(
    (isKept) => (isStorageKept.value = isKept),
    () => {},
  );
}

let opened: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  const forget = (): void => {
    opened = undefined;
  };
  opened ??= openDB("fourline", VERSION, {
    // Version 2 had the same stores, and values that lack only what is optional.
    upgrade(upgraded, oldVersion) {
      if (oldVersion === 0) for (const name of STORES) upgraded.createObjectStore(name);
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

/** The new value of each key. A key that has several edits gets them all, in order. */
function edited<T>(edits: [string, Edit<T>][], oldOf: (key: string) => T | undefined): Map<string, T | undefined> {
  const values = new Map<string, T | undefined>();
  for (const [key, edit] of edits) values.set(key, edit(values.has(key) ? values.get(key) : oldOf(key)));
  return values;
}

export class Store<T> {
  /** For each store, a way to try again what it could not store. */
  static readonly #retries: (() => Promise<boolean>)[] = [];

  readonly values = signal<ReadonlyMap<string, T>>(new Map());
  /** How many stored values cannot be read. They are left as they are. */
  readonly unreadable = signal(0);
  readonly #unsaved = new Set<string>();
  readonly #otherTabs: BroadcastChannel;
  #lastTask: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly name: (typeof STORES)[number],
    private readonly schema: GenericSchema<T>,
  ) {
    Store.#retries.push(() => this.#store([...this.#unsaved].map((key) => [key, (old) => old])));
    this.#otherTabs = new BroadcastChannel(`fourline ${name}`);
    this.#otherTabs.onmessage = ({ data }: MessageEvent<string | undefined>): Promise<void> => this.load(data);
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
  change(key: string, edit: Edit<T>): Promise<boolean> {
    return this.changeAll([[key, edit]]);
  }

  /** The same for many values, in one transaction. */
  async changeAll(edits: [string, Edit<T>][]): Promise<boolean> {
    const isStored = await this.#store(edits);
    if (isStored) askToKeep();
    if (isStored && storageTrouble.peek()) await Store.#storeUnsaved();
    return isStored;
  }

  static async #storeUnsaved(): Promise<void> {
    const tries = Store.#retries.map((retry) => retry());
    if ((await Promise.all(tries)).every(Boolean)) storageTrouble.value = null;
  }

  #store(edits: [string, Edit<T>][]): Promise<boolean> {
    return this.#inTurn(async () => {
      try {
        this.#show(await this.#write(edits));
        for (const [key] of edits) this.#unsaved.delete(key);
        this.#otherTabs.postMessage(edits.length === 1 ? edits[0]?.[0] : undefined);
        return true;
      } catch (error) {
        this.#show(edited(edits, (key) => this.values.peek().get(key)));
        for (const [key] of edits) this.#unsaved.add(key);
        noteTrouble(error);
        return false;
      }
    });
  }

  async #write(edits: [string, Edit<T>][]): Promise<Map<string, T | undefined>> {
    const { store, done } = (await database()).transaction(this.name, "readwrite");
    const read = async ([key]: [string, Edit<T>]): Promise<[string, T | undefined]> => {
      const stored: unknown = await store.get(key);
      const readable = is(this.schema, stored) ? stored : undefined;
      if (readable !== stored) await store.put(stored, `${key}, unreadable since ${Date.now()}`);
      return [key, this.#unsaved.has(key) ? this.values.peek().get(key) : readable];
    };
    const steps = async (): Promise<Map<string, T | undefined>> => {
      const olds = new Map(await Promise.all(edits.map(read)));
      const values = edited(edits, (key) => olds.get(key));
      await Promise.all(
        [...values].map(([key, value]) => (value === undefined ? store.delete(key) : store.put(value, key))),
      );
      return values;
    };
    const [values] = await Promise.all([steps(), done]);
    return values;
  }

  #show(changed: Map<string, T | undefined>): void {
    const values = new Map(this.values.peek());
    for (const [key, value] of changed) {
      if (value === undefined) values.delete(key);
      else values.set(key, value);
    }
    this.values.value = values;
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#lastTask.then(task);
    this.#lastTask = result.catch(() => {});
    return result;
  }
}

// The package's large files. Each is read once for all workers, when it is first needed.

import { readBytes } from "fourline-platform";
import type { ErrorCode } from "../generated/search.js";
import { causeOf, FourlineError } from "./errors.js";

/** A failure is not kept, so that the next call tries again. */
export class Download<T> {
  isDone = false;
  #promise: Promise<T> | undefined;

  constructor(
    private readonly code: ErrorCode,
    private readonly address: () => URL,
    private readonly decode: (bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>,
  ) {}

  get(): Promise<T> {
    this.#promise ??= this.#read();
    return this.#promise;
  }

  forget(): void {
    this.isDone = false;
    this.#promise = undefined;
  }

  async #read(): Promise<T> {
    const address = this.address();
    try {
      const contents = await this.decode(await readBytes(address));
      this.isDone = true;
      return contents;
    } catch (error) {
      this.forget();
      throw new FourlineError(this.code, `cannot load ${address}: ${causeOf(error)}`);
    }
  }
}

// Bundlers find the files by these very expressions, which are relative to the built script.
export const searchModule = new Download(
  "load_failed",
  () => new URL("./fourline.wasm", import.meta.url),
  (bytes) => WebAssembly.compile(bytes),
);
export const readerModule = new Download(
  "load_failed",
  () => new URL("./reader.wasm", import.meta.url),
  (bytes) => WebAssembly.compile(bytes),
);

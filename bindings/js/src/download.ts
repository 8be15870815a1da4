import { readBytes } from "fourline-platform";
import type { ErrorCode } from "../generated/search.js";
import { causeOf, FourlineError } from "./errors.js";
import { locate, WHERE_FILES_GO } from "./locate.js";

/** A large file, read once for all workers when it is first needed. After a failure, the next call tries again. */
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
    const address = locate(this.address);
    try {
      const contents = await this.decode(await readBytes(address));
      this.isDone = true;
      return contents;
    } catch (error) {
      this.forget();
      throw new FourlineError(this.code, `cannot load ${address}: ${causeOf(error)}. ${WHERE_FILES_GO}`);
    }
  }
}

import type { ErrorCode, Failure } from "../generated/rules.js";

/** Input that is refused, or a part that could not be loaded. A wrong type of argument is a `TypeError` instead. */
export class FourlineError extends Error {
  override readonly name = "FourlineError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Calls into WebAssembly, which throws its errors as plain data. */
export function withFailures<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    if (error instanceof Error) throw error;
    const { code, message } = error as Failure;
    throw new FourlineError(code, message);
  }
}

export function closed(): FourlineError {
  return new FourlineError("closed", "it has been closed");
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// What passes between a worker and the thread that started it. The requests and replies are Rust's types.

import type { Answer, Reply, Request } from "../generated/search.js";
import type { StopFlag } from "./stop-flag.js";

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValueAt<Union, Key extends string> = Union extends Record<Key, infer Value> ? Value : never;

export type RequestKind = KeysOf<Request>;
export type QueryOf<Kind extends RequestKind> = ValueAt<Request, Kind>;
export type AnswerTo<Kind extends RequestKind> = ValueAt<Answer, Kind>;

/** How a search finds out that it is cancelled. */
export type Hearing = "message" | "flag" | "none";

export type ToWorker =
  | { kind: "start"; module: WebAssembly.Module; flag: StopFlag }
  | { kind: "request"; request: Request; flag: StopFlag }
  | { kind: "stop" };

export type FromWorker = Reply | { kind: "started"; data: Hearing } | { kind: "crashed"; data: string };

/** A worker, as the thread that started it sees it on any platform. */
export interface WorkerHandle {
  post(message: ToWorker): void;
  /** Whether it keeps the process alive. */
  setBusy(isBusy: boolean): void;
  terminate(): void;
}

import { initSync } from "../../generated/search.js";
import { type Job, run } from "./host.js";

export type Work = (job: Job) => Promise<void>;

export function instantiate(module: WebAssembly.Module | Uint8Array<ArrayBuffer>): Work {
  // The glue's other way to start makes Node load all of `fetch`, which takes longer than the rest does.
  const { work } = initSync({ module });
  return (job) => run(work, job);
}

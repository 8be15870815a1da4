import init from "../../generated/search.js";
import { type Job, run } from "./host.js";

export type Work = (job: Job) => Promise<void>;

export async function instantiate(module: WebAssembly.Module | Uint8Array<ArrayBuffer>): Promise<Work> {
  const { work } = await init({ module_or_path: module });
  return (job) => run(work, job);
}

// A worker's end of `thread.ts`.

import { causeOf } from "../errors.js";
import type { FromWorker, Hearing, ToWorker } from "../messages.js";
import { isRaised, type StopFlag } from "../stop-flag.js";
import { hearsMessages } from "./host.js";
import { instantiate, type Work } from "./module.js";

function hearingWith(flag: StopFlag): Hearing {
  if (typeof flag !== "string") return "flag";
  if (hearsMessages) return "message";
  // A page's Content Security Policy may forbid reading a blob, which then seems revoked from the start.
  return isRaised(flag) ? "none" : "flag";
}

/** Gives the listener for messages. */
export function serve(post: (message: FromWorker) => void): (message: ToWorker) => void {
  let work: Work;
  let hearing: Hearing;
  let hasStopCome = false;

  async function obey(message: ToWorker): Promise<void> {
    hasStopCome = message.kind === "stop";
    if (message.kind === "start") {
      work = instantiate(message.module);
      hearing = hearingWith(message.flag);
      post({ kind: "started", data: hearing });
    } else if (message.kind === "request") {
      const isCancelled = (): boolean => (hearing === "flag" ? isRaised(message.flag) : hasStopCome);
      await work({ request: message.request, post, isCancelled });
    }
  }

  return (message) => obey(message).catch((error) => post({ kind: "crashed", data: causeOf(error) }));
}

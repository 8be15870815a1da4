import { parentPort } from "node:worker_threads";
import { serve } from "./serve.js";

const listener = serve((message) => parentPort?.postMessage(message));
parentPort?.on("message", listener);

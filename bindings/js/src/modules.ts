// The package's WebAssembly.

import { Download } from "./download.js";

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

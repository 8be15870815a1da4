import { FourlineError } from "./errors.js";

/** What a developer can do about a file of the package that does not load. */
export const WHERE_FILES_GO =
  "The files of fourline/dist must be beside the script that imports it, or beside its bundle";

/** Gives the address of one of the package's files, which is relative to `import.meta.url`. */
export function locate(address: () => URL): URL {
  try {
    return address();
  } catch {
    const cure = "Bundle it as an ES module, as with esbuild's --format=esm";
    throw new FourlineError("load_failed", `this bundle has no import.meta.url. ${cure}. ${WHERE_FILES_GO}`);
  }
}

// The built site on a local server, and Chromium to drive.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { serve as serveFolder } from "../../bindings/js/tests/browsers.js";

/** The site is in a folder, as it is on most hosts. */
export async function serve(folder = "dist") {
  const server = await serveFolder(folder);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    url: `${origin}/app/`,
    /** "hold", "refuse", "wrong" or "serve". */
    setBook: (mode) => fetch(`${origin}/book`, { method: "POST", body: JSON.stringify(mode) }),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** $CHROMIUM, or chromium on the PATH, or else Chrome. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return chromium.launch(executablePath ? { executablePath } : { channel: "chrome" });
}

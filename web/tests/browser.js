// The built site on a local server, in Chromium.

import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The site is in a folder, as it is on most hosts. `replaced` maps a file to other contents, or to null for a 404. */
export async function serve(replaced = {}) {
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace("/site/", "") || "index.html";
    const path = join("dist", name);
    const body = name in replaced ? replaced[name] : existsSync(path) ? readFileSync(path) : null;
    response.writeHead(body === null ? 404 : 200, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}/site/`, close };
}

/** $CHROMIUM, or chromium on the PATH. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

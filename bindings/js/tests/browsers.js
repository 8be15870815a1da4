// Opens a page in each browser, with no driver. The page does its work, and posts what it found to `/report`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";

const PATIENCE = 240_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".json": "application/json",
};

/** Debian keeps WebKitGTK's own browser off the PATH. */
function miniBrowser() {
  const places = readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder, "webkit2gtk-4.1/MiniBrowser"));
  return process.env.WEBKIT ?? places.find(existsSync) ?? "MiniBrowser";
}

/** The command of each browser, given a folder for its profile. */
export const BROWSERS = {
  Chromium: (profile) => [
    process.env.CHROMIUM ?? "chromium",
    ...["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"],
    ...["--remote-debugging-port=0", `--user-data-dir=${profile}`],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ],
  Firefox: (profile) => [process.env.FIREFOX ?? "firefox-esr", "--headless", "--no-remote", "--profile", profile],
  WebKit: () => ["xvfb-run", "--auto-servernum", miniBrowser()],
};

/**
 * Serves `folder` under /app/, as a host with no special headers would, unless `headers` has some. A page can post
 * "hold", "refuse", "wrong" or "serve" to `/book`, and is told how often the book has been asked for.
 */
export async function serve(folder, headers = {}) {
  const book = { mode: "serve", requests: 0, held: [] };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    if (path === "/report") {
      server.emit("report", await json(request));
      return response.end();
    }
    if (path === "/book") {
      book.mode = await json(request);
      if (book.mode === "serve") for (const release of book.held.splice(0)) release();
      return response.end(String(book.requests));
    }
    if (path.endsWith(".book")) {
      book.requests += 1;
      if (book.mode === "refuse") return response.writeHead(503).end();
      if (book.mode === "wrong") return response.writeHead(200, { "cache-control": "no-store" }).end("<html>");
      if (book.mode === "hold") await new Promise((release) => book.held.push(release));
    }
    const file = join(folder, path.replace("/app/", "") || "index.html");
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream", ...headers });
    response.end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Gives the report that the page at `address` posts to `server`. */
export async function reportOf(browser, server, address) {
  const profile = mkdtempSync(join(tmpdir(), "fourline-browser-"));
  const [program, ...flags] = BROWSERS[browser](profile);
  const url = new URL(address, `http://127.0.0.1:${server.address().port}/app/`);
  const child = spawn(program, [...flags, url], {
    stdio: "ignore",
    detached: true,
    env: { ...process.env, HOME: profile, TMPDIR: profile },
  });
  const ended = once(child, "exit");
  try {
    const [report] = await Promise.race([
      once(server, "report", { signal: AbortSignal.timeout(PATIENCE) }),
      ended.then(([code]) => Promise.reject(new Error(`${program} ended with ${code}`))),
    ]);
    return report;
  } finally {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGTERM");
    server.close();
    server.closeAllConnections();
    await ended;
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

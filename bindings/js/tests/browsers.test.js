// The packed package, built by Vite, in three browsers.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer } from "vite";
import { reportOf, serve } from "./browsers.js";
import { newProject } from "./project.js";

const root = newProject();
await build({ root, base: "./", logLevel: "warn" });

const EXPECTED = {
  plies: 4,
  lateScore: -1,
  weakMove: 0,
  earlyBookRequests: 0,
  refusedBook: "no_book",
  wrongBook: "no_book",
  abortedWait: "left",
  otherBoard: 0,
  scoresAfterWait: [-5, -5, -2, -3, -4, -2, -2],
  opening: "wins in 21 moves",
  bookRequests: 3,
  aborts: ["enough", "enough", 7, 0, "enough", "enough", 7, 0],
  workers: 2,
  games: ["4453", "44"],
};

const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
const STRICT = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

for (const [browser, how, headers, differences] of [
  ["Chromium", "no headers"],
  ["Firefox", "no headers"],
  ["WebKit", "no headers"],
  ["Chromium", "cross-origin isolation", ISOLATED],
  ["WebKit", "a policy that forbids blobs, where each abort takes a new worker", STRICT, { workers: 6 }],
]) {
  test(`${browser} with ${how}`, async () => {
    const server = await serve(join(root, "dist"), headers);
    assert.deepEqual(await reportOf(browser, server, ""), { ...EXPECTED, ...differences });
  });
}

test("Vite's development server needs no set-up either", async (t) => {
  const server = await serve(root);
  const target = `http://127.0.0.1:${server.address().port}`;
  const vite = await createServer({
    root,
    logLevel: "warn",
    server: { host: "127.0.0.1", proxy: { "/report": target } },
  });
  t.after(() => vite.close());
  await vite.listen();
  assert.equal(await reportOf("Chromium", server, `${vite.resolvedUrls.local[0]}smallest.html`), -2);
});

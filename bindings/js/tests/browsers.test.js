// The packed package, built by Vite, in three browsers.

import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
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
  ["WebKit", "a policy that forbids blobs, where each abort takes a new worker", STRICT, { workers: 5 }],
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

const SMALLEST = `Analyzer.load()
  .then((analyzer) => analyzer.score("4453"))
  .catch((error) => \`\${error.code}: \${error.message}\`)
  .then((found) => fetch("/report", { method: "POST", body: JSON.stringify(found) }));`;

for (const browser of ["Chromium", "Firefox", "WebKit"]) {
  test(`${browser} imports the package from another origin`, async (t) => {
    const other = await serve("dist", { "access-control-allow-origin": "*" });
    t.after(() => other.close().closeAllConnections());
    const script = `http://127.0.0.1:${other.address().port}/app/browser.js`;
    writeFileSync(
      join(root, "far.html"),
      `<script type="module">import { Analyzer } from "${script}"; ${SMALLEST}</script>`,
    );
    assert.equal(await reportOf(browser, await serve(root), "far.html"), -2);
  });
}

test("esbuild's bundle works as the manual says, and otherwise says what to do", async () => {
  const folder = join(root, "bundle");
  cpSync("dist", folder, { recursive: true });
  writeFileSync(join(folder, "index.html"), '<script type="module" src="out.js"></script>');
  const reportWith = async (format) => {
    const stdin = { contents: `import { Analyzer } from "fourline"; ${SMALLEST}`, resolveDir: root };
    buildSync({ stdin, bundle: true, format, outfile: join(folder, "out.js"), logLevel: "error" });
    return reportOf("Chromium", await serve(folder), "");
  };
  assert.equal(await reportWith("esm"), -2);
  assert.match(await reportWith("iife"), /^load_failed: .*--format=esm/);
});

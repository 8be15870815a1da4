// The site as a whole: its size, offline, a new build, installing, and the engine for other sites.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { becomes, open, visitor } from "./visitor.js";

const SCORES_OF_4453 = [-5, -5, -2, -3, -4, -2, -2];

const isKept = (page) => page.says("Ready to work offline.");

test("all that the computer needs for its first move is at most 1 MB", async (t) => {
  const { site, context, newTab } = await visitor(t);
  const files = new Set();
  context.on("request", (request) => files.add(new URL(request.url()).pathname.replace("/app/", "") || "index.html"));
  await site.setBook("hold");
  const page = await newTab();
  await page.column(4).click();
  await page.hasDiscs(2);
  const sizes = [...files]
    .filter((file) => !file.endsWith(".book"))
    .map((file) => gzipSync(readFileSync(`dist/${file}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes with gzip`);
  assert.ok(total > 500_000 && total <= 1_000_000);
});

test("after one visit, all of it works offline", async (t) => {
  const { site, newTab } = await visitor(t, { serviceWorkers: "allow" });
  const page = await newTab();
  await isKept(page);
  site.close();
  await page.visit("?pos=4453#top");
  assert.deepEqual(await page.scores(), SCORES_OF_4453);
  await page.paste("1. d1 d2 2. e1");
  await page.says("e1 is a blunder");
  await page.visit("index.html?mode=puzzles");
  await page.says("You play");
});

test("offline before the book has come, the page has all that needs no book, and says that it is not ready", async (t) => {
  const { site, newTab } = await visitor(t, { serviceWorkers: "allow" });
  await site.setBook("hold");
  const page = await newTab();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await page.reload();
  await page.column(4).click();
  await page.hasDiscs(2);
  await page.menu("Analyse");
  await page.says("could not download");
  await page.menu("My games");
  await page.says("Not ready to work offline yet");
});

test("another board's book is fetched once it is wanted, and kept; without it, the page guesses", async (t) => {
  const { site, newTab } = await visitor(t, { serviceWorkers: "allow" });
  const page = await newTab();
  await isKept(page);
  // The page and the service worker have each asked for that of 7x6.
  assert.ok((await (await site.setBook("serve")).json()) <= 2);
  await page.visit("?pos=&board=8x7");
  await page.says("Red wins");
  site.close();
  await page.visit("?pos=&board=8x7");
  await page.says("Red wins");
  await page.visit("?pos=&board=9x7");
  await page.says("guess");
});

test("a new build comes with the next load, and an old tab keeps all of its own", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "fourline-site-"));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync("dist", folder, { recursive: true });
  const { site, newTab } = await visitor(t, { folder, serviceWorkers: "allow" });
  const page = await newTab();
  await isKept(page);
  await page.playFriend("44");
  const oldTab = await newTab("?pos=4");
  await oldTab.scores();

  const reword = {
    name: "reword",
    transform: (code, id) => (id.endsWith("menu.tsx") ? code.replace('"My games"', '"Newer"') : null),
  };
  await build({ logLevel: "warn", plugins: [reword], build: { outDir: folder, emptyOutDir: true } });
  // If a request reaches the old worker as it is being replaced, Chromium keeps the new one waiting. So the new one is
  // published only when the page has fetched all that it needs.
  const worker = join(folder, "offline.js");
  const newWorker = readFileSync(worker);
  cpSync("dist/offline.js", worker);
  for (const load of [() => page.reload(), () => page.visit("#top")]) {
    await load();
    await page.getByRole("link", { name: "Newer" }).waitFor();
  }
  await page.visit("?pos=4");
  await page.scores();
  await page.waitForLoadState("networkidle");
  writeFileSync(worker, newWorker);
  await page.evaluate(async () => void (await (await navigator.serviceWorker.getRegistration()).update()));
  const isUpdated = async () => {
    // The new cache is made while the new worker installs, so it must be counted first.
    const hasNewCache = (await caches.keys()).length === 2;
    const { installing, waiting, active } = await navigator.serviceWorker.getRegistration();
    return hasNewCache && !installing && !waiting && active.state === "activated";
  };
  await becomes(() => page.evaluate(isUpdated), true);

  site.close();
  await page.reload();
  await page.getByRole("link", { name: "Newer" }).click();
  await page.says("Not finished, 2 moves");
  await oldTab.paste("[4, 4, 5, 3]");
  await oldTab.says("c1 is best");
  assert.deepEqual(await oldTab.scores(), SCORES_OF_4453);
});

test("level 10 plays a board that has a strategy from its book", async (t) => {
  const { context, newTab } = await visitor(t);
  const books = [];
  context.on("request", (request) => books.push(/\w+\.book$/.exec(request.url())?.[0]));
  const page = await newTab("?board=9x7");
  for (let level = 3; level < 10; level += 1) await page.press("Level: more");
  await page.press("The computer");
  assert.ok(!books.includes("9x7.book"));
  await page.press("Start");
  await page.hasDiscs(1);
  assert.ok(books.includes("9x7.book"));
  await page.menu("Analyse");
  await page.says("Red wins");
});

test("it can be installed as an app", async (t) => {
  const { context, newTab } = await visitor(t);
  const tools = await context.newCDPSession(await newTab());
  const { installabilityErrors } = await tools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
  assert.deepEqual((await tools.send("Page.getAppManifest")).errors, []);
});

test("another site can speak the protocol to engine.js", async (t) => {
  const page = await open(t, "?mode=games");
  const lines = await page.evaluate(() => {
    const engine = new Worker("engine.js");
    const heard = [];
    engine.postMessage("uci\nsetoption name Board value 9x8\ngo infinite");
    return new Promise((resolve) => {
      engine.onmessage = ({ data }) => {
        heard.push(data);
        if (data.startsWith("info depth 6")) engine.postMessage("stop");
        if (heard.includes("info string book loaded") && heard.some((line) => line.startsWith("bestmove")))
          resolve(heard);
      };
    });
  });
  assert.ok(lines.includes("uciok"));
  assert.match(
    lines.find((line) => line.startsWith("bestmove")),
    /^bestmove P@[a-i]1$/,
  );
});

test("engine.js fetches the book of the board that is set", async (t) => {
  const page = await open(t, "?mode=games");
  const line = await page.evaluate(() => {
    const engine = new Worker("engine.js");
    engine.postMessage("setoption name Board value 9x7\ngo nodes 1000");
    return new Promise((resolve) => {
      engine.onmessage = ({ data }) => data.startsWith("info depth") && resolve(data);
    });
  });
  assert.match(line, /score mate \d+ lowerbound wdl 1000 0 0/);
});

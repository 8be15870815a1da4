// The journeys in `journey.js` and `moving.js`, in other browsers too.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { reportOf, serve } from "../../bindings/js/tests/browsers.js";

const DAY = 24 * 60 * 60 * 1000;

const folder = mkdtempSync(join(tmpdir(), "fourline-site-"));
after(() => rmSync(folder, { recursive: true }));
cpSync("dist", folder, { recursive: true });
for (const name of ["frames", "journey", "moving"]) {
  cpSync(`tests/${name}.js`, join(folder, `${name}.js`));
  writeFileSync(join(folder, `${name}.html`), `<!doctype html><body><script type="module" src="${name}.js"></script>`);
}

for (const browser of ["Firefox", "WebKit"]) {
  test(`${browser}: a slow book, a phone's screen, two tabs, old storage, a puzzle and the offline copy`, async () => {
    assert.deepEqual(await reportOf(browser, await serve(folder), "journey.html"), {
      earlyAccuracies: 0,
      accuracies: ["50%", "100%"],
      scores: [-5, -5, -2, -3, -4, -2, -2],
      isAnswerInView: true,
      games: ["2 moves", "4 moves", "Not finished, 2 moves", "Player 1 wins!"],
      verdictFromKeptBook: "Red wins in 20 moves",
    });
  });
}

for (const [from, to] of [
  ["Chromium", "Firefox"],
  ["Firefox", "WebKit"],
  ["WebKit", "Chromium"],
]) {
  test(`${from}: the editor and a day's change, and then everything goes to a fresh ${to}`, async () => {
    const file = join(folder, "backup.json");
    rmSync(file, { force: true });
    const dayOf = (time) => new Date(time + DAY).toLocaleDateString("sv");
    const start = Date.now();
    const left = await reportOf(from, await serve(folder), "moving.html");
    assert.deepEqual(left.entered ?? left, { verdict: "Red wins in 18 moves", isRed: [true, false, false, true] });
    const [games, , [progress]] = left.stored;
    assert.ok(games.length === 2 && [start, Date.now()].map(dayOf).includes(String(progress.days)));

    writeFileSync(file, left.backup);
    assert.deepEqual(await reportOf(to, await serve(folder), "moving.html"), {
      outcomes: ["2 games added", "0 games added, and 2 were here already"],
      stored: left.stored,
    });
  });
}

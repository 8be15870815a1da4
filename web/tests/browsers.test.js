// The journey in `journey.js`, in Firefox and WebKit.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { reportOf, serve } from "../../bindings/js/tests/browsers.js";

const folder = mkdtempSync(join(tmpdir(), "fourline-site-"));
after(() => rmSync(folder, { recursive: true }));
cpSync("dist", folder, { recursive: true });
cpSync("tests/journey.js", join(folder, "journey.js"));
writeFileSync(join(folder, "journey.html"), '<!doctype html><body><script type="module" src="journey.js"></script>');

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

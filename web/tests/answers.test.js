// What Analyse and Review say is right, is not stale, and agrees with itself.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { becomes, open, visitor } from "./visitor.js";

const SCORES_OF_4453 = [-5, -5, -2, -3, -4, -2, -2];

const words = (page) => page.locator(".words p").innerText();
const marks = (page) => page.$$eval(".mark", (all) => all.map(({ dataset }) => `${dataset.cell}:${dataset.player}`));
const cellsIn = (text) => text.match(/\b[a-i][1-7]\b/g) ?? [];

test("the documented links show exact scores", async (t) => {
  const page = await open(t, "?pos=4453");
  assert.deepEqual(await page.scores(), SCORES_OF_4453);
  await page.says("Yellow wins in 18 moves");
  await page
    .getByRole("button", { name: "Column c, from the bottom Yellow. It loses in 18 moves, which is best" })
    .waitFor();
  await page.visit("?pos=7/7/7/7/3y3/2yrr2 r");
  assert.deepEqual(await page.scores(), SCORES_OF_4453);
  await page.says("Begins from a set position");
  await page.visit("?pos=&board=3x3");
  assert.deepEqual(await page.scores(9), Array(9).fill(0));
  assert.deepEqual(await page.locator(".labels text").allTextContents(), [..."abc123"]);
  await page.visit("?board=9x7&connect=5");
  await page.says("9 × 7 board · 5 in a line wins");
  await page.says("Tap a column to begin");
});

test("each cell that a step names is marked, in the colour of whoever gets it", async (t) => {
  const page = await open(t, "?pos=12121");
  await page.press("Why d1?");
  await page.says("Red wins there");
  assert.deepEqual(await marks(page), ["d1:2", "a4:1", "a1:1", "a2:1", "a3:1", "a4:2"]);
  for (const [position, button] of [
    ["3451574435334443753557712222", "Why?"],
    ["34721244234555546736567564", "Why f5?"],
    ["44", "Why e1?"],
  ]) {
    await page.visit(`?pos=${position}`);
    await page.press(button);
    await words(page);
    const steps = Number((await page.locator(".step-count").innerText()).split(" ").at(-1));
    for (let step = 1; step <= steps; step += 1) {
      await page.says(`Step ${step} of`);
      const [text, marked] = [await words(page), cellsIn(String(await marks(page)))];
      assert.deepEqual(
        cellsIn(text).filter((cell) => !marked.includes(cell)),
        [],
        text,
      );
      assert.doesNotMatch(text, /gives up the threat on f6/);
      await page.keyboard.press("ArrowRight");
    }
  }
});

test("the best line is the one that the explanation plays", async (t) => {
  for (const position of ["7152261416617771", "5264322362421113"]) {
    const page = await open(t, `?pos=${position}`);
    // Until the proof comes, a guess may stand in its place.
    await page.says("Best play from here");
    const line = cellsIn(await page.locator(".best-line ol").innerText());
    await page.press("Why?");
    await words(page);
    await page.press("Forward");
    await page.says("Step 2 of");
    const played = await page.$$eval(".mark.move", (all) => all.map((mark) => mark.dataset.cell));
    assert.ok(played.length > 2);
    assert.deepEqual(played, line.slice(0, played.length));
  }
});

test("with a slow book it waits, says so, and then answers", async (t) => {
  const { site, newTab } = await visitor(t);
  await site.setBook("hold");
  const page = await newTab("?pos=4453&mode=review");
  await page.says("is downloading");
  assert.equal(await page.locator(".accuracy").count(), 0);
  await page.press("Why?");
  await page.says("is downloading");
  await site.setBook("serve");
  await page.says("c1 stops a double threat");
  await page.press("Close");
  await page.says("Move 3: e1 is a blunder");
});

test("a game at a usual level does not wait for the book", async (t) => {
  const { site, newTab } = await visitor(t);
  await site.setBook("hold");
  const page = await newTab();
  await page.column(4).click();
  await page.hasDiscs(2);
});

for (const mode of ["refuse", "wrong"]) {
  test(`a book that is ${mode === "wrong" ? "wrong" : "refused"} is reported, until it comes`, async (t) => {
    const { site, newTab } = await visitor(t);
    await site.setBook(mode);
    const page = await newTab("?pos=4453");
    await page.says("could not download");
    await site.setBook("serve");
    await page.press("Try again");
    assert.deepEqual(await page.scores(), SCORES_OF_4453);
    assert.equal(await page.locator(".notice").count(), 0);
  });
}

for (const file of ["fourline.wasm", "browser-worker.js"]) {
  test(`without ${file} the computer is not said to be thinking`, async (t) => {
    const { context, newTab } = await visitor(t);
    await context.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    const page = await newTab();
    await page.column(4).click();
    await page.says("could not start");
    assert.equal(await page.getByText("thinking").count(), 0);
    await context.unrouteAll();
    await page.press("Try again");
    await page.hasDiscs(2);
  });
}

test("on a large board the verdict comes before the other moves, and guesses say what they are", async (t) => {
  const page = await open(t, "?pos=5545&board=9x7");
  await page.says("Red wins in 2 moves");
  assert.ok((await page.locator("[data-score]").count()) < 9);

  await page.visit("?pos=55556&board=9x8");
  await page.says("It is Yellow’s chance of winning");
  const seen = new Set();
  await becomes(async () => {
    const { guesses, first } = await page.evaluate(() => ({
      guesses: [...document.querySelectorAll("[data-column]")].map((one) =>
        Number(/a (\d+)%/.exec(one.ariaLabel)?.[1] ?? 0),
      ),
      first: document.querySelector(".best-line button")?.ariaLabel.split(" ").at(-1),
    }));
    if (first && guesses["abcdefghi".indexOf(first[0])] < Math.max(...guesses)) seen.add("contradiction");
    return seen.add(String(guesses)).size > 2;
  }, true);
  assert.ok(!seen.has("contradiction"));
  assert.equal(await page.locator('[data-score][aria-label*="guess"]').count(), 0);

  // The old search would take half a minute.
  page.setDefaultTimeout(20_000);
  await page.press("New");
  await page.press("Start");
  assert.deepEqual(await page.scores(), [-2, -1, 0, 1, 0, -1, -2]);
});

test("a review that can judge little gives no score, and still finds a missed block", async (t) => {
  const page = await open(t, "?pos=2325262&board=8x7&mode=review");
  await page.says("Yellow did not block Red’s line.");
  assert.doesNotMatch((await page.locator(".accuracy").allInnerTexts()).join(), /%/);
});

test("a review's guesses say what they are, and count in no score", async (t) => {
  const page = await open(t, "?pos=51&board=9x8&mode=review");
  await page.says("Move 2: a1 looks weak");
  await page.says(/As a guess, a1 gives Yellow a chance of \d+%, and .* looks better/);
  assert.doesNotMatch((await page.locator(".accuracy").allInnerTexts()).join(), /%/);
});

test("whatever the command reviews can be pasted or opened", async (t) => {
  const page = await open(t, "?pos=5&board=9x7");
  const link = "https://connect4.gamesolver.org/en/?pos=";
  for (const [text, moves] of [
    ["445", "445"],
    [`<${link}4453>`, "4453"],
    [`${link}44531.`, "44531"],
    ['"446"', "446"],
    ["\ufeff447\r\n", "447"],
    ["44 52", "4452"],
  ]) {
    await page.paste(text);
    await becomes(() => [page.field("pos"), page.field("board")], [moves, null]);
    await page.says("7 × 6 board");
  }

  const game = '[White "Al"]\n[Black "Bo"]\n[Result "0-1"]\n\n1. d1 {book} d2 {book} 2. e1 {book} c1 0-1\n\n';
  await page.paste(`[White "Cy"]\n[Black "Di"]\n\n1. a1 *\n\n${game}`);
  await page.getByRole("button", { name: "2. Al against Bo" }).click();
  await page.says("Al against Bo. Bo won");
  await page.says("There is no mistake in this game.");

  await page.press("Open");
  await page.setInputFiles("[type=file]", { name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("3342\n") });
  await becomes(() => page.field("pos"), "3342");
  await page.press("Open");
  await page.click("summary");
  await page.getByLabel("--zero-based").selectOption("Is called 0");
  await page.setInputFiles("[type=file]", { name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("3342\n") });
  await becomes(() => page.field("pos"), "4453");

  const record = readFileSync("../tests/samples/match-v1.jsonl");
  await page.press("Open");
  await page.setInputFiles("[type=file]", { name: "match.jsonl", mimeType: "text/plain", buffer: record });
  await page.locator("dialog .item").first().click();
  await page.says(/against.*won/);
});

test("bad input names its cause, stays text, and its message goes when the cause does", async (t) => {
  const page = await open(t, "?pos=4<b>8");
  await page.says("'4<b>8'");
  await page.press("New game");
  await page.says("Tap a column");
  assert.equal(await page.locator(".notice").count(), 0);

  await page.visit("?pos=44");
  await page.paste("44 <img src=x>");
  await page.says("move 3, '<img'");
  await page.setInputFiles("[type=file]", "static/icon-192.png");
  await page.says("That cannot be opened: icon-192.png");
  await page.getByLabel("Paste moves").fill("4");
  assert.deepEqual([await page.locator(".notice").count(), page.field("pos")], [0, "44"]);
});

test("a shared link has the later moves, the move in view and the mode", async (t) => {
  const page = await open(t, "?pos=445&mode=review", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.press("Back");
  await page.press("Share");
  const copied = async (label) => {
    await page.getByRole("button", { name: `Copy: ${label}` }).click();
    await page.locator(".copyable", { hasText: label }).getByText("Copied.").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  assert.equal(new URL(await copied("Link")).search, "?pos=445&mode=review&ply=2");
  assert.equal(await copied("Moves"), "445");
  assert.match(await copied("PGN"), /1\. P@d1 P@d2 2\. P@e1\n\*/);
});

test("the best moves are called best, and best play is numbered and can be tapped", async (t) => {
  const page = await open(t, "?pos=4453");
  await page.says("Best play from here");
  assert.deepEqual(await page.locator(".value .tag").allTextContents(), Array(3).fill("★ best"));
  assert.match(await page.locator(".best-line li").first().innerText(), /^5\s+[cfg][12]$/);
  await page.locator(".best-line button").nth(3).click();
  await page.hasDiscs(8);
});

test("Review and Analyse give one number for one board, and a click on their tabs leaves the arrows to the moves", async (t) => {
  const page = await open(t, "?pos=4453&mode=review");
  await page.says("Yellow wins in 18 moves, with best play.");
  await page.getByRole("radio", { name: "Analyse" }).click();
  await page.getByRole("heading", { name: "Yellow wins in 18 moves" }).waitFor();
  await page.press("Review");
  await page.keyboard.press("ArrowLeft");
  await page.says("e1 is a blunder");
  assert.equal(await page.discs(), 3);
});

test("a tap on a review's starred move tries it instead", async (t) => {
  const page = await open(t, "?pos=4544141474&mode=review&ply=3");
  await page.says("Best was b1.");
  await page.column(2).click();
  await becomes(page.storedLines, ["4544141474 452"]);
});

test("the legend tells a pair of replies from a line", async (t) => {
  const page = await open(t, "?pos=742272422444136353311716255");
  await page.press("Why c5?");
  await words(page);
  await page.keyboard.press("End");
  await page.says("go in pairs");
  assert.deepEqual(await page.locator(".legend li").allTextContents(), [
    "Yellow is sure to get this",
    "Yellow gets one of each such pair",
  ]);
});

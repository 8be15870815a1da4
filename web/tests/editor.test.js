// Entering a board that has no list of moves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, open } from "./visitor.js";

/** Taps each cell of a text such as "d1 d2 d2". */
async function tap(page, cells) {
  for (const cell of cells.split(" ")) await page.locator(`button[data-cell="${cell}"]`).click();
}

const RED = "rgb(255, 98, 82)";
const colours = (page) =>
  page.$$eval(".stage .piece .face", (faces) => faces.map((face) => getComputedStyle(face).fill));

test("a board that yellow began keeps its colours in Analyse, in a link, in a game and in the list", async (t) => {
  const page = await open(t, "?mode=editor");
  await tap(page, "d1 d1 e1 e1 c1 d2");
  await page.says("say whose turn it is");
  await page.press("Yellow’s turn");
  const entered = await colours(page);
  assert.deepEqual(
    entered.map((colour) => colour === RED),
    [true, false, false, true],
  );
  await page.locator(".tools").getByText("Analyse").click();
  assert.deepEqual(await page.scores(), [-5, -5, -2, -3, -4, -2, -2]);
  await page.says("Red wins in 18 moves");
  assert.deepEqual(await colours(page), entered);

  await page.press("Share");
  const elsewhere = await open(t, new URL(await page.getByLabel("Link", { exact: true }).inputValue()).search);
  await elsewhere.says("Red wins in 18 moves");
  await elsewhere.paste(await page.getByLabel("PGN, with names and every line", { exact: true }).inputValue());
  await elsewhere.says("Yellow against Red");
  assert.deepEqual(await colours(elsewhere), entered);

  await page.press("Close");
  await page.press("Play from here");
  await page.locator(".player", { hasText: "You" }).getByText("Yellow").waitFor();
  await page.column(1).click();
  await page.hasDiscs(6);
  await page.menu("My games");
  await becomes(() => page.locator('.game[data-first="yellow"]').count(), 2);
});

test("an impossible board says what is wrong, and what was entered outlasts a reload and Back", async (t) => {
  const page = await open(t, "?mode=editor");
  await tap(page, "d2");
  await page.says("The disc on d2 has nothing under it.");
  await tap(page, "d1");
  await page.says("Red has 2 discs and Yellow has 0");
  await page.locator(".tools").getByText("Analyse").click();
  await page.locator(".notice").waitFor();
  await tap(page, "d2 e1");
  await page.press("Red’s turn");
  await page.says("Red has one disc more, so it must be Yellow's turn.");
  await page.reload();
  await page.press("Undo");
  await page.locator(".tools").getByText("Analyse").click();
  await page.says("Yellow to move");
  await page.goBack();
  await page.press("Clear");
  await page.hasDiscs(0);
  await page.press("Undo");
  await page.hasDiscs(3);
});

test("a board can be edited from Analyse, resized, and entered by keyboard", async (t) => {
  const page = await open(t, "?pos=44");
  await page.press("Edit this board");
  await page.press("Size");
  await page.press("Columns: more");
  await page.press("Rows: more");
  await page.press("Close");
  await page.getByRole("button", { name: "a1, empty" }).focus();
  for (const key of ["ArrowRight", "Space", "ArrowUp", "Space", "Space"]) await page.keyboard.press(key);
  await page.press("Red’s turn");
  await page.locator(".tools").getByText("Analyse").click();
  await page.says("Ask about a move");
  assert.equal(page.field("pos"), "8/8/8/8/8/1y1y4/1r1r4 r");
});

test("the turn follows the discs unless it is chosen, and the menu's Analyse takes the board that is entered", async (t) => {
  const page = await open(t, "?pos=4453&mode=editor");
  await tap(page, "c2");
  await page.says("That board is possible");
  await page.menu("Analyse");
  await page.says("Yellow to move");
  assert.equal(await page.discs(), 5);
});

test("a pasted link or grid that yellow began keeps its colours", async (t) => {
  const page = await open(t, "?pos=");
  const top = ".......\n".repeat(4);
  for (const [text, words] of [
    ["https://example.org/?pos=4545454&first=yellow&mode=review", "Yellow has 4 in a line"],
    [`${top}...R...\n..YY...\nR\n`, "Red to move"],
    [`${top}...Y...\n..RR...\n`, "Yellow to move"],
    ["7/7/7/7/3y3/3r3 r", "Red to move"],
  ]) {
    await page.paste(text);
    await page.says(words);
  }
});

// Hints, puzzles, lessons, the drill, and learning from mistakes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Coach, course, Game } from "fourline";
import { becomes, open, visitor } from "./visitor.js";

const coach = await Coach.load();

const training = async (page) => (await page.stored("progress"))[0]?.training;

/** The board as a screen reader hears it. */
async function positionOn(page) {
  const columns = await page.$$eval("[data-column]", (all) =>
    all.map((one) => one.ariaLabel.match(/Red|Yellow/g) ?? []),
  );
  const row = (height) =>
    columns
      .map((discs) => discs[height]?.[0].toLowerCase() ?? "1")
      .join("")
      .replace(/1+/g, (run) => run.length);
  const isRedsTurn = columns.flat().length % 2 === 0;
  return `${[5, 4, 3, 2, 1, 0].map(row).join("/")} ${isRedsTurn ? "r" : "y"}`;
}

async function solve(page, { game, solution }) {
  const { plies } = new Game(game).position;
  for (let index = 0; index < solution.length; index += 2) {
    await page.hasDiscs(plies + index);
    await page.column(solution[index] + 1).click();
  }
  await page.says(/Solved!|You got there/);
}

test("a hint gives the idea, the area and then the move", async (t) => {
  const page = await open(t, "?pos=4455&mode=play");
  await page.press("Start");
  await page.press("Hint");
  await page.says("Threaten to win in two places at once.");
  assert.equal(await page.locator(".lit, .mark").count(), 0);
  await page.press("Hint");
  await page.says("Look at columns");
  assert.equal(await page.locator(".lit").count(), 3);
  await page.press("Hint");
  await page.says(/Try [cf]1\./);
  assert.equal(await page.locator(".mark").count(), 1);
});

test("a solved puzzle raises the rating, and a slip lowers it once and for good", async (t) => {
  const page = await open(t, "?mode=puzzles&theme=double_threat");
  await page.says("You play");
  await page.column((await coach.bestMoves(await positionOn(page)))[0] + 1).click();
  await page.says("Solved!");
  await page.says("1 of 1");
  const { rating } = await training(page);
  assert.ok(rating > 800);

  await page.getByRole("button", { name: "Next" }).dblclick();
  await page.says("You play");
  const scores = await coach.moveScores(await positionOn(page));
  const wrong = scores.findIndex((score) => score !== null && score <= 0);
  await page.column(wrong + 1).click();
  await page.says("Try again");
  await page.locator(".words").waitFor();
  assert.equal(await page.locator(".comparison").count(), 0, "the right move is not given away");
  await page.press("Hint");
  await page.reload();
  await page.says("1 of 2");
  const after = await training(page);
  assert.deepEqual([after.rating < rating, after.repeats.length], [true, 1]);
});

test("the daily puzzle is the library's, and days in a row are counted", async (t) => {
  const { context, newTab } = await visitor(t);
  for (const day of [1, 2]) {
    const date = new Date(2027, 0, day, 12);
    await context.clock.setFixedTime(date);
    const page = await newTab("?mode=puzzles&daily");
    await page.says("You play");
    await solve(page, (await coach.dailyPuzzle(date)).exercise);
    await page.says(day === 1 ? "1 day in a row" : "2 days in a row");
  }
});

test("lessons in two tabs are both counted, and a skipped exercise leaves its lesson undone", async (t) => {
  const { newTab } = await visitor(t);
  const lessons = [course().lessons[0], course().lessons[6]];
  const pages = await Promise.all(lessons.map(({ name }) => newTab(`?mode=learn&lesson=${name}`)));
  for (const [index, page] of pages.entries()) {
    await page.press("Try it");
    for (const exercise of lessons[index].exercises) {
      await solve(page, exercise);
      await page.press("Next");
    }
  }
  const [page] = pages;
  await page.says("Blocking a threat");
  await page.press("Try it");
  await page.skip();
  await page.skip();
  await solve(page, course().lessons[1].exercises[2]);
  await page.press("Next");
  await page.says("1 of 3");
  await page.press("All lessons");
  await page.says("2 of 11 lessons done");
});

test("the drill refuses a move that gives the win away, and counts a clean game", async (t) => {
  const page = await open(t, "?mode=learn&lesson=drill");
  await page.column(1).click();
  await page.says("a1 lets Yellow play d1, which takes a cell in the centre");
  await page.press("Hint");
  await page.says("Most lines pass through the centre.");
  await page.skip();
  for (let move = 0; move < course().drillMoves; move += 1) {
    await page.hasDiscs(2 * move);
    if (move === 1) await page.says("d1 takes a cell in the centre");
    await page.column((await coach.bestMoves(await positionOn(page)))[0] + 1).click();
  }
  await page.says("1 of 7 done");
  await becomes(async () => (await training(page)).defences, [2]);
});

test("a review sets a side's plain mistakes, the plainest first, and the game stays as it was", async (t) => {
  const moves = "11722265177423";
  const own = (await coach.faults(moves, { plain: true })).filter(({ game }) => game.length % 2 === 0);
  const page = await open(t, `?pos=${moves}&mode=review`);
  await page.press("Learn from Red’s mistakes");
  await page.says("In the game, b4 was played.");
  await page.column(2).click();
  await page.says(/b4 leaves \w\d open/);
  for (const exercise of own) {
    await solve(page, exercise);
    await page.press("Next");
  }
  await page.says("What went wrong");
  assert.deepEqual(await page.storedLines(), [moves]);

  await page.visit("?pos=4453&mode=review");
  await page.press("Learn from Red’s mistakes");
  await page.says("Nothing that you could have seen");
  await page.goBack();
  await page.says("What went wrong");
});

test("a lesson's words are about its idea, and Back from Analyse finds the same place", async (t) => {
  const page = await open(t, "?mode=learn&lesson=rules");
  const { exercises } = course().lessons[0];
  await page.press("Try it");
  await page.column(1).click();
  await page.says("a2 misses a win: Red has a line that one more disc would complete.");
  await solve(page, exercises[0]);
  await page.press("Next");
  await solve(page, exercises[1]);
  await page.locator(".tools").getByText("Analyse").click();
  await page.says("Ask about a move");
  await page.goBack();
  await page.says("2 of 3");
  await page.says("Solved!");
  await page.reload();
  await page.press("Next");
  await solve(page, exercises[2]);
  await becomes(async () => (await training(page))?.lessons, ["rules"]);
});

test("an untried puzzle waits, and a skip shows its answer and counts once", async (t) => {
  const { newTab } = await visitor(t);
  const page = await newTab("?mode=puzzles&theme=block");
  await page.says("You play");
  const position = await positionOn(page);
  await page.reload();
  const other = await newTab("?mode=puzzles&theme=block");
  for (const tab of [page, other]) {
    await tab.says("You play");
    assert.equal(await positionOn(tab), position);
  }
  const [right] = await coach.bestMoves(position);
  for (const tab of [page, other]) {
    await tab.press("Skip");
    await tab.says(`The answer is ${"abcdefg"[right]}`);
    await tab.says("who would have completed a line there");
  }
  await page.press("Next");
  await page.says("You play");
  assert.notEqual(await positionOn(page), position);
  assert.equal((await training(page)).tried, 1);
});

// Every screen can be seen, touched, heard and used by keyboard.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { open, visitor } from "./visitor.js";

const LONG_GAME = "4453343422255566";

/** Each leads on from the one before it. The text is what must then be in view, beside the board. */
const SCREENS = [
  [(page) => page.visit(""), "Tap a column"],
  [(page) => page.playFriend("4455").then(() => page.press("Hint")), "Threaten to win"],
  [(page) => page.playAll("326"), "Player 1 wins!"],
  [(page) => page.press("Share"), "Share this game"],
  [(page) => page.visit("?pos=4453"), "Yellow wins in 18"],
  [(page) => page.press("Why?"), "One plan for Yellow"],
  [(page) => page.press("Forward").then(() => page.press("Forward")), "Here is one of those games"],
  [
    (page) => page.visit(`?pos=${LONG_GAME}&mode=review`).then(() => page.press("Move 3: Red e1, a blunder")),
    /^Red gives away/,
  ],
  [(page) => page.press("Why?"), "e1 throws away the win."],
  [(page) => page.press("Close").then(() => page.paste("44\n55")), "Add all 2 games"],
  [(page) => page.visit("?mode=puzzles"), "You play"],
  [(page) => page.visit("?mode=learn&lesson=odd_threats"), "a threat on an odd row."],
  [(page) => page.press("Try it").then(() => page.column(2).click()), "must take the cell above it"],
  [(page) => page.visit("?mode=learn&lesson=defence").then(() => page.press("Try it")), "Stop that while you can"],
  [(page) => page.column(1).click(), "lets Red win in 2 moves"],
  [(page) => page.visit("?mode=editor").then(() => page.press("d2, empty")), "has nothing under it"],
  [(page) => page.press("Size"), "Columns: 7"],
  [(page) => page.press("Close").then(() => page.menu("Learn")), "lessons done"],
  [(page) => page.menu("My games"), "Save all"],
  [(page) => page.menu("Settings"), "Sound"],
];

/** Whether nothing hides it, from its top to its bottom. */
function isInView(element) {
  const { left, top, bottom } = [...element.getClientRects()].at(-1);
  const owner = element.closest("p, h2, fieldset, .board, a, button, label") ?? element;
  return [top + 3, bottom - 3].every((y) => owner.contains(document.elementFromPoint(left + 24, y)));
}

function smallTargets() {
  const targets = document.querySelectorAll("a, button, summary, select, textarea, input:not(.unseen)");
  const isSmall = (target) => {
    const { width, height } = target.getBoundingClientRect();
    return target.checkVisibility() && Math.min(width, height) < 44;
  };
  return [...targets].filter(isSmall).map((target) => target.outerHTML.slice(0, 160));
}

for (const [width, height, colorScheme] of [
  [360, 640, "light"],
  [667, 375, "dark"],
  [1280, 800, "dark"],
]) {
  test(`every screen fits ${width}x${height}, shows its answer beside the board, and passes axe`, async (t) => {
    const page = await open(t, "", { colorScheme, viewport: { width, height }, hasTouch: width < 1000 });
    for (const [goThere, text] of SCREENS) {
      await goThere(page);
      const answer = page.locator("dialog, main").getByText(text).first();
      await answer.waitFor();
      assert.ok(await answer.evaluate(isInView), `${text} is in view`);
      if ((await page.locator("dialog").count()) === 0) {
        for (const board of await page.locator(".stage .board").all())
          assert.ok(await board.evaluate(isInView), `the board of ${text}`);
      }
      assert.deepEqual(await page.evaluate(smallTargets), [], String(text));
      const widths = await page.$$eval(
        "html, main, .panel, dialog",
        (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length,
      );
      assert.equal(widths, 0, `${text} does not scroll sideways`);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
        String(text),
      );
    }
  });
}

test("a hint does not move its own button", async (t) => {
  const page = await open(t, "", { viewport: { width: 375, height: 553 } });
  await page.playFriend("4455");
  const place = () => page.getByRole("button", { name: "Hint" }).boundingBox();
  const before = await place();
  await page.press("Hint");
  await page.says("Threaten");
  assert.deepEqual(await place(), before);
  assert.ok(await page.locator(".hint").evaluate(isInView));
});

test("the keyboard plays from any control, and a list of moves is one stop", async (t) => {
  const page = await open(t);
  await page.getByRole("button", { name: "Level: more" }).press("Enter");
  await page.keyboard.press("1");
  await page.hasDiscs(2);
  await page.keyboard.press("g");
  await page.hasDiscs(4);
  await page.says("Level 4");
  assert.match(page.field("pos"), /^1.7.$/);

  await page.visit(`?pos=${LONG_GAME}`);
  await page.locator(".moves [aria-current]").focus();
  await page.keyboard.press("ArrowLeft");
  await page.locator(".moves li:nth-last-child(2) :focus").waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".moves :focus").count(), 0);
});

test("motion and sound can be turned off", async (t) => {
  for (const [reducedMotion, sound] of [
    ["no-preference", "On"],
    ["reduce", "Off"],
  ]) {
    const { context, newTab } = await visitor(t, { reducedMotion });
    await context.addInitScript(() => {
      window.notes = 0;
      OscillatorNode.prototype.start = () => window.notes++;
      OscillatorNode.prototype.stop = () => {};
    });
    const page = await newTab("?pos=121212&mode=play");
    await page.menu("Settings");
    await page.press(sound);
    await page.press("Close");
    await page.playAll("1");
    await page.says("You win!");
    const moves = await page.locator(".falling").evaluate((disc) => getComputedStyle(disc).animationName !== "none");
    await page.press("Share");
    assert.deepEqual([moves, await page.evaluate(() => window.notes > 0)], [sound === "On", sound === "On"]);
  }
});

test("the styles need no light-dark(), which Safari lacks before 17.5", () => {
  const [sheet] = readdirSync("dist", { recursive: true }).filter((file) => file.endsWith(".css"));
  assert.doesNotMatch(readFileSync(`dist/${sheet}`, "utf8"), /light-dark\(/);
});

test("the focus stays useful after Start and Delete, and tic-tac-toe's keys are its labels", async (t) => {
  const page = await open(t, "?board=3x3");
  await page.press("A friend");
  await page.getByRole("button", { name: "Start" }).press("Enter");
  await page.locator(".panel:focus").waitFor();
  await page.keyboard.press("5");
  await page.says("Type a letter and then a number");
  await page.keyboard.type("a1");
  await page.getByRole("button", { name: "Cell a1, X" }).waitFor();

  await page.menu("My games");
  await page.getByRole("button", { name: "Delete" }).press("Enter");
  await page.locator(":focus", { hasText: "Undo" }).press("Enter");
  await page.locator("main:focus .game").waitFor();

  await page.visit("?mode=learn&lesson=rules");
  await page.getByRole("button", { name: "Try it" }).press("Enter");
  await page.locator(".panel:focus", { hasText: "You play Red" }).waitFor();
});

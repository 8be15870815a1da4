import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { launch, serve } from "./browser.js";

const browser = await launch();
after(() => browser.close());

async function open(t, query = "", { replaced, ...options } = {}) {
  const [site, context] = [await serve(replaced), await browser.newContext(options)];
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  context.on("request", (request) => request.url().startsWith(site.url) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    site.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(site.url + query);
  return Object.assign(page, { site });
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
const column = (page, number) => page.locator(`[data-column="${number}"]`);
const says = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();
const position = (page) => new URL(page.url()).searchParams.get("pos");
const shown = (page) => page.$$eval("[data-score]", (columns) => columns.map((one) => Number(one.dataset.score)));

async function scores(page, count = 7) {
  await page.waitForFunction((wanted) => document.querySelectorAll("[data-score]").length === wanted, count);
  return shown(page);
}

test("a link shows exact scores, words and the best line", async (t) => {
  const page = await open(t, "?pos=4453");
  assert.deepEqual(await scores(page), [-5, -5, -2, -3, -4, -2, -2]);
  await page.getByRole("button", { name: "Column 3, from the bottom Yellow. loses in 18" }).waitFor();
  await says(page, "verdict", "With best play Red loses in 18.");
  await page.locator("#line .move").nth(1).click();
  assert.match(position(page), /^4453[367].$/);
  const { width, height } = await page.locator(".cell").first().boundingBox();
  assert.ok(Math.abs(width - height) < 3, "a cell is square");
});

test("variations, undo, redo, Back and a reload keep the game", async (t) => {
  const page = await open(t, "?pos=4453");
  await press(page, "Undo");
  await column(page, 1).click();
  assert.equal(position(page), "4451");
  await page.goBack();
  assert.equal(position(page), "445");
  await page.reload();
  assert.deepEqual(await page.locator(".variation").first().innerText(), "1");
  await press(page, "Redo");
  await page.goto(page.site.url);
  await says(page, "status", "Yellow played 1. Red to move.");
  await press(page, "Move 4: Yellow plays 3");
  assert.deepEqual(await scores(page), [-5, -5, -2, -3, -4, -2, -2]);
});

test("a game against the engine, by touch on a phone", async (t) => {
  const page = await open(t, "", { hasTouch: true, viewport: { width: 360, height: 700 } });
  await says(page, "book", "is loaded");
  await page.selectOption("#level", "10");
  await press(page, "Hint");
  await says(page, "advice", "Try 4.");
  for (let move = 0; !(await page.isVisible("#review-game")); move += 1) {
    await page
      .locator('[data-column][aria-disabled="false"]')
      .nth(move % 2)
      .tap();
    await says(page, "status", /Your move|wins/);
    if (move === 0) {
      await page.reload();
      await says(page, "status", "Your move");
      assert.deepEqual([position(page).length, await shown(page)], [2, []]);
    }
  }
  await says(page, "status", "Yellow wins!");
  assert.ok((await page.locator(".winning").count()) >= 4);
  await press(page, "Review this game");
  await press(page, "Try again from here");
  await says(page, "status", "Your move, Red.");
  assert.equal(position(page), "");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the keyboard alone plays tic-tac-toe and another board", async (t) => {
  const page = await open(t, "?pos=&board=3x3");
  assert.deepEqual(await scores(page, 9), Array(9).fill(0));
  await column(page, 1).focus();
  for (const key of ["ArrowDown", "ArrowRight", "Enter", "2", "u", "r"]) await page.keyboard.press(key);
  await says(page, "status", "O played b3. X to move.");
  await page.click("summary");
  for (const [id, value] of Object.entries({ width: "5", height: "4", connect: "7" })) await page.fill(`#${id}`, value);
  await page.keyboard.press("Enter");
  await says(page, "rules-error", "cannot be played");
  await page.fill("#connect", "3");
  await page.keyboard.press("Enter");
  assert.equal(new URL(page.url()).search, "?pos=&board=5x4&connect=3");
  assert.ok(Math.max(...(await scores(page, 5))) > 0);
});

test("why draws threats and follow-up cells", async (t) => {
  const page = await open(t, "?pos=4455");
  await page.click("#why");
  await says(page, "advice", "After c1, Red threatens b1 and f1, and Yellow can block only one.");
  const marked = (kind) => page.$$eval(kind, (marks) => marks.map((mark) => mark.parentNode.dataset.square));
  assert.deepEqual([await marked(".step"), await marked(".key")], [["c1"], ["b1", "f1"]]);
  await page.goto(`${page.site.url}?pos=44763662622324`);
  await page.click("#why");
  await says(page, "advice", "answers each move in the same column");
  assert.ok((await marked(".answer")).length > 3);
});

test("a pasted game is reviewed, and bad text stays text and loses nothing", async (t) => {
  const page = await open(t, "?pos=44&mode=review");
  const paste = async (text) => {
    await page.fill("#pasted", text);
    await press(page, "Review it");
  };
  await paste("44 <img src=x>");
  await says(page, "paste-error", "move 3, '<img'");
  assert.deepEqual([position(page), await page.inputValue("#pasted")], ["44", "44 <img src=x>"]);
  await page.goto(`${page.site.url}?pos=4<b>8`);
  await says(page, "link-error", "'4<b>8'");
  await says(page, "status", "Yellow played 4.");
  for (const text of ["https://connect4.gamesolver.org/en/?pos=4453", '[Event "?"]\n\n1. d1 d2 2. e1 c1 *']) {
    await paste("1");
    await paste(text);
    await says(page, "report", "Blunder at move 3: Red played 5. Best was 4.");
  }
  assert.deepEqual(await page.locator(".accuracy b").allInnerTexts(), ["50%", "100%"]);
  await paste("7/7/7/7/3y3/2yrr2 r");
  await page.reload();
  assert.deepEqual(await scores(page), [-5, -5, -2, -3, -4, -2, -2]);
});

const withoutSuspending = `delete WebAssembly.Suspending; delete WebAssembly.promising; ${readFileSync("dist/engine.js")}`;
for (const [name, replaced] of Object.entries({ stop: {}, "a new worker": { "engine.js": withoutSuspending } })) {
  test(`guesses are marked, and a new position ends the search by ${name}`, async (t) => {
    const page = await open(t, "?pos=5&board=9x7", { replaced });
    await page.locator('[data-kind="guess"]').nth(8).waitFor();
    assert.deepEqual(await shown(page), []);
    await page.click("summary");
    await press(page, "Usual board");
    // The old search would take half a minute.
    page.setDefaultTimeout(20_000);
    assert.deepEqual(await scores(page), [-2, -1, 0, 1, 0, -1, -2]);
    assert.equal(await page.locator('[data-kind="guess"]').count(), 0);
  });
}

test("another site can speak the protocol to the worker", async (t) => {
  const page = await open(t, "embed.html", { replaced: { "embed.html": "<!doctype html>" } });
  const lines = await page.evaluate(() => {
    const [engine, heard] = [new Worker("engine.js"), []];
    engine.postMessage("uci\nsetoption name Board value 9x7\ngo infinite");
    return new Promise((resolve) => {
      engine.onmessage = ({ data }) => {
        heard.push(data);
        if (data.startsWith("info depth 6")) engine.postMessage("stop");
        if (data.startsWith("bestmove")) resolve(heard);
      };
    });
  });
  assert.ok(lines.includes("uciok"));
  assert.match(lines.at(-1), /^bestmove P@[a-i]1$/);
});

test("simd128 searches the same tree as the other tiers", async (t) => {
  const page = await open(t, "embed.html", { replaced: { "embed.html": "<!doctype html>" } });
  const report = await page.evaluate(() => {
    const engine = new Worker("engine.js");
    engine.postMessage("setoption name OwnBook value false\nposition 226744515337\ngo nodes 100000000");
    return new Promise((resolve) => {
      engine.onmessage = ({ data }) => data.includes(" wdl ") && resolve(data);
    });
  });
  assert.match(report, / nodes 10464 /);
});

for (const [file, contents, message] of [
  ["fourline.wasm", null, /engine failed.*404/],
  ["engine.js", null, /engine failed/],
  ["7x6.book", null, /book failed.*404/],
  ["7x6.book", "<html>", /book failed.*not a Fourline book/],
]) {
  test(`the page says so when ${file} is ${contents ? "wrong" : "missing"}`, async (t) => {
    const page = await open(t, "?pos=11224455", { replaced: { [file]: contents } });
    await says(page, "trouble", message);
    if (file === "7x6.book") assert.deepEqual(await scores(page), [-4, -4, 17, 3, -2, 16, 16]);
  });
}

test("after one visit it works offline", async (t) => {
  const page = await open(t);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  page.site.close();
  await page.goto(`${page.site.url}?pos=4453`);
  await says(page, "book", "is loaded");
  assert.deepEqual(await scores(page), [-5, -5, -2, -3, -4, -2, -2]);
});

test("what a visitor stored with version 1 opens whole", async (t) => {
  const page = await open(t, "blank.html", { replaced: { "blank.html": "<!doctype html>" } });
  const sample = readFileSync("../tests/samples/web-v1.json", "utf8");
  await page.evaluate((text) => localStorage.setItem("fourline", text), sample);
  await page.goto(page.site.url);
  await says(page, "status", "Yellow to move");
  assert.deepEqual(JSON.parse(await page.evaluate(() => localStorage.getItem("fourline"))), JSON.parse(sample));
});

test("all that comes before the book is small", () => {
  const files = ["index.html", "style.css", "page.js", "engine.js", "icon.svg", "fourline.wasm", "fourline.wasm"];
  assert.ok(files.reduce((bytes, file) => bytes + gzipSync(readFileSync(`dist/${file}`)).length, 0) < 1.5e6);
});

for (const [colorScheme, width] of [
  ["light", 360],
  ["dark", 1280],
]) {
  test(`every mode is accessible and fits, ${colorScheme} and ${width} wide`, async (t) => {
    const page = await open(t, "?pos=45441414", { colorScheme, viewport: { width, height: 800 } });
    await page.evaluate(axe.source);
    await page.click("summary");
    for (const [mode, ready] of Object.entries({ Analyse: "#line .move", Review: "#report li", Play: "#hint" })) {
      await press(page, mode);
      await page.locator(ready).first().waitFor();
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  });
}

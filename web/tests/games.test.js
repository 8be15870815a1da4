// No game is lost or changed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { becomes, open, visitor } from "./visitor.js";

const sample = (name) => readFileSync(`../tests/samples/${name}`, "utf8");

test("two tabs play two games, and neither a reload nor a setting in one touches the other", async (t) => {
  const { newTab } = await visitor(t);
  const [first, second] = [await newTab(), await newTab()];
  await first.playFriend("445");
  await second.column(1).click();
  await second.hasDiscs(2);
  await first.menu("Settings");
  await first.press("Dark");
  await second.locator('html[data-theme="dark"]').waitFor();
  await first.reload();
  await first.says("Player 2’s turn");
  await first.playAll("3");
  await second.close();

  const [friends, against] = await first.stored();
  assert.deepEqual(
    [friends.moves, friends.seats.map((seat) => seat.computer)],
    [
      [3, 3, 4, 2],
      [null, null],
    ],
  );
  assert.deepEqual([against.moves.length, against.seats[1].computer], [2, { level: 3, strategy: "best" }]);
});

test("one game in two tabs stays one game, with one reply to each move", async (t) => {
  const { newTab } = await visitor(t);
  const first = await newTab();
  await first.column(4).click();
  await first.hasDiscs(2);
  const second = await newTab(new URL(first.url()).search);
  await second.column(1).click();
  for (const page of [first, second]) {
    await page.hasDiscs(4);
    await page.says("Your turn");
  }
  assert.deepEqual(await first.storedLines(), [second.field("pos")]);
});

test("a new game, a link and a pasted game each leave the others in the list", async (t) => {
  const page = await open(t);
  await page.playFriend("12");
  await page.press("New");
  await page.press("Tic-tac-toe");
  await page.playAll("5");
  await page.visit("?pos=44533422");
  await page.press("Back");
  await page.playAll("7");
  await becomes(async () => (await page.storedLines())[2], "44533422 44533427");
  await page.visit(`?pos=1234567&id=${page.field("id")}`);
  await page.paste("4453");
  await page.says("c1 is best");
  await page.visit("?pos=1234567");
  await becomes(page.storedLines, ["12", "5", "44533422 44533427", "1234567", "4453"]);

  await page.menu("My games");
  assert.equal(await page.locator(".game").count(), 5);
  await page.press("Carry on");
  await page.says("Player 1’s turn");
  assert.equal(page.field("pos"), "12");
});

test("looking back changes nothing, and a rematch swaps sides and keeps the score", async (t) => {
  const page = await open(t, "?pos=121212&mode=play");
  await page.playAll("1");
  await page.says("You win!");
  assert.equal(await page.locator(".winning-line .bar").count(), 1);
  const won = await page.stored();
  await page.press("Move 5: Red a3");
  await page.keyboard.press("ArrowLeft");
  await page.hasDiscs(4);
  await page.column(5).click({ force: true });
  await page.says("You win!");
  await page.column(5).click({ force: true });
  await page.says("The game is over.");
  assert.deepEqual(await page.stored(), won);

  await page.getByRole("button", { name: "Rematch" }).dblclick();
  await page.says(/Games won: [01]–1/);
  await page.locator('.player[data-player="2"]', { hasText: "You" }).waitFor();
  await becomes(async () => (await page.stored()).length, 2);
  const [before, ...later] = await page.stored();
  assert.deepEqual([before, later.length], [won[0], 1]);
});

test("analysing a game changes neither its moves nor its players, and Undo loses nothing", async (t) => {
  const page = await open(t);
  await page.column(4).click();
  await page.hasDiscs(2);
  const moves = page.field("pos");
  await page.menu("Analyse");
  await page.playAll("1");
  await page.keyboard.press("Home");
  await page.playAll("7");
  await page.menu("Play");
  await page.says("Your turn");
  await page.locator('.player[data-player="1"]', { hasText: "You" }).waitFor();
  assert.deepEqual(await page.storedLines(), [`${moves} ${moves}1 7`]);
  await page.press("Undo");
  await page.hasDiscs(0);
  assert.deepEqual(await page.storedLines(), [` ${moves}1 7`]);
});

test("a review stays while you try other moves", async (t) => {
  const page = await open(t, "?pos=4453&mode=review&ply=2");
  await page.says("Move 3: e1 is a blunder");
  await page.playAll("4");
  await page.says("Yellow to move");
  await page.says("1 of 2 moves best");
  await page.press("Back to the game");
  await page.says("Red gives away the win. Best was d3.");
  await page.keyboard.press("End");
  await page.playAll("1");
  await becomes(page.storedLines, ["4453 444 44531"]);
  await page.reload();
  await page.says("Back to the game");
  await page.says("1 of 2 moves best");
  assert.deepEqual(await page.storedLines(), ["4453 444 44531"]);
});

test("a double click is one move, and a tap that is no move is answered", async (t) => {
  const page = await open(t);
  await page.press("A friend");
  await page.column(4).dblclick();
  await page.hasDiscs(1);
  await page.playAll("144444");
  await page.column(4).click({ force: true });
  await page.says("That column is full.");
  assert.deepEqual(await page.storedLines(), ["4144444"]);
});

test("a game can be saved and opened again, and a deletion can be undone", async (t) => {
  const page = await open(t);
  await page.press("A friend");
  await page.getByLabel("First player").fill('<b>"Ann"]');
  await page.playAll("1212121");
  await page.menu("My games");
  await page.says('<b>"Ann"] wins!');
  const saving = page.waitForEvent("download");
  await page.press("As PGN");
  const file = await (await saving).path();
  await page.press("Delete");
  await becomes(page.storedLines, []);
  await page.press("Undo");
  await becomes(page.storedLines, ["1212121"]);

  await page.press("Open");
  await page.setInputFiles("[type=file]", file);
  await page.says('<b>"Ann"] against Player 2. <b>"Ann"] won');
  assert.equal(page.field("pos"), "1212121");
});

test("full storage is reported, and what it refused is stored once there is room", async (t) => {
  const page = await open(t);
  await page.playFriend("4");
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.makeRoom = () => Object.assign(IDBObjectStore.prototype, { put });
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await page.playAll("45");
  await page.says("no room left");
  assert.deepEqual(await page.storedLines(), ["4"]);
  await page.evaluate(() => void window.makeRoom());
  await page.menu("Settings");
  await page.press("Off");
  await becomes(page.storedLines, ["445"]);
  await page.getByText("no room left").waitFor({ state: "detached" });
});

test("refused storage is reported, and the game goes on", async (t) => {
  const { context, newTab } = await visitor(t);
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException("", "SecurityError");
    };
    Object.defineProperties(window, { indexedDB: { get }, localStorage: { get } });
  });
  const page = await newTab();
  await page.says("will not let the page save");
  await page.column(4).click();
  await page.hasDiscs(2);
});

test("a saved PGN opens on another device with every line, and adds to a game that is there", async (t) => {
  const page = await open(t, "?pos=");
  await page.paste("1. d1 d2 (1... e1 2. c1) 2. e1 (2. a1) *");
  await becomes(page.storedLines, ["445 453 441"]);
  await page.paste("1. d1 (1. g1) d2 2. e1 (2. a1 a2) *");
  await becomes(page.storedLines, ["445 453 7 4411"]);

  await page.menu("My games");
  const [download] = await Promise.all([page.waitForEvent("download"), page.press("As PGN")]);
  const elsewhere = await open(t, "?pos=");
  await elsewhere.paste(readFileSync(await download.path(), "utf8"));
  await becomes(elsewhere.storedLines, ["445 7 453 4411"]);
});

async function withVersion1(t, text, query = "") {
  const page = await open(t, "manifest.json");
  await page.evaluate((saved) => localStorage.setItem("fourline", saved), text);
  await page.visit(query);
  return page;
}

test("what version 1 stored opens whole, and only once", async (t) => {
  const page = await withVersion1(t, sample("web-v1.json"));
  await page.says("Player 2’s turn");
  await page.says("9 × 7 board · 5 in a line wins");
  await page.reload();
  await page.hasDiscs(3);
  assert.deepEqual(await page.storedLines(), ["554 5543 51"]);
  const [{ theme, setup }] = await page.stored("preferences");
  assert.deepEqual([theme, setup.opponent, setup.level, setup.strategy], ["dark", "friend", 7, "classic"]);
});

test("version 1's analysis keeps its line, and a link does not replace it", async (t) => {
  const saved = {
    ...JSON.parse(sample("web-v1.json")),
    address: "?pos=4",
    start: "pos=",
    lines: [[0], [3, 3], [3, 3]],
  };
  const page = await withVersion1(t, JSON.stringify(saved), "?pos=7");
  await becomes(page.storedLines, ["44 1", "7"]);
});

test("what is damaged is reported in plain words, and kept", async (t) => {
  const damaged = sample("web-v1.json").replace(/"lines":.*\]\]/, '"lines":5');
  const page = await withVersion1(t, damaged, "?mode=games");
  await page.says("1 saved game is damaged");
  assert.equal(await page.evaluate(() => localStorage.getItem("fourline")), damaged);
});

async function withStores(t, stores, version) {
  const page = await open(t, "manifest.json");
  await page.evaluate(
    async ([contents, number]) => {
      const request = indexedDB.open("fourline", number);
      request.onupgradeneeded = () => {
        for (const [name, values] of Object.entries(contents)) {
          const store = request.result.createObjectStore(name);
          for (const [key, value] of Object.entries(values)) store.put(value, key);
        }
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
      request.result.close();
    },
    [stores, version],
  );
  await page.visit("?mode=games");
  return page;
}

test("damaged values of version 2 are kept, and do not hide the others", async (t) => {
  const stores = JSON.parse(sample("web-v2.json"));
  stores.games.a.moves = [9];
  stores.games.b.variations = null;
  stores.progress.mine.training.rating = 1;
  const page = await withStores(t, stores, 2);
  await page.says("2 saved games are damaged");
  assert.equal(await page.locator(".game").count(), 1);
  await page.menu("Puzzles");
  await page.press("Skip");
  await page.says("0 of 1");
  assert.deepEqual(
    [await page.stored(), (await page.stored("progress"))[1]],
    [Object.values(stores.games), stores.progress.mine],
  );
});

for (const version of [2, 3])
  test(`what version ${version} stored opens whole`, async (t) => {
    const stores = JSON.parse(sample(`web-v${version}.json`));
    const page = await withStores(t, stores, version);
    for (const words of [
      "You against Computer (level 5)",
      "Not finished, 2 moves · 1 other line",
      "Bo won (time forfeit)",
      "9 × 7 board",
    ]) {
      await page.says(words);
    }
    await page.menu("Learn");
    await page.says("1 of 11 lessons done");
    await page.menu("Play");
    await page.says("Level: 5");
    for (const [name, values] of Object.entries(stores))
      assert.deepEqual(await page.stored(name), Object.values(values));
  });

test("best play is looked at beside a game, and never becomes it", async (t) => {
  for (const mode of ["review", "analyse"]) {
    const page = await open(t, `?pos=44536712&mode=${mode}`);
    await page.getByRole("radio", { name: "Analyse" }).click();
    await page.says("Best play from here");
    await page.locator(".best-line button").first().click();
    await page.hasDiscs(9);
    await page.press("Review");
    await page.says("Back to the game");
    await becomes(async () => (await page.storedLines()).map((lines) => lines.split(" ")[0]), ["44536712"]);
  }
});

test("a double click on a game's Review plays no move", async (t) => {
  const page = await open(t, "?pos=4453", { viewport: { width: 1280, height: 800 } });
  await becomes(page.storedLines, ["4453"]);
  await page.menu("My games");
  await page.locator(".game").getByText("Analyse").dblclick();
  await page.scores();
  assert.deepEqual([await page.discs(), await page.storedLines()], [4, ["4453"]]);
});

test("a game that is deleted stays deleted, though another tab is playing it", async (t) => {
  const { newTab } = await visitor(t);
  const watching = await newTab();
  await watching.press("Just watch");
  await watching.press("Start");
  const list = await newTab("?mode=games");
  await list.press("Delete");
  await watching.says("has been deleted in another tab");
  await watching.waitForTimeout(1500);
  assert.deepEqual(await list.stored(), []);
  await watching.press("Bring it back");
  await list.says("Not finished");
});

test("a game has one rematch, none is stored before its first move, and any that is unfinished is offered", async (t) => {
  const page = await open(t);
  await page.press("Start");
  await page.says("Your turn");
  await page.press("New");
  await page.playFriend("77");
  await page.press("New");
  await page.playAll("1212121");
  for (const move of ["4", "5"]) {
    await page.press("Rematch");
    await page.says(/’s turn/);
    await page.playAll(move);
    await page.goBack();
  }
  await becomes(page.storedLines, ["77", "1212121", "45"]);
  await page.press("Rematch");
  await page.playAll("45454");
  await page.says("wins!");
  await page.visit("");
  await page.getByRole("link", { name: "Carry on Player 1 against Player 2, 2 moves" }).click();
  await page.hasDiscs(2);
});

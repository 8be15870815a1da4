// Taking everything to another device.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { becomes, open, visitor } from "./visitor.js";

const SAMPLE = readFileSync("../tests/samples/backup-v1.json", "utf8");

const everything = async (page) => ({
  games: await page.stored(),
  preferences: (await page.stored("preferences"))[0],
  progress: (await page.stored("progress"))[0],
});

async function saveAll(page) {
  await page.menu("My games");
  const [download] = await Promise.all([page.waitForEvent("download"), page.press("Save all")]);
  return readFileSync(await download.path());
}

async function take(page, contents, words) {
  await page.menu("My games");
  await page.press("Open");
  await page.setInputFiles("[type=file]", { name: "mine.json", mimeType: "text/plain", buffer: Buffer.from(contents) });
  await page.says(words);
  await page.press("Close");
}

test("version 1 of the backup opens whole, however it was saved, and is written again the same", async (t) => {
  const { fourline_backup, ...contents } = JSON.parse(SAMPLE);
  const page = await open(t, "?mode=games");
  await take(page, SAMPLE, "4 games added.");
  assert.deepEqual(await everything(page), contents);
  const indented = `\ufeff${JSON.stringify(JSON.parse(SAMPLE), null, 2).replaceAll("\n", "\r\n")}`;
  for (const resaved of [indented, Buffer.from(indented, "utf16le")]) await take(page, resaved, "4 were here already");
  assert.deepEqual(await everything(page), contents);
  assert.deepEqual(JSON.parse(await saveAll(page)), { fourline_backup, ...contents });
});

test("a damaged or later backup names its cause, and changes nothing", async (t) => {
  const page = await open(t, "?mode=games");
  await take(page, SAMPLE.slice(0, 900), "cut short");
  await take(page, SAMPLE.replace('"moves":[4,4]', '"moves":[4,44]'), "damaged, at games.2");
  await take(page, SAMPLE.replace('"created":1798700000000', '"created":1e99'), "damaged, at games.0");
  await take(page, SAMPLE.replace('"rating":800', '"rating":1'), "damaged, at progress.training");
  await take(page, SAMPLE.replace('"fourline_backup":1', '"fourline_backup":2'), "has version 2");
  assert.deepEqual(await everything(page), { games: [], preferences: undefined, progress: undefined });
});

test("two devices that have both gone on lose nothing, and end up alike", async (t) => {
  const [phone, laptop] = [await open(t), await open(t, "?mode=games")];
  await phone.playFriend("44");
  await phone.press("New");
  await phone.playAll("44");
  await take(laptop, await saveAll(phone), "2 games added.");
  const carryOn = async (page, index, columns) => {
    await page.visit(`?pos=44&mode=play&id=${(await page.stored())[index].id}`);
    await page.playAll(columns);
  };
  await carryOn(phone, 0, "1");
  await carryOn(laptop, 0, "2");
  await carryOn(laptop, 1, "33");
  await laptop.visit("?mode=puzzles");
  await laptop.press("Skip");
  await laptop.says("0 of 1");

  const [fromPhone, fromLaptop] = [await saveAll(phone), await saveAll(laptop)];
  await take(phone, fromLaptop, "1 game added");
  await take(laptop, fromPhone, "1 game added");
  await take(laptop, await saveAll(phone), "0 games added");
  await take(phone, fromPhone, "0 games added");
  for (const page of [phone, laptop]) {
    assert.deepEqual((await page.storedLines()).sort(), ["441", "442", "4433"].sort());
    assert.equal((await page.stored("progress"))[0].training.tried, 1);
  }
});

test("all the games of a PGN are taken in at once, equal ones too, and only once", async (t) => {
  const page = await open(t, "?mode=games");
  const pgn = ["1. d1 d2 *", "1. a1 (1. b1) *", "1. d1 d2 *"].map((moves) => `[White "Al"]\n\n${moves}\n\n`).join("");
  for (const words of ["3 games added.", "0 games added, and 3 were here already."]) {
    await page.paste(pgn);
    await page.press("Add all 3 games");
    await page.says(words);
    await page.press("See my games");
    assert.deepEqual((await page.storedLines()).sort(), ["1 2", "44", "44"]);
  }
});

test("the browser is asked to keep the storage once there is something in it", async (t) => {
  const { context, newTab } = await visitor(t);
  await context.addInitScript(() => {
    window.asked = 0;
    if (navigator.storage) navigator.storage.persist = async () => ++window.asked > 0;
  });
  const page = await newTab("?mode=games");
  await page.says("This browser may clear your games");
  await page.menu("Play");
  await page.playFriend("44");
  await page.menu("My games");
  await page.says("This browser has agreed to keep");
  await becomes(() => page.evaluate(() => window.asked), 1);
});

test("a finished game stays finished, though a later copy has its end only as a line that was tried", async (t) => {
  const backup = JSON.parse(SAMPLE);
  const end = [0, 1, 0, 1, 0, 1, 0];
  const finished = { ...backup.games[0], moves: end, variations: [] };
  const analysed = { ...finished, moves: end.slice(0, 6), variations: [end], changed: finished.changed + 1 };
  for (const order of [
    [finished, analysed],
    [analysed, finished],
  ]) {
    const page = await open(t, "?mode=games");
    for (const game of order) await take(page, JSON.stringify({ ...backup, games: [game] }), "Done");
    assert.deepEqual(await page.storedLines(), ["1212121"]);
  }
});

// A visitor enters a board, leaves the daily puzzle open overnight, and moves to a fresh browser.

import { newTab, post, until } from "./frames.js";

const DAY = 24 * 60 * 60 * 1000;

const board = (tab) => String(tab.all("[data-column]").map((column) => column.getAttribute("aria-label")));

function finished(request) {
  return new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
  );
}

async function everything() {
  const database = await finished(indexedDB.open("fourline"));
  const read = (name) => finished(database.transaction(name).objectStore(name).getAll());
  const stores = await Promise.all(["games", "preferences", "progress"].map(read));
  database.close();
  return stores;
}

async function enterBoard(tab) {
  for (const [discs, cell] of [
    [1, "d1"],
    [1, "d1"],
    [2, "e1"],
    [2, "e1"],
    [3, "c1"],
    [4, "d2"],
  ]) {
    const button = await tab.find(`button[data-cell="${cell}"]`);
    const before = button.getAttribute("aria-label");
    button.click();
    await until("a disc", () => button.getAttribute("aria-label") !== before);
    await tab.hasDiscs(discs);
  }
  await tab.press("Yellow’s turn");
  await tab.find("p", "That board is possible");
  (await tab.find(".tools button", "Analyse")).click();
  const verdict = (await tab.find("h2", "wins in")).textContent;
  const shapes = tab.all(".stage circle.stamp").map((stamp) => getComputedStyle(stamp).display !== "none");
  return { verdict, isRed: shapes };
}

async function solveNextDay(tab) {
  await tab.press("Puzzles");
  await tab.press("Today’s puzzle");
  await tab.find(".figure", "Everybody gets");
  const yesterdays = board(tab);
  const { contentWindow } = tab.frame;
  contentWindow.Date = class extends Date {
    constructor(...parts) {
      super(...(parts.length > 0 ? parts : [Date.now() + DAY]));
    }
  };
  await until("the next day's puzzle", () => tab.all(".figure").length > 0 && board(tab) !== yesterdays);
  while (!tab.all("h2").some((title) => title.textContent === "You got there")) {
    for (const words of ["", "Look at", "Try "]) {
      await tab.press("Hint");
      await tab.find(".hint", words);
    }
    const column = (await tab.find(".mark.move")).dataset.cell.charCodeAt(0) - "a".charCodeAt(0) + 1;
    const discs = tab.all(".stage .piece").length;
    await tab.play([column]);
    await until(
      "a verdict",
      () => tab.all(".stage .piece").length === discs + 2 || tab.all('[data-mood="happy"]').length > 0,
    );
  }
  await tab.find(".figure", "1 day in a row");
}

async function leave() {
  const tab = newTab("?mode=editor");
  const entered = await enterBoard(tab);
  await solveNextDay(tab);
  await tab.press("Play");
  await tab.press("A friend");
  await tab.find("input[type=text]");
  await tab.play("445");

  let saved;
  const { URL, HTMLAnchorElement } = tab.frame.contentWindow;
  await tab.press("My games");
  URL.createObjectURL = (blob) => {
    saved = blob;
  };
  HTMLAnchorElement.prototype.click = () => {};
  await tab.press("Save all");
  return { entered, backup: await saved.text(), stored: await everything() };
}

async function arrive(backup) {
  const tab = newTab("?mode=games");
  const outcomes = [];
  for (const _ of ["once", "again"]) {
    await tab.press("Open");
    const input = await tab.find("[type=file]");
    const files = new DataTransfer();
    files.items.add(new File([backup], "backup.json"));
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
    outcomes.push((await tab.find("dialog .headline p")).textContent.split(".")[0]);
    await tab.press("See my games");
    await until("the list", () => tab.all("dialog").length === 0);
  }
  return { outcomes, stored: await everything() };
}

const backup = await fetch("backup.json");
post("/report", await (backup.ok ? arrive(await backup.text()) : leave()).catch((error) => String(error)));

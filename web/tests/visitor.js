// A visitor with a browser of their own, and what they can do and see.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, serve } from "./browser.js";

const browser = await launch();
after(() => browser.close());

function withHabits(page) {
  const press = (name) => {
    const named = (role) => page.getByRole(role, { name, exact: true });
    return named("button").or(named("link")).or(named("radio")).last().click();
  };
  const column = (number) => page.locator(`[data-column="${number}"]`);
  const says = (text) => page.locator("main, dialog").getByText(text).first().waitFor();
  const discs = () => page.locator(".stage .piece").count();
  const hasDiscs = (count) =>
    page.waitForFunction((wanted) => document.querySelectorAll(".stage .piece").length === wanted, count);
  return Object.assign(page, {
    press,
    column,
    says,
    discs,
    hasDiscs,
    field: (name) => new URL(page.url()).searchParams.get(name),
    menu: (name) => page.getByRole("navigation").getByText(name).click(),
    /** Plays each column of a text such as "4453", where nobody replies. */
    async playAll(columns) {
      for (const number of columns) {
        await column(number).waitFor();
        const before = await discs();
        await column(number).click();
        await hasDiscs(before + 1);
      }
    },
    async playFriend(columns) {
      await press("A friend");
      await page.playAll(columns);
    },
    async skip() {
      await press("Skip");
      await press("Next");
    },
    async paste(text) {
      await press("Open");
      await page.getByLabel("Paste moves").fill(text);
      await press("Open it");
    },
    async scores(count = 7) {
      await page.waitForFunction((wanted) => document.querySelectorAll("[data-score]").length === wanted, count);
      return page.$$eval("[data-score]", (columns) => columns.map((one) => Number(one.dataset.score)));
    },
    /** What one of the database's stores has, in the order in which it was made. */
    stored: (name = "games") =>
      page.evaluate(async (store) => {
        const result = (request) =>
          new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
        const database = await result(indexedDB.open("fourline"));
        const values = await result(database.transaction(store).objectStore(store).getAll());
        database.close();
        return values.sort((one, other) => one.created - other.created);
      }, name),
    /** Each stored game's moves, and then its variations, as columns from 1. */
    async storedLines() {
      const text = (line) => line.map((move) => move + 1).join("");
      return (await page.stored()).map(({ moves, variations }) => [moves, ...variations].map(text).join(" "));
    },
  });
}

/** No page may throw, or ask for anything from another site. */
export async function visitor(t, { folder, ...options } = {}) {
  const site = await serve(folder);
  const context = await browser.newContext({ serviceWorkers: "block", reducedMotion: "reduce", ...options });
  const faults = [];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (thrown) => faults.push(thrown.error().stack));
  context.on("request", (request) => request.url().includes(new URL(site.url).origin) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    site.close();
    assert.deepEqual(faults, []);
  });
  async function newTab(query = "") {
    const page = withHabits(await context.newPage());
    page.visit = (address) => page.goto(site.url + address);
    await page.visit(query);
    return page;
  }
  return { site, context, newTab };
}

export async function open(t, query, options) {
  return (await visitor(t, options)).newTab(query);
}

/** Waits until `read` gives `expected`, since a store or another tab takes a moment. */
export async function becomes(read, expected) {
  for (let tries = 0; ; tries += 1) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (tries > 300) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

// Opens a built site in Chromium, and prints the scores that it shows: node tests/show-scores.js FOLDER POSITION

import { launch, serve } from "./browser.js";

const [folder, position] = process.argv.slice(2);
const [browser, site] = [await launch(), await serve(folder)];
try {
  const page = await browser.newPage();
  await page.goto(`${site.url}?pos=${position}`);
  await page.locator("[data-score]").nth(6).waitFor();
  console.log(await page.$$eval("[data-score]", (columns) => columns.map((column) => column.dataset.score).join(" ")));
} finally {
  await browser.close();
  site.close();
}

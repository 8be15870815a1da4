// Times the site in Chromium: npm run bench -- PATH_OF_FOURLINE

import { execFileSync } from "node:child_process";
import { launch, serve } from "./browser.js";

const native = (words, input = "") => execFileSync(process.argv[2], words.split(" "), { input, encoding: "utf8" });
const openings = (plies, count) => native(`openings --plies ${plies} --value any --count ${count}`).trim().split("\n");

const [browser, site] = [await launch(), await serve()];

// From a change of the address to the last score, with the page's own drawing.
const positions = Array.from({ length: 28 }, (_, index) => openings(index + 3, 36))
  .flat()
  .sort(() => Math.random() - 0.5);
async function timeAll([all, between]) {
  const show = (query) => {
    history.replaceState(null, "", query);
    dispatchEvent(new PopStateEvent("popstate"));
  };
  const taken = [];
  for (const position of all) {
    show(between);
    await new Promise((resolve) => setTimeout(resolve, 45));
    const start = performance.now();
    show(`?pos=${position}`);
    await new Promise((resolve) => {
      const isShown = () => document.querySelectorAll(".stage .piece").length === position.length;
      const isOpen = () => document.querySelector('[data-column][aria-disabled="false"]:not([data-score])');
      const observer = new MutationObserver(() => isShown() && !isOpen() && resolve(observer.disconnect()));
      observer.observe(document.body, { attributes: true, childList: true, subtree: true });
    });
    taken.push(performance.now() - start);
  }
  return taken.sort((a, b) => a - b);
}

for (const [from, between] of Object.entries({ "an empty analysis": "?pos=", "the Play screen": "?mode=play" })) {
  // Each run has a visitor of its own, so that the solver has seen none of the positions.
  const page = await browser.newPage();
  await page.goto(`${site.url}?pos=`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const times = await page.evaluate(timeAll, [positions, between]);
  const at = (share) => `${times[Math.floor(share * (times.length - 1))].toFixed(0)} ms`;
  console.log(`${times.length} positions, each after ${from}: median ${at(0.5)}, 99% ${at(0.99)}, worst ${at(1)}`);
  await page.close();
}
await browser.close();
site.close();

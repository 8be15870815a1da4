// Times the site in Chromium: npm run bench -- PATH_OF_FOURLINE

import { execFileSync } from "node:child_process";
import { launch, serve } from "./browser.js";

const native = (words, input = "") => execFileSync(process.argv[2], words.split(" "), { input, encoding: "utf8" });
const openings = (plies, count) => native(`openings --plies ${plies} --value any --count ${count}`).trim().split("\n");

const [browser, site] = [await launch(), await serve()];
const page = await browser.newPage();
await page.goto(`${site.url}?pos=`);
await page.waitForFunction(() => navigator.serviceWorker.controller);

// From a change of the address to the last score, with the page's own drawing.
const positions = Array.from({ length: 28 }, (_, index) => openings(index + 3, 36))
  .flat()
  .sort(() => Math.random() - 0.5);
const times = await page.evaluate(async (all) => {
  const taken = [];
  for (const position of all) {
    const start = performance.now();
    history.replaceState(null, "", `?pos=${position}`);
    window.onpopstate();
    await new Promise((resolve) => {
      const isScored = () => !document.querySelector('[data-column][aria-disabled="false"]:not([data-score])');
      const observer = new MutationObserver(() => isScored() && resolve(observer.disconnect()));
      observer.observe(document.getElementById("board"), { attributes: true, subtree: true });
    });
    taken.push(performance.now() - start);
    document.getElementById("new").click();
    await new Promise((resolve) => setTimeout(resolve, 45));
  }
  return taken.sort((a, b) => a - b);
}, positions);
const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(0);
console.log(`every column of ${times.length} positions: median ${at(0.5)} ms, 99% ${at(0.99)} ms, worst ${at(1)} ms`);

const hard = openings(6, 12).map((moves) => `position ${moves}\nsolve\n`);
const commands = `setoption name OwnBook value false\n${hard.join("")}`;
const start = performance.now();
const expected = native("--board 7x6", commands).trim().split("\n");
const nativeTime = performance.now() - start;
const [scores, wasmTime] = await page.evaluate((text) => {
  const [engine, heard, begun] = [new Worker("engine.js"), [], performance.now()];
  engine.postMessage(`${text}isready`);
  return new Promise((resolve) => {
    engine.onmessage = ({ data }) => {
      if (data.startsWith("score")) heard.push(data);
      if (data === "readyok") resolve([heard, performance.now() - begun]);
    };
  });
}, commands);
if (scores.join() !== expected.join()) throw new Error(`the scores differ: ${scores} and ${expected}`);
console.log(
  `the solver takes ${(wasmTime / nativeTime).toFixed(2)} times as long as the native ${nativeTime.toFixed(0)} ms`,
);
await browser.close();
site.close();

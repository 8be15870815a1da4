// Times the packed package beside the native build, in Node and in each browser: npm run bench -- PATH_OF_FOURLINE

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { BROWSERS, reportOf, serve } from "./browsers.js";
import { newProject } from "./project.js";

const native = (words, input = "") => execFileSync(process.argv[2], words.split(" "), { input, encoding: "utf8" });
const positions = native("openings --plies 6 --value any --count 60 --seed 1").trim().split("\n");

const root = newProject();
await build({ root, base: "./", logLevel: "warn", build: { rolldownOptions: { input: join(root, "bench.html") } } });
const { measure } = await import(pathToFileURL(join(root, "bench.js")));

console.log("| Where | Native | Solving | Longest stop |\n|---|--:|--:|--:|");
for (const place of ["Node", ...Object.keys(BROWSERS)]) {
  const start = performance.now();
  const lines = native("solve --no-book --threads 1", positions.join("\n")).trim().split("\n");
  const nativeTime = performance.now() - start;
  const { scores, time, longestStop } =
    place === "Node"
      ? await measure(positions)
      : await reportOf(place, await serve(join(root, "dist")), `bench.html?positions=${positions}`);
  assert.deepEqual(
    positions.map((position, index) => `${position} ${scores[index]}`),
    lines,
  );
  const cells = [
    `${(nativeTime / 1000).toFixed(1)} s`,
    `${(time / nativeTime).toFixed(2)}x`,
    `${longestStop.toFixed(0)} ms`,
  ];
  console.log(`| ${place} | ${cells.join(" | ")} |`);
}

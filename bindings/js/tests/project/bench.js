// The page of `tests/bench.js`.

import { Analyzer, Position } from "fourline";

async function solving(positions) {
  const analyzer = await Analyzer.load({ book: false });
  const start = performance.now();
  const scores = [];
  for (const position of positions) scores.push(await analyzer.score(position));
  return { scores, time: performance.now() - start };
}

/** The time from an abort until the same worker has answered something else. */
async function stopping() {
  const analyzer = await Analyzer.load({ book: false });
  const times = [];
  for (let round = 0; round < 30; round += 1) {
    const signal = AbortSignal.timeout(100 + round);
    await analyzer.score(new Position("", { board: "9x8" }), { signal }).catch(() => {});
    const start = performance.now();
    await analyzer.score("121212");
    times.push(performance.now() - start);
  }
  return Math.max(...times);
}

export async function measure(positions) {
  return { ...(await solving(positions)), longestStop: await stopping() };
}

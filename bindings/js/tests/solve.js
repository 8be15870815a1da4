// Solves a position from each line as `scripts/compare_solvers.py` asks. It takes --weak and --no-book.

import { createInterface } from "node:readline";
import { Analyzer } from "fourline";

const RESULTS = { win: 1, draw: 0, loss: -1 };

const isWeak = process.argv.includes("--weak");
const analyzer = await Analyzer.load({ book: !process.argv.includes("--no-book") });
for await (const position of createInterface({ input: process.stdin })) {
  console.log(position, isWeak ? RESULTS[await analyzer.result(position)] : await analyzer.score(position));
}

// Solves a position from each line as `scripts/compare_solvers.py` asks. It takes --weak and --no-book.

import { readFileSync } from "node:fs";
import { Analyzer } from "fourline";

const analyzer = await Analyzer.load({ workers: 1, book: !process.argv.includes("--no-book") });
const positions = readFileSync(0, "utf8").trimEnd().split("\n");
const scores = await analyzer.scores(positions, { weak: process.argv.includes("--weak") });
console.log(positions.map((position, index) => `${position} ${scores[index]}`).join("\n"));

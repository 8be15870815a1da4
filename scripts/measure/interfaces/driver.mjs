// Does one feature through the JavaScript package, whose folder comes first. With no more, it lists its features.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, feature, seed] = process.argv.slice(2);
const { Analyzer, Coach, Engine, readPositions } = await import(pathToFileURL(`${folder}/node.js`));

const RESULTS = { win: 1, draw: 0, loss: -1 };

/** A job that waits for each answer before it asks the next question. */
function inTurn(ask) {
  return async (searcher, inputs) => {
    const answers = [];
    for (const input of inputs) answers.push(await ask(searcher, input));
    return answers;
  };
}

async function label(analyzer, positions, weak = false) {
  const rows = await analyzer.label(positions, { weak });
  return rows.map((row) => row.map((score) => score ?? "-").join(" "));
}

async function read(analyzer, [path]) {
  const rows = await readPositions(readFileSync(path));
  const positions = rows.map((row) => row.position);
  return label(analyzer, positions);
}

async function hint(coach, moves) {
  const [right] = await coach.bestMoves(moves);
  await coach.hint(moves, right);
  return right;
}

async function puzzle(coach) {
  const { exercise } = await coach.puzzle({ theme: "double_threat" });
  return `${exercise.game} ${exercise.solution[0]}`;
}

const score = inTurn((analyzer, moves) => analyzer.score(moves));
const result = inTurn(async (analyzer, moves) => RESULTS[await analyzer.result(moves)]);
const results = (analyzer, inputs) => analyzer.scores(inputs, { weak: true });
const moveAt = (level) => inTurn((engine, moves) => engine.bestMove(moves, { level, movetime: 1000 }));
const gradesOf = (review) => review.moves.map((one) => one.grade).join(" ");

const JOBS = {
  start: { kind: Analyzer, work: score, book: "when needed" },
  first_move: { kind: Engine, work: moveAt(10), book: "when needed" },
  score: { kind: Analyzer, work: (analyzer, inputs) => analyzer.scores(inputs) },
  result: { kind: Analyzer, work: results },
  results_without_book: { kind: Analyzer, work: results, book: "never" },
  each_result_without_book: { kind: Analyzer, work: result, book: "never" },
  label: { kind: Analyzer, work: label },
  label_weak: { kind: Analyzer, work: (analyzer, inputs) => label(analyzer, inputs, true) },
  read: { kind: Analyzer, work: read },
  best_line: { kind: Analyzer, work: inTurn(async (analyzer, moves) => (await analyzer.bestLine(moves)).join(" ")) },
  low_move: { kind: Engine, work: moveAt(3) },
  top_move: { kind: Engine, work: moveAt(10) },
  explain: { kind: Analyzer, work: inTurn(async (it, moves) => (await it.explain(moves)).sentences.join(" ")) },
  hint: { kind: Coach, work: inTurn(hint) },
  review: { kind: Analyzer, work: inTurn(async (analyzer, game) => gradesOf(await analyzer.review(game))) },
  puzzles: { kind: Coach, work: (coach, [count]) => inTurn(puzzle)(coach, Array(Number(count))) },
};

async function load({ kind, book = "first" }) {
  const options = { book: book !== "never" };
  // A coach always has one worker, and an analyzer takes no chances.
  if (kind !== Coach) options.workers = 1;
  if (kind !== Analyzer) options.seed = Number(seed);
  const searcher = await kind.load(options);
  if (book === "first") {
    // The book is in the worker, and loading is over, once a position has been looked up in it.
    await (kind === Engine ? searcher.bestMove("") : searcher.score(""));
  }
  return searcher;
}

if (feature === undefined) {
  console.log(Object.keys(JOBS).join(" "));
} else {
  const inputs = readFileSync(0, "utf8").trimEnd().split("\n");
  const searcher = await load(JOBS[feature]);
  const [start, processorStart] = [performance.now(), process.cpuUsage()];
  const answers = await JOBS[feature].work(searcher, inputs);
  const { user, system } = process.cpuUsage(processorStart);
  console.error(`${(performance.now() - start) / 1e3} ${(user + system) / 1e6}`);
  console.log(answers.join("\n"));
}

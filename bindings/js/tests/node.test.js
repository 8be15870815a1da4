// The packed package, in Node and under tsc.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { newProject } from "./project.js";

const project = newProject();
const { Analyzer, Coach, course, Engine, Game, judge, Position, readGames, readPositions, Training, writePgn } =
  await import(pathToFileURL(join(project, "exports.js")));
const analyzer = await Analyzer.load();
const tooHard = new Position("", { board: "9x8" });

function runScript(input, ...flags) {
  const settings = { cwd: project, input, encoding: "utf8", timeout: 120_000 };
  return execFileSync(process.execPath, ["--input-type=module", ...flags], settings);
}

function randomPosition(board, plies, seed) {
  let position = new Position("", { board });
  for (let state = seed; position.plies < plies && !position.isOver; state = (state * 48271) % 2147483647) {
    const moves = position.legalMoves();
    position = position.play(moves[state % moves.length]);
  }
  return position;
}

/** What each move scores, by plain minimax. */
function minimax(position) {
  const scores = Array(position.hasGravity ? position.width : 9).fill(null);
  for (const move of position.legalMoves()) {
    const next = position.play(move);
    const empty = position.width * position.height - next.plies;
    if (next.isOver) scores[move] = next.winner ? Math.floor(empty / 2) + 1 : 0;
    else scores[move] = 0 - Math.max(...minimax(next).filter((score) => score !== null));
  }
  return scores;
}

test("the manual's examples give what they say, and the script ends by itself", () => {
  const manual = readFileSync(join(project, "node_modules/fourline/README.md"), "utf8");
  const code = [...manual.matchAll(/```js\n(.*?)```/gs)].map(([, block]) => block).join("");
  const checked = code.replace(/^(?!const )(.*); \/\/ (.*)$/gm, "assert.deepEqual($1, $2); checks++;");
  const count = runScript(`import assert from "node:assert/strict"; let checks = 0;\n${checked}console.log(checks);`);
  assert.equal(Number(count), 32);
});

for (const [resolution, library, types] of [
  ["nodenext", "es2022", "node"],
  ["bundler", "es2022,dom", ""],
]) {
  test(`the types are strict, with ${resolution} and ${library}`, () => {
    const flags = `--strict --noEmit --exactOptionalPropertyTypes --target es2022 --lib ${library}`.split(" ");
    flags.push("--moduleResolution", resolution, "--module", resolution === "bundler" ? "esnext" : resolution);
    if (types) flags.push("--types", types, "--typeRoots", resolve("node_modules/@types"));
    execFileSync(resolve("node_modules/.bin/tsc"), [...flags, "types.ts"], { cwd: project, stdio: "inherit" });
  });
}

test("scores agree with minimax", async () => {
  for (const [board, plies] of Object.entries({ "4x4": 9, "5x4": 13, "4x4c3": 7, tictactoe: 3 })) {
    for (let seed = 1; seed <= 12; seed += 1) {
      const position = randomPosition(board, plies, seed * 7919);
      assert.deepEqual(await analyzer.moveScores(position), minimax(position), position.fen);
    }
  }
});

test("the book changes no answer", async () => {
  const bare = await Analyzer.load({ book: false });
  for (let seed = 1; seed <= 20; seed += 1) {
    const position = randomPosition("7x6", 10 + (seed % 10), seed * 7919);
    for (const question of ["score", "result", "bestMoves", "bestLine"]) {
      assert.deepEqual(await bare[question](position), await analyzer[question](position), position.fen);
    }
  }
  assert.equal((await bare.value("", { time: 0 })).score, null);
  assert.equal((await analyzer.value("", { time: 0 })).score, 1);
});

test("each board's book comes when it is wanted, and boards may take turns", async () => {
  const engine = await Engine.load({ hash: 4 });
  const boards = readdirSync("../../crates/books/src").flatMap((name) => name.match(/^(.*)\.book$/)?.[1] ?? []);
  assert.ok(boards.includes("9x7"));
  for (const board of boards) {
    let waits = 0;
    const start = new Position("", { board });
    assert.notEqual((await analyzer.value(start, { time: 0, onBookWait: () => (waits += 1) })).result, null, board);
    assert.equal(waits, 1, board);
    assert.equal((await analyzer.value("", { time: 0 })).score, 1);
  }
  assert.equal((await engine.search(new Position("", { board: "9x7" }), { nodes: 1 })).move, 4);
  assert.equal((await analyzer.value(new Position("", { board: "9x7", connect: 5 }), { time: 0 })).result, null);
});

test("a book of one's own is read, and anything else is refused", async () => {
  const own = await Analyzer.load({ book: readFileSync("dist/7x6.book") });
  assert.equal((await own.value("", { time: 0 })).score, 1);
  await assert.rejects(Analyzer.load({ book: readFileSync("package.json") }), { code: "no_book" });
});

test("simd128 searches the same tree as the other tiers", async () => {
  const engine = await Engine.load({ book: false });
  assert.equal((await engine.search("226744515337", { nodes: 1e8 })).nodes, 7616);
});

test("a seed repeats a game, and no seed does not", async () => {
  async function play(options) {
    const engine = await Engine.load({ level: 1, hash: 1, ...options });
    let game = new Game("", { board: "9x7" });
    while (!game.position.isOver) game = game.play(await engine.bestMove(game));
    await assert.rejects(engine.bestMove(game), { code: "game_over" });
    return String(game);
  }
  assert.equal(await play({ seed: 5 }), await play({ seed: 5 }));
  assert.notEqual(await play({}), await play({}));
});

test("a guess says that it is one", async () => {
  const engine = await Engine.load();
  const { value, lines } = await engine.search(tooHard, { nodes: 5000, lines: 3 });
  assert.deepEqual([value.kind, lines.length], ["guess", 3]);
  const review = await analyzer.review(new Game("55", { board: "9x8" }), { time: 1, openingPlies: 1 });
  assert.deepEqual([review.moves.map((one) => one.grade), review.second.kept], [[null, "unknown"], null]);
  const edge = (await analyzer.review(new Game("51", { board: "9x8" }), { time: 1, names: ["Red", "Yellow"] }))
    .moves[1];
  assert.deepEqual([edge.grade, edge.played.result, edge.guess.move, edge.looksWeak], ["unknown", null, 0, true]);
  assert.match(edge.guessText, /^As a guess, a1 gives Yellow a chance of \d+%, and .* looks better/);
  const guessed = await analyzer.explain(new Game("5", { board: "9x8" }), { time: 1 });
  assert.deepEqual([guessed.basis, guessed.value.result, guessed.guess], ["unproven", null, edge.bestGuess]);
});

test("an abort ends its own calls, running or waiting, and no others", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
  const calls = Array.from({ length: 30 }, (_, index) =>
    index % 2 ? analyzer.score("4453") : analyzer.score(tooHard, options).catch((reason) => reason),
  );
  assert.deepEqual(await Promise.all(calls), Array(15).fill(["enough", -2]).flat());
  await assert.rejects(analyzer.score("4453", options), (reason) => reason === "enough");
});

test("a list gets each position's move scores, in order, whatever the boards and the workers", async () => {
  const boards = ["7x6", "7x6", "7x6", "5x4", "tictactoe", "7x5"];
  const positions = Array.from({ length: 150 }, (_, index) => {
    const board = boards[index % boards.length];
    return randomPosition(board, board.startsWith("7") ? 16 : 4, 7919 * (index + 1));
  });
  positions.push("1212121", new Game("4453"), "444444");
  const expected = [];
  for (const position of positions) expected.push(await analyzer.moveScores(position));
  for (const workers of [1, 3]) {
    const labeller = await Analyzer.load({ workers, hash: 4 });
    let last;
    assert.deepEqual(await labeller.label(positions, { onProgress: (progress) => (last = progress) }), expected);
    assert.deepEqual(last, { done: 153, total: 153 });
    const results = expected.map((scores) => scores.map((score) => score && Math.sign(score)));
    assert.deepEqual(await labeller.label(new Set(positions), { weak: true }), results);
    const scores = await labeller.scores(positions);
    const best = expected.map((row) => Math.max(...row.filter((score) => score !== null)));
    // A finished game has a score, and no moves.
    assert.deepEqual(
      scores.filter((_, index) => best[index] > -100),
      best.filter((score) => score > -100),
    );
    assert.equal(scores.at(-3), -18);
    assert.deepEqual(await labeller.scores(positions, { weak: true }), scores.map(Math.sign));
    labeller.close();
  }
  assert.deepEqual(await analyzer.label([]), []);
  const late = [tooHard, ...Array(5000).fill("44"), "448"];
  await assert.rejects(analyzer.label(late), { code: "bad_position", message: /index 5001: move 3, '8'/ });
  await assert.rejects(analyzer.label([tooHard, "44"], { signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
});

test("a call does not wait for another while there is a worker for it", async () => {
  const shared = await Analyzer.load({ workers: 2, hash: 1 });
  const endless = assert.rejects(shared.score(tooHard), { code: "closed" });
  assert.equal(await shared.score("4453"), -2);
  shared.close();
  await endless;
});

test("with every worker busy for good, each move that has a time still comes", async () => {
  const engine = await Engine.load({ workers: 1, hash: 4 });
  const endless = assert.rejects(engine.search(tooHard, { nodes: 1e15 }), { code: "closed" });
  const counted = assert.rejects(engine.search("4455", { nodes: 1000 }), { code: "closed" });
  assert.equal(await engine.bestMove("121212", { level: 9 }), 0);
  assert.ok((await engine.bestMove("121212", { strategy: "random" })) < 7);
  const easy = await engine.search("4455", { movetime: 1e9 });
  assert.deepEqual([easy.move, easy.proven], [2, true]);
  const hard = await Promise.all(Array.from({ length: 10 }, () => engine.search(tooHard, { movetime: 100 })));
  assert.deepEqual(
    hard.map((found) => found.proven),
    Array(10).fill(false),
  );
  engine.close();
  await Promise.all([endless, counted]);
});

test("a loop of instant moves lets a long search's answer in", async () => {
  const engine = await Engine.load({ hash: 1 });
  let isAnswered = false;
  engine.bestMove("4455").then(() => (isAnswered = true));
  while (!isAnswered) await engine.bestMove("44", { level: 1 });
  await assert.rejects(
    engine.bestMove("44", { level: 1, signal: AbortSignal.abort("no") }),
    (reason) => reason === "no",
  );
  engine.close();
  await assert.rejects(engine.bestMove("44", { level: 1 }), { code: "closed" });
});

test("a bundle that cannot find the package's files says what to do", () => {
  writeFileSync(
    join(project, "bundled.js"),
    'import { Engine } from "fourline"; Engine.load().then((it) => it.bestMove("121212")).then(console.log, (error) => console.log(error.code, error.message));',
  );
  const run = (format) => {
    const outfile = join(project, "bundle", format === "esm" ? "out.mjs" : "out.cjs");
    buildSync({
      entryPoints: [join(project, "bundled.js")],
      bundle: true,
      platform: "node",
      format,
      outfile,
      logLevel: "error",
    });
    return execFileSync(process.execPath, [outfile], { encoding: "utf8" });
  };
  assert.match(run("cjs"), /^load_failed .*--format=esm/);
  assert.match(run("esm"), /^load_failed .*beside its bundle/);
  cpSync("dist", join(project, "bundle"), { recursive: true });
  writeFileSync(join(project, "bundle/package.json"), '{ "type": "commonjs" }');
  assert.equal(run("esm"), "0\n");
});

test("the example server answers, and refuses what is no position or level", async (t) => {
  cpSync("../../examples/server.mjs", join(project, "server.mjs"));
  const server = spawn(process.execPath, ["server.mjs", "0"], { cwd: project, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [address] = String(await once(server.stdout, "data")).match(/http\S+/);
  const ask = async (query) => {
    const response = await fetch(`${address}/move?${query}`);
    return [response.status, await response.json()];
  };
  assert.deepEqual(await ask("position=4455"), [200, { move: 2, proven: true }]);
  for (const query of ["position=448", "position=1212121", "position=4&level=high", "pos=44", "position=4&board=x"])
    assert.equal((await ask(query))[0], 400);
});

test("a callback that throws ends its call", async () => {
  const onProgress = ({ moves }) => assert.fail(`${moves.length} moves`);
  await assert.rejects(analyzer.moveValues(tooHard, { onProgress }), /9 moves/);
  const later = async () => assert.fail("later");
  await assert.rejects(analyzer.moveValues(tooHard, { onProgress: later }), /later/);
  await assert.rejects(analyzer.label(["44"], { onProgress: later }), /later/);
  assert.equal(await analyzer.score("4455"), 18);
});

test("closing rejects what is under way, and what comes later", async () => {
  const closing = await Analyzer.load({ hash: 1, workers: 1 });
  const calls = [closing.score(tooHard, { onProgress: () => closing.close() }), closing.score("4455")];
  await Promise.all(calls.map((call) => assert.rejects(call, { code: "closed" })));
  await assert.rejects(closing.score("4455"), { code: "closed" });
});

test("an analyzer that is garbage finishes its call, and then frees its worker", () => {
  const script = `import { Analyzer } from "fourline";
    const exit = new Promise((resolve) => process.once("worker", (worker) => worker.once("exit", resolve)));
    const collecting = setInterval(gc, 10);
    console.log(await (await Analyzer.load({ book: false })).score("444444"));
    const onProgress = () => new Promise((resolve) => setTimeout(resolve, 50));
    console.log(await (await Analyzer.load({ workers: 1 })).scores(["4455", "4453", "44"], { onProgress }));
    await exit;
    clearInterval(collecting);`;
  assert.equal(runScript(script, "--expose-gc"), "1\n[ 18, -2, 1 ]\n");
});

test("positions are values", () => {
  const position = new Position("1212121");
  assert.deepEqual([position.isOver, position.winner, position.legalMoves()], [true, 1, []]);
  assert.equal(position.winningCells().length, 4);
  position.toCells()[5].fill(9);
  assert.deepEqual(position.mirrored().toCells()[5], [0, 0, 0, 0, 0, 2, 1]);
  assert.deepEqual(position.toCells()[5], [1, 2, 0, 0, 0, 0, 0]);
  assert.deepEqual(new Position("12121").threats(1), [{ column: 0, row: 3 }]);
  for (const board of ["7x6", "9x7c5", "7x6c3", "16x7", "tictactoe"]) {
    const game = Game.fromMoves([1, 2], new Position("1", { board }));
    assert.deepEqual(new Game(JSON.parse(JSON.stringify(game))), game);
    assert.deepEqual(new Game(`?${game.linkQuery()}`), game);
    assert.deepEqual(Position.fromCells(game.position.toCells(), { connect: game.start.connect }), game.position);
  }
});

test("mistakes are refused with their cause", async () => {
  const engine = await Engine.load({ hash: 1 });
  const start = new Position();
  for (const [mistake, expected] of [
    [() => new Position("448"), { code: "bad_position", message: /move 3, '8'/ }],
    [() => new Position("", { board: "99x7" }), { code: "bad_rules", message: /99x7/ }],
    [() => new Position("4".repeat(2e6)), { code: "bad_position", message: /longer than/ }],
    [() => new Position(4453), { name: "TypeError", message: /text such as "4453", not 4453/ }],
    [() => new Position("", "9x7"), { name: "TypeError", message: /plain object/ }],
    [() => start.play(7), { code: "illegal_move", message: /off the board/ }],
    [() => start.play(1.5), { name: "RangeError" }],
    [() => start.play(2 ** 32), { name: "RangeError" }],
    [() => start.play("3"), { name: "TypeError" }],
    [() => Position.fromMoves("4453"), { name: "TypeError" }],
    [() => Position.fromCells([[0, 0], [0]]), { name: "TypeError", message: /one length/ }],
    [() => Position.fromCells(start.toCells().with(0, Array(7).fill(null))), { name: "TypeError" }],
    [() => analyzer.label("4453"), { name: "TypeError", message: /must be a list/ }],
    [() => analyzer.label([[3, 3]]), { name: "TypeError", message: /not an array/ }],
    [() => Analyzer.load({ workers: 0 }), { name: "RangeError" }],
    [() => analyzer.score([3, 3]), { name: "TypeError", message: /not an array/ }],
    [() => analyzer.score("44", { time: 5 }), { name: "TypeError", message: /no option "time"/ }],
    [() => analyzer.score("44", AbortSignal.abort()), { name: "TypeError" }],
    [() => analyzer.explain("444444", { move: 3 }), { code: "illegal_move", message: /full/ }],
    [() => analyzer.review(start), { name: "TypeError" }],
    [() => engine.bestMove("44", { moveTime: 5 }), { name: "TypeError", message: /movetime/ }],
    [() => engine.bestMove("44", { movetime: Number.NaN }), { name: "RangeError" }],
    [() => Engine.load({ level: 11 }), { name: "RangeError", message: /from 1 to 10, not 11/ }],
    [() => readGames("4453\n448\n", { name: "mine" }), { code: "bad_file", message: /mine, line 2/ }],
    [() => readGames(new Uint8Array(17 << 20)), { code: "bad_file", message: /larger than 16 MB/ }],
    [() => new Training({ rating: 800 }), { code: "bad_data", message: /missing field/ }],
    [() => new Training({ ...new Training().toJSON(), rating: 5 }), { code: "bad_data", message: /out of range/ }],
    [() => new Training().afterLesson("nothing"), { code: "bad_data" }],
    [() => judge({ game: "448", goal: "win", solution: [0], also_right: [] }), { code: "bad_data" }],
    [() => judge(course().lessons[0].exercises[0], [4, 4]), { code: "game_over" }],
    [() => writePgn("4453"), { name: "TypeError" }],
    [() => writePgn(new Game("44"), { variations: [new Game("", { board: "9x7" })] }), { name: "RangeError" }],
    [() => readPositions({}), { name: "TypeError" }],
  ]) {
    await assert.rejects(async () => mistake(), expected, String(mistake));
  }
});

test("files are read as the commands read them", async () => {
  const fens = async (...given) => (await readPositions(...given)).map((row) => row.position?.fen ?? row.error);
  const expected = [new Position("4453").fen, new Position("44").fen];
  assert.deepEqual(await fens(Buffer.from("\ufeff4453\r\n44\r\n", "utf16le")), expected);
  assert.deepEqual(await fens("3342\n33\n", { zeroBased: true }), expected);
  assert.deepEqual(await fens("other,mine\n1,4453\n2,44\n", { field: "mine" }), expected);
  const notes = Array(9).fill("x".repeat(600_000));
  assert.equal((await fens(JSON.stringify({ moves: Array(9).fill("4453"), notes }))).length, 9);

  const [game] = await readGames(readFileSync("../../tests/samples/match-v1.jsonl"));
  assert.deepEqual([game.game.position.isOver, game.players.length], [true, 2]);
});

test("PGN reads back with its players, its ending, its opening and its variations", async () => {
  const details = { players: ['A "B"]\\', "C"], ending: { winner: 2, reason: "resignation" }, openingPlies: 1 };
  for (const board of ["7x6", "9x7c5", "tictactoe"]) {
    const start = new Position("", { board }).play(4);
    const [game, ...variations] = [[1, 2, 3], [0], [1, 2, 3, 0], [1]].map((moves) => Game.fromMoves(moves, start));
    const text = writePgn(game, { ...details, variations, date: "2026-12-31" });
    // The last one is only the start of the game.
    const expected = { game, ...details, variations: variations.slice(0, 2) };
    assert.deepEqual(await readGames(text + text), [expected, expected]);
    assert.equal(text.match(/\(/g).length, 2, text);
  }
});

test("after a swap, a game's players and its winner go by the sides", async () => {
  const [read] = await readGames('[White "began"]\n[Black "swapped"]\n[Result "0-1"]\n\n1. d1 swap 2. a1 d2 0-1\n');
  assert.deepEqual([read.game, read.players], [new Game("414"), ["swapped", "began"]]);
  assert.deepEqual([read.ending.winner, read.openingPlies], [1, 1]);
});

test("a best line follows the moves that it is given for as long as they are best", async () => {
  assert.deepEqual(await analyzer.bestLine("4455", { through: [5, 2] }), [5, 2, 6]);
  const line = await analyzer.bestLine("4453", { through: [6, 15] });
  assert.deepEqual([line[0], line.length], [6, 36]);
  assert.deepEqual(await analyzer.bestLine("4453", { through: [0] }), await analyzer.bestLine("4453"));
});

test("the coach repeats a day's puzzle and a failed one, and its drill ends", async () => {
  const [coach, other] = [await Coach.load(), await Coach.load()];
  const daily = await coach.dailyPuzzle(new Date(2027, 0, 1, 0, 5));
  assert.deepEqual(await other.dailyPuzzle(new Date(2027, 0, 1, 23, 55)), daily);
  assert.notDeepEqual(await coach.dailyPuzzle(new Date(2027, 0, 2)), daily);

  let training = new Training().afterPuzzle(daily, false);
  for (let count = 0; count < 3; count += 1) training = training.afterPuzzle(await coach.puzzle({ training }), true);
  assert.deepEqual(await coach.puzzle({ training: new Training(JSON.parse(JSON.stringify(training))) }), daily);

  const tries = [];
  for (let { answer } = await coach.drill(0, []); answer !== null; { answer } = await coach.drill(0, tries)) {
    tries.push(answer);
  }
  assert.equal(tries.length, course().drillMoves);
  await assert.rejects(coach.drill(0, [...tries, 6]), { code: "game_over" });
});

// Uses the package as a page would, and reports what happened. `browsers.test.js` has the right answers.

import { Analyzer, Engine, Position, readGames } from "fourline";

const post = (path, data) => fetch(path, { method: "POST", body: JSON.stringify(data) });
const setBook = async (mode) => (await post("/book", mode)).json();
const failureOf = (promise) => promise.catch((error) => error.code || error.name);

let workers = 0;
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    workers += 1;
  }
};

// A worker that does not stop is replaced after a while, which would hide the fault.
const { setTimeout } = window;
window.setTimeout = (action, delay) => (delay > 0 ? 0 : setTimeout(action));

async function useBook(analyzer, engine, found) {
  found.lateScore = await analyzer.score("2252576253462244111563365343671351441");
  found.weakMove = await engine.bestMove("121212", { movetime: 100 });
  found.earlyBookRequests = await setBook("refuse");
  found.refusedBook = await failureOf(analyzer.score("4453"));
  await setBook("wrong");
  found.wrongBook = await failureOf(analyzer.score("4453"));

  await setBook("hold");
  const waiting = new AbortController();
  const onBookWait = () => waiting.abort("left");
  found.abortedWait = await analyzer.score("", { signal: waiting.signal, onBookWait }).catch((reason) => reason);
  found.otherBoard = await analyzer.score(new Position("", { board: "5x4" }));
  const values = await analyzer.moveValues("4453", { time: 0, onBookWait: () => setBook("serve") });
  found.scoresAfterWait = values.map((value) => value.score);
  found.opening = (await engine.search("", { level: 10, movetime: 1000 })).value.text;
  found.bookRequests = await setBook("serve");
}

async function abort(search) {
  const controller = new AbortController();
  const onProgress = () => controller.abort("enough");
  const tooHard = new Position("", { board: "9x8" });
  return search(tooHard, { signal: controller.signal, onProgress }).catch((reason) => reason);
}

async function run(found) {
  found.plies = new Position("4453").plies;
  const analyzer = await Analyzer.load();
  const engine = await Engine.load({ level: 6, seed: 1 });
  await useBook(analyzer, engine, found);

  found.aborts = [];
  for (let round = 0; round < 2; round += 1) {
    found.aborts.push(await abort((position, options) => analyzer.score(position, options)));
    found.aborts.push(
      await abort((position, options) => engine.search(position, { ...options, level: 10, nodes: 1e15 })),
    );
    found.aborts.push(await analyzer.score("226744515337"), await engine.bestMove("121212"));
  }
  found.workers = workers;
  found.games = (await readGames(new File(["moves\n4453\n44\n"], "games.csv"))).map(({ game }) => game);
}

const found = {};
run(found)
  .catch((error) => Object.assign(found, { error: String(error) }))
  .then(() => post("/report", found));

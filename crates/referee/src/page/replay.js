// Lists and replays the games of a tournament's page. All that a viewer has chosen is kept in the address, so it
// outlasts the reloads of a live page. Names only ever become text nodes.
const games = JSON.parse(document.getElementById("games").textContent);
const element = (id) => document.getElementById(id);
const LISTED = 30;
const RELOAD_MS = 3000;
const IDLE_MS = 15000;

const view = new URLSearchParams(location.hash.slice(1));
let listed = LISTED;
let lastTouched = 0;

function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** The names of the red and the yellow side. After a swap, whoever began has yellow. */
const sides = (game) => (game.swapped ? [...game.players].reverse() : game.players);
const sideOfDisc = (game, disc) => (game.side + disc - 1) % 2;
const named = (name) => make("bdi", "", name);

function chosenGames() {
  const [player, opponent] = [view.get("player"), view.get("opponent")];
  const meets = ([one, other]) => (!player || one === player) && (!opponent || other === opponent);
  return [...games.keys()].filter((index) => meets(games[index].players) || meets([...games[index].players].reverse()));
}

/** With none chosen, it is the latest, so that a live page follows the match. */
function currentIndex() {
  return view.has("game") && games[view.get("game")] ? Number(view.get("game")) : chosenGames().at(-1);
}

function currentPly(game) {
  const plies = game.discs?.length ?? 0;
  return view.has("ply") ? Math.max(0, Math.min(plies, Number(view.get("ply")) || 0)) : plies;
}

function drawBoard(game, ply) {
  const [width, height] = game.shape ?? [0, 0];
  const cells = Array.from({ length: width * height }, () => make("span", ""));
  for (const [side, start] of (game.start ?? []).entries()) {
    for (const cell of start) cells[cell].classList.add(`side${side}`);
  }
  const mistake = game.decision?.kind === "mistake" ? game.decision.disc : null;
  for (const [index, cell] of (game.discs ?? []).slice(0, ply).entries()) {
    cells[cell].classList.add(`side${sideOfDisc(game, index + 1)}`);
    cells[cell].classList.toggle("latest", index + 1 === ply);
    cells[cell].classList.toggle("mistake", index + 1 === mistake);
    cells[cell].append(index + 1);
  }
  if (ply === game.discs?.length) for (const cell of game.line) cells[cell].classList.add("line");
  if (ply === mistake && game.better) cells[game.better[0]].classList.add("better");
  const rows = Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));
  element("board").style.setProperty("--columns", width);
  element("board").style.setProperty("--rows", height);
  element("board").setAttribute("aria-label", `The board after ${ply} moves`);
  element("board").replaceChildren(...rows.reverse().flat());
}

function ending(game) {
  if (game.result === "draw") return ["A draw."];
  const [winner, loser] = game.result === "p1win" ? game.players : [...game.players].reverse();
  const cause = game.forfeit ? [", because ", named(loser), ` forfeited: ${game.forfeit[0]}.`] : ["."];
  return [make("b", "", named(winner), " won"), ...cause];
}

function decisionText(game) {
  const { kind, disc, from, to } = game.decision ?? {};
  if (kind === "opening") return ["Neither player made a move that changed the result."];
  if (kind === "by") return [`The result was certain from move ${disc} on. Before that, it is too hard to solve.`];
  if (kind !== "mistake") return [];
  const better = game.better ? ` It should have played ${game.better[1]}.` : "";
  const name = named(sides(game)[sideOfDisc(game, disc)]);
  return [`Move ${disc} decided it: `, name, ` turned a ${from} into a ${to}.${better}`];
}

function showGame(game) {
  const ply = currentPly(game);
  const players = sides(game).map((name, side) => make("span", "player", make("i", `side${side}`), named(name)));
  element("players").replaceChildren(make("span", "quiet", `Game ${game.number}`), ...players);
  drawBoard(game, ply);
  element("ply").max = game.discs?.length ?? 0;
  element("ply").value = ply;
  const swap = game.swapped ? [" ", named(game.players[1]), " took the first disc by the swap rule."] : [];
  const opening = game.opening ? ` The first ${game.opening} moves were given.` : "";
  element("ending").replaceChildren(...ending(game), ...swap, opening);
  element("decision").replaceChildren(...decisionText(game));
  element("decider").hidden = !game.decision?.disc;
  element("detail").textContent = game.forfeit?.[1] ?? "";
}

function listItem(index, isCurrent) {
  const game = games[index];
  const score = { p1win: "1–0", p2win: "0–1", draw: "½–½" }[game.result];
  const [first, second] = game.players.map(named);
  const note = make("small", "", game.forfeit?.[0] ?? `${game.discs?.length ?? "?"} moves`);
  const button = make("button", "", make("small", "", game.number), first, make("b", "", score), second, note);
  button.dataset.game = index;
  button.setAttribute("aria-current", isCurrent);
  return make("li", "", button);
}

function show() {
  const current = currentIndex();
  const chosen = chosenGames().reverse();
  element("player").value = view.get("player") ?? "";
  element("opponent").value = view.get("opponent") ?? "";
  element("viewer").hidden = current === undefined;
  if (current !== undefined) showGame(games[current]);
  element("list").replaceChildren(...chosen.slice(0, listed).map((index) => listItem(index, index === current)));
  element("more").hidden = chosen.length <= listed;
}

function choose(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") view.delete(key);
    else view.set(key, value);
  }
  lastTouched = Date.now();
  show();
  // In a notebook's frame, a bare fragment would be taken to follow the notebook's address, and be refused.
  history.replaceState(null, "", `${location.href.split("#")[0]}#${view}`);
}

function goTo(plyOf) {
  const index = currentIndex();
  if (index !== undefined) choose({ game: index, ply: plyOf(currentPly(games[index]), games[index]) });
}

const steps = {
  first: () => 0,
  back: (ply) => ply - 1,
  forward: (ply) => ply + 1,
  last: () => "",
  decider: (_, game) => game.decision.disc,
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { game, player, opponent } = button.dataset;
  if (button.id in steps) return goTo(steps[button.id]);
  if (button.id === "more") {
    listed += 10 * LISTED;
    return choose({});
  }
  choose(game ? { game, ply: "" } : { player, opponent, game: "", ply: "" });
  element("viewer").scrollIntoView({ block: "nearest" });
});
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: steps.back, ArrowRight: steps.forward }[event.key];
  if (step && !event.altKey && !event.target.matches("input, select")) goTo(step);
});
element("ply").addEventListener("input", (event) => goTo(() => event.target.value));
for (const key of ["player", "opponent"]) {
  element(key).addEventListener("change", (event) => choose({ [key]: event.target.value, game: "", ply: "" }));
}

show();
if ("live" in document.body.dataset) {
  // A reload would close a menu, or move what somebody is looking at.
  document.addEventListener("pointerdown", () => {
    lastTouched = Date.now();
  });
  setInterval(() => Date.now() - lastTouched > IDLE_MS && location.reload(), RELOAD_MS);
}

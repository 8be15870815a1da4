// The main things that a visitor does.

import { newTab, post, until } from "./frames.js";

async function journey() {
  const seen = {};
  const saved = { version: 1, address: "?pos=77", start: "pos=", lines: [[6, 6]], settings: {} };
  localStorage.setItem("fourline", JSON.stringify(saved));
  await post("/book", "hold");
  const review = newTab("?pos=4453&mode=review");
  await review.find(".waiting", "is downloading");
  seen.earlyAccuracies = review.all(".accuracy").length;
  await post("/book", "serve");
  await review.find(".item", "e1 is a blunder");
  seen.accuracies = review.all(".accuracy b").map((one) => one.textContent);
  await until("scores", () => review.all("[data-score]").length === 7);
  seen.scores = review.all("[data-score]").map((one) => Number(one.dataset.score));

  await review.press("Why?");
  const box = async (selector) => (await review.find(selector)).getBoundingClientRect();
  const [words, board, tools] = [await box(".words p"), await box(".stage .board"), await box(".tools")];
  seen.isAnswerInView =
    board.top >= 0 &&
    board.height > 250 &&
    words.top >= board.bottom &&
    words.bottom <= tools.top &&
    tools.bottom <= 640;

  const [friends, against] = [newTab(""), newTab("")];
  await against.find("[data-column]");
  await friends.press("A friend");
  await friends.find("input[type=text]");
  await friends.play("121");
  await against.play("4");
  await against.hasDiscs(2);
  await friends.reload();
  await friends.hasDiscs(3);
  await friends.play("2121");
  await friends.find("h2", "Player 1 wins!");
  await friends.press("My games");
  await friends.find(".game");
  seen.games = friends
    .all(".game h2 + p")
    .map((one) => one.textContent)
    .sort();

  await friends.press("Puzzles");
  await friends.find("h2", "You play");
  for (const words of ["", "Look at", "Try "]) {
    await friends.press("Hint");
    await friends.find(".hint", words);
  }
  await friends.find(".figure", "0 of 1");

  await friends.press("My games");
  await friends.find("p", "Ready to work offline");
  await post("/book", "refuse");
  const kept = newTab("?pos=4");
  seen.verdictFromKeptBook = (await kept.find("h2", "wins in")).textContent;
  return seen;
}

post("/report", await journey().catch((error) => String(error)));

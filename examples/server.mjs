// A server that chooses moves for any number of games at once.
//
//     node server.mjs 8000
//     curl 'http://127.0.0.1:8000/move?position=4453&level=5'
//
// The position is a list of moves or a FEN, and `board=9x8` chooses another size. The move is counted from 0.

import { createServer } from "node:http";
import { Engine, FourlineError, Position } from "fourline";

const MOVETIME = 200;

const engine = await Engine.load();

async function answer(address) {
  const [path, query] = address.split("?", 2);
  if (path !== "/move") return [404, { error: "the only path is /move" }];
  const { position, board = "7x6", level = 10 } = Object.fromEntries(new URLSearchParams(query));
  if (position === undefined) return [400, { error: "give a position, such as position=4453" }];
  const options = { level: Number(level), movetime: MOVETIME };
  const { move, proven } = await engine.search(new Position(position, { board }), options);
  return [200, { move, proven }];
}

function refusal(error) {
  const isClientsFault =
    error instanceof FourlineError ? /^(bad_|game_over)/.test(error.code) : error instanceof RangeError;
  return [isClientsFault ? 400 : 500, { error: error.message }];
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request.url).catch(refusal);
  response.statusCode = status;
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify(body));
});
server.listen(Number(process.argv[2] ?? 8000), "127.0.0.1", () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}`);
});

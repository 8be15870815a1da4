// A server that chooses moves for any number of games at once.
//
//     node server.mjs 8000
//     curl 'http://127.0.0.1:8000/move?position=4453&level=5'

import { createServer } from "node:http";
import { Engine, FourlineError } from "fourline";

const MOVETIME = 200;

const engine = await Engine.load();

async function answer(address) {
  const { pathname, searchParams } = new URL(address, "http://localhost");
  if (pathname !== "/move") return [404, { error: "the only path is /move" }];
  const level = Number(searchParams.get("level") ?? 10);
  const { move, proven } = await engine.search(searchParams.get("position") ?? "", { level, movetime: MOVETIME });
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

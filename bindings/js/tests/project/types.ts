// Is only type-checked. Each expected error shows that a type has not decayed to `any`.

import { Analyzer, Engine, FourlineError, Game, type Grade, Position, readGames, readPositions } from "fourline";

const analyzer = await Analyzer.load({ hash: 16 });
const engine = await Engine.load({ level: 5, seed: 1, strategy: "classic" });

export const score: number = await analyzer.score("4453", { signal: AbortSignal.timeout(100) });
export const scores: (number | null)[] = await analyzer.moveScores(new Position("", { board: "9x7" }));
export const grades: (Grade | null)[] = (await analyzer.review(new Game("44"))).moves.map((one) => one.grade);
export const winners: (1 | 2 | null | undefined)[] = (await readGames("44")).map(({ ending }) => ending?.winner);
export const plies: number[] = (await readPositions("44")).map((row) => (row.error === null ? row.position.plies : 0));

const { value } = await engine.search("44", { onProgress: (report) => report.depth.toFixed() });
export const proved: number | null = value.kind === "proven" ? value.score : null;

// @ts-expect-error: a guess has no result.
value.result;
// @ts-expect-error: there is no such option.
engine.bestMove("44", { moveTime: 100 });
// @ts-expect-error: there is no such kind.
(await analyzer.explain("44")).reasons.some((reason) => reason.kind === "luck");
// @ts-expect-error: there is no such code.
new FourlineError("oops", "");
// @ts-expect-error: an analyzer is loaded.
new Analyzer({});

// Files of positions and games, by the reader that the commands use.

import * as wasm from "../generated/files.js";
import type { RulesOptions } from "../generated/rules.js";
import { type Checks, checkOptions, ofType, oneOf, refuse } from "./checks.js";
import { FourlineError, withFailures } from "./errors.js";
import { Game } from "./game.js";
import { readerModule } from "./modules.js";
import { type Position, positionOfOwnFen } from "./position.js";
import { RULES_CHECKS } from "./rules.js";

/** A file's text, or its bytes in UTF-8 or UTF-16. A `File` is a `Blob`. */
export type FileContents = string | Uint8Array | ArrayBuffer | Blob;

/** How a file writes its positions, where it does not say so itself. These are the flags of the commands. */
export interface ReadOptions extends RulesOptions {
  /** What messages call the file. */
  name?: string;
  /** Whether columns count from 0. */
  zeroBased?: boolean;
  /** The order of a board's cells. */
  cells?: "rows" | "rows-up" | "columns" | "planes";
  /** Which number in a board's cells is the first player's; with "mover", 1 is the side to move in every row. */
  first?: 1 | 2 | "mover";
  /** The field that holds the position: its name, its number from 1, or a run such as "2-43". */
  field?: string;
}

/** One row of a file. It has a position or an error. */
export type Row = {
  /** The line on which it begins, from 1. */
  line: number;
  /** The text of its other fields, by their names. */
  fields: Record<string, string>;
} & ({ position: Position; error: null } | { position: null; error: string });

export interface GameInFile {
  game: Game;
  /** The names of the first and the second player. */
  players: [string, string] | null;
  /** How the file says that the game ended, which the board may not show. */
  ending: wasm.Ending | null;
  /** How many of the moves were imposed, as in a match. Pass it on to `review`. */
  openingPlies: number;
  /** The other lines that a PGN has, each from the start of the game. */
  variations: Game[];
}

const MOST_MEGABYTES = 16;

const READ_CHECKS: Checks<ReadOptions> = {
  ...RULES_CHECKS,
  name: ofType("string"),
  zeroBased: ofType("boolean"),
  cells: oneOf("rows", "rows-up", "columns", "planes"),
  first: oneOf(1, 2, "mover"),
  field: ofType("string"),
};

/** Reads all that `fourline solve` does. A bad row has its error; a file that can be read in two ways is refused. */
export async function readPositions(contents: FileContents, options: ReadOptions = {}): Promise<Row[]> {
  return (await read(wasm.readPositions, contents, options)).map(({ line, fen, error, fields }) => ({
    line,
    fields: Object.fromEntries(fields),
    ...(fen === null ? { position: null, error: error as string } : { position: positionOfOwnFen(fen), error: null }),
  }));
}

/** Reads all that `fourline review` does, such as PGN and match records. A file with a bad game is refused. */
export async function readGames(contents: FileContents, options: ReadOptions = {}): Promise<GameInFile[]> {
  return (await read(wasm.readGames, contents, options)).map(({ text, variations, ...rest }) => ({
    game: new Game(text),
    variations: variations.map((line) => new Game(line)),
    ...rest,
  }));
}

function blobOf(contents: FileContents): Blob {
  if (contents instanceof Blob) return contents;
  if (typeof contents === "string" || contents instanceof ArrayBuffer || ArrayBuffer.isView(contents)) {
    return new Blob([contents as BlobPart]);
  }
  return refuse("a file's contents", "text, bytes or a Blob", contents);
}

async function read<Entry>(
  reader: (bytes: Uint8Array, query: wasm.FileQuery) => Entry[],
  contents: FileContents,
  options: ReadOptions,
): Promise<Entry[]> {
  checkOptions(options, READ_CHECKS);
  const blob = blobOf(contents);
  const name = options.name ?? (blob as File).name ?? "the file";
  if (blob.size > MOST_MEGABYTES << 20) {
    throw new FourlineError("bad_file", `${name} is larger than ${MOST_MEGABYTES} MB`);
  }
  const query = {
    name,
    rules: { board: options.board, connect: options.connect },
    zeroBased: options.zeroBased ?? false,
    cells: options.cells,
    first: options.first?.toString(),
    field: options.field,
  };
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const module = await readerModule.get();
  wasm.initSync({ module });
  return withFailures(() => reader(bytes, query));
}

// Opens whatever `fourline review` does, from pasted text or from a file.

import { FourlineError, Game, type GameInFile, type ReadOptions, readGames } from "fourline";
import { FolderOpen } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/dialog";
import { addressOf } from "../shell/address";
import { go } from "../shell/route";
import { editRecord, newOpened, twinOf, withVariation } from "../storage/games";
import { boardName, causeOf, counted } from "../words";
import { ReadingFields } from "./reading-fields";
import { resultOf } from "./summary";

const GAMES_AT_A_TIME = 50;

/**
 * Like the command, this takes the words of one game, or a file's contents. Words are read strictly, since as a row of a
 * file "44 5x" would be two moves and a remark.
 */
async function readPasted(text: string, options: ReadOptions): Promise<GameInFile[]> {
  const { board, connect, ...conventions } = options;
  const words = text.trim();
  const isFile = /^$|^1\.|[\n{[]/.test(words) || Object.values(conventions).some(Boolean);
  if (isFile) return readGames(text, { ...options, name: "the text" });
  return [{ game: new Game(words, { board, connect }), players: null, ending: null, openingPlies: 0, variations: [] }];
}

async function open(found: GameInFile): Promise<void> {
  const fresh = newOpened(found);
  const record = twinOf(fresh) ?? fresh;
  const lines = found.variations.map(({ moves }) => moves);
  await editRecord(record, (old) => lines.reduce(withVariation, old));
  go(addressOf(record, record.moves.length > 0 ? "review" : "analyse"));
}

function GameChooser({ found }: { found: GameInFile[] }): VNode {
  const [count, setCount] = useState(GAMES_AT_A_TIME);
  const item = (one: GameInFile, index: number): VNode => (
    <li key={index}>
      <button type="button" class="item" onClick={() => open(one)}>
        <b>
          {index + 1}. {one.players?.join(" against ") ?? String(one.game)}
        </b>{" "}
        <span class="quiet">
          {resultOf(newOpened(one), one.game)} · {boardName(one.game.start)}
        </span>
      </button>
    </li>
  );
  return (
    <>
      <p role="status">There are {counted(found.length, "game")}. Which one do you want?</p>
      <ol class="items">{found.slice(0, count).map(item)}</ol>
      {count < found.length && (
        <button type="button" class="button" onClick={() => setCount(2 * count)}>
          Show more
        </button>
      )}
    </>
  );
}

export function OpenDialog({ onClose }: { onClose: () => void }): VNode {
  const [text, setText] = useState("");
  const [options, setOptions] = useState<ReadOptions>({});
  const [outcome, setOutcome] = useState<{ isReading?: boolean; error?: string; found?: GameInFile[] }>({});

  const read = async (reading: Promise<GameInFile[]>): Promise<void> => {
    setOutcome({ isReading: true });
    try {
      const found = await reading;
      if (found.length === 1) await open(found[0] as GameInFile);
      else setOutcome(found.length > 0 ? { found } : { error: "There is no game in that." });
    } catch (error) {
      const isLoading = error instanceof FourlineError && error.code === "load_failed";
      setOutcome({ error: `${isLoading ? "Check your connection" : "That cannot be opened"}: ${causeOf(error)}.` });
    }
  };
  const readFile = (input: HTMLInputElement): void => {
    const file = input.files?.[0];
    // The same file may be chosen again, with other options.
    if (file) read(readGames(file, options)).finally(() => (input.value = ""));
  };

  return (
    <Dialog title="Open a game" onClose={onClose}>
      <label class="field">
        <span class="label">Paste moves, a link, a board or PGN</span>
        <textarea
          rows={3}
          spellcheck={false}
          placeholder="4453"
          value={text}
          onInput={(event) => {
            setText(event.currentTarget.value);
            setOutcome({});
          }}
        />
      </label>
      <div class="row">
        <button type="button" class="button primary" onClick={() => read(readPasted(text, options))}>
          Open it
        </button>
        <label class="button">
          <FolderOpen aria-hidden="true" />
          Choose a file
          <input type="file" class="unseen" onChange={(event) => readFile(event.currentTarget)} />
        </label>
      </div>
      <div role="alert">{outcome.error && <p class="notice">{outcome.error}</p>}</div>
      {outcome.isReading && <p class="waiting">Reading…</p>}
      {outcome.found && <GameChooser found={outcome.found} />}
      <ReadingFields options={options} onChange={setOptions} />
    </Dialog>
  );
}

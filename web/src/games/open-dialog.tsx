// Opens whatever `fourline review` does, and what "Save all" wrote, from pasted text or from a file.

import { FourlineError, Game, type GameInFile, type ReadOptions, readGames } from "fourline";
import { Check, FolderOpen } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/dialog";
import { Headline } from "../parts/headline";
import { addressOf, YELLOW_FIRST } from "../shell/address";
import { go } from "../shell/route";
import { backupIn, restore } from "../storage/backup";
import { bare, type GameRecord, games, newOpened } from "../storage/games";
import { addOpened } from "../storage/imports";
import { boardName, causeOf, counted } from "../words";
import { ReadingFields } from "./reading-fields";
import { resultOf } from "./summary";

const GAMES_AT_A_TIME = 50;

interface Outcome {
  isReading?: boolean;
  error?: string;
  /** The games to choose from. */
  found?: GameInFile[];
  /** What has been taken in. */
  done?: string;
}

/**
 * Like the command, this takes the words of one game, or a file's contents. Words are read strictly, since as a row of a
 * file "44 5x" would be two moves and a remark.
 */
async function readPasted(text: string, options: ReadOptions): Promise<GameInFile[]> {
  const { board, connect, ...conventions } = options;
  const words = text.trim();
  const isFile = /^$|^1\.|[\n{[]/.test(words) || Object.values(conventions).some(Boolean);
  if (isFile) return readGames(text, { ...options, name: "the text" });
  return [bare(new Game(words, { board, connect }))];
}

type Reader = (options: ReadOptions) => Promise<GameInFile[]>;

/** Whether a board was begun by its second colour: then it cannot be read as one that the first began. */
async function didSecondColourBegin({ game }: GameInFile, read: Reader, options: ReadOptions): Promise<boolean> {
  if (game.start.plies === 0 || !game.start.hasGravity) return false;
  const [asIfFirst] = await read({ ...options, first: 1 }).catch(() => []);
  return asIfFirst?.game.start.fen !== game.start.fen;
}

async function open(found: GameInFile, yellowBegan = false): Promise<void> {
  const [record] = (await addOpened([found], yellowBegan || undefined)) as [GameRecord];
  go(addressOf(record, record.moves.length > 0 ? "review" : "analyse"));
}

function tally(count: number, newCount: number): string {
  const known = count - newCount;
  return `${counted(newCount, "game")} added${known > 0 ? `, and ${counted(known, "was", "were")} here already` : ""}.`;
}

async function addAll(found: GameInFile[]): Promise<Outcome> {
  const before = games.values.peek().size;
  await addOpened(found);
  return { done: tally(found.length, games.values.peek().size - before) };
}

/** `read` reads it, unless it is a backup. */
async function outcomeOf(contents: Blob, read: Reader, options: ReadOptions): Promise<Outcome> {
  const backup = await backupIn(contents);
  if (backup) {
    const restored = await restore(backup);
    return { done: `${tally(restored.games, restored.newGames)} Your progress and your settings are here too.` };
  }
  const found = await read(options);
  if (found.length === 0) return { error: "There is no game in that." };
  if (found.length > 1) return { found };
  const only = found[0] as GameInFile;
  const isYellowLink = (await contents.text()).includes(YELLOW_FIRST);
  await open(only, isYellowLink || (await didSecondColourBegin(only, read, options)));
  return {};
}

function GameChooser({ found, onAddAll }: { found: GameInFile[]; onAddAll: () => void }): VNode {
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
      <button type="button" class="button primary" onClick={onAddAll}>
        Add all {found.length} games
      </button>
      <p role="status">There are {counted(found.length, "game")}. Add them all to My games, or open one:</p>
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
  const [outcome, setOutcome] = useState<Outcome>({});

  const read = async (reading: Promise<Outcome>): Promise<void> => {
    setOutcome({ isReading: true });
    try {
      setOutcome(await reading);
    } catch (error) {
      const isLoading = error instanceof FourlineError && error.code === "load_failed";
      setOutcome({ error: `${isLoading ? "Check your connection" : "That cannot be opened"}: ${causeOf(error)}.` });
    }
  };
  const readFile = (input: HTMLInputElement): void => {
    const file = input.files?.[0];
    // The same file may be chosen again, with other options.
    if (file) read(outcomeOf(file, (flags) => readGames(file, flags), options)).finally(() => (input.value = ""));
  };

  return (
    <Dialog title="Open" onClose={onClose}>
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
        <button
          type="button"
          class="button primary"
          onClick={() => read(outcomeOf(new Blob([text]), (flags) => readPasted(text, flags), options))}
        >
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
      {outcome.found && <GameChooser found={outcome.found} onAddAll={() => read(addAll(outcome.found ?? []))} />}
      <div class="stack" role="status">
        {outcome.done && (
          <>
            <Headline icon={<Check aria-hidden="true" />} title="Done" mood="happy">
              {outcome.done}
            </Headline>
            <a class="button primary" href="?mode=games">
              See my games
            </a>
          </>
        )}
      </div>
      <p class="quiet">A file from “Save all” brings your games, progress and settings from another device.</p>
      <a class="button" href="?mode=editor">
        Enter a board by tapping
      </a>
      <ReadingFields options={options} onChange={setOptions} />
    </Dialog>
  );
}

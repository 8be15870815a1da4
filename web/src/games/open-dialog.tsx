import { FourlineError, type GameInFile, type ReadOptions, readGames } from "fourline";
import { Check, FolderOpen } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/dialog";
import { Headline } from "../parts/headline";
import { newOpened } from "../storage/games";
import { boardName, causeOf, counted } from "../words";
import { addAll, type Outcome, open, outcomeOf, readPasted } from "./opening";
import { ReadingFields } from "./reading-fields";
import { resultOf } from "./summary";

const GAMES_AT_A_TIME = 50;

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
      setOutcome({
        error: isLoading
          ? "Check your connection: the reader of games did not load."
          : `That cannot be opened: ${causeOf(error)}.`,
      });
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

import { Download, FolderOpen, Share2, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Diagram } from "../board/board";
import { useChange } from "../parts/changes";
import { Choice } from "../parts/fields";
import { Page } from "../parts/layout";
import { addressOf } from "../shell/address";
import { DeviceNote } from "../shell/device-notes";
import { backupText } from "../storage/backup";
import { type GameRecord, gameOf, games } from "../storage/games";
import { damagedVersion1 } from "../storage/version-1";
import { boardName, counted, dayOf } from "../words";
import { download } from "./download";
import { OpenDialog } from "./open-dialog";
import { ShareDialog } from "./share-dialog";
import { pgnOf, resultOf, titleOf } from "./summary";

const GAMES_AT_A_TIME = 24;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Card({ record, onDelete }: { record: GameRecord; onDelete: () => void }): VNode {
  const [isSharing, setIsSharing] = useState(false);
  const game = gameOf(record);
  const isUnfinished = record.kind === "played" && !game.position.isOver;
  const mode = record.kind === "analysis" || record.moves.length === 0 ? "analyse" : "review";
  const lines = record.variations.length > 0 ? ` · ${counted(record.variations.length, "other line")}` : "";
  const describedBy = `about-${record.id}`;
  return (
    <li class="card game" data-first={record.yellowBegan && "yellow"}>
      <Diagram position={game.position} />
      <div id={describedBy}>
        <h2>{titleOf(record)}</h2>
        <p>{resultOf(record, game) + lines}</p>
        <p class="quiet">
          {boardName(game.start)}
          <br />
          {WHEN.format(record.changed)}
        </p>
      </div>
      <div class="row">
        {isUnfinished && (
          <a class="button primary" href={addressOf(record, "play")} aria-describedby={describedBy}>
            Carry on
          </a>
        )}
        <a class="button" href={addressOf(record, mode)} aria-describedby={describedBy}>
          {mode === "review" ? "Review" : "Analyse"}
        </a>
        <button
          type="button"
          class="button round"
          aria-label="Share"
          aria-describedby={describedBy}
          onClick={() => setIsSharing(true)}
        >
          <Share2 aria-hidden="true" />
        </button>
        <button
          type="button"
          class="button round"
          aria-label="Delete"
          aria-describedby={describedBy}
          onClick={(event) => event.detail < 2 && onDelete()}
        >
          <Trash2 aria-hidden="true" />
        </button>
      </div>
      {isSharing && <ShareDialog record={record} mode={mode} onClose={() => setIsSharing(false)} />}
    </li>
  );
}

function Damage(): VNode | null {
  const oldText = damagedVersion1.value;
  const count = games.unreadable.value + Number(oldText !== null);
  if (count === 0) return null;
  return (
    <div class="notice">
      <p>
        {counted(count, "saved game is", "saved games are")} damaged, and cannot be shown. Nothing has been deleted.
      </p>
      {oldText !== null && (
        <button type="button" class="button" onClick={() => download("fourline-damaged.json", oldText)}>
          Save what there is
        </button>
      )}
    </div>
  );
}

export function GamesScreen(): VNode {
  const [kind, setKind] = useState<"all" | "played" | "analysed">("all");
  const [count, setCount] = useState(GAMES_AT_A_TIME);
  const [isOpening, setIsOpening] = useState(false);
  const [deleted, setDeleted] = useState<GameRecord[]>([]);
  const all = [...games.values.value.values()].sort((one, other) => other.changed - one.changed);
  const listed = all.filter((record) => kind === "all" || (record.kind === "played") === (kind === "played"));

  const remove = (record: GameRecord): void => {
    setDeleted([...deleted, record]);
    games.change(record.id, () => undefined);
  };
  const bringBack = (): void => {
    setDeleted([]);
    games.changeAll(deleted.map((record) => [record.id, (stored = record) => stored]));
  };
  // The button that was pressed goes with its game.
  const toast = useRef<HTMLDivElement>(null);
  useChange(deleted, () => toast.current?.querySelector("button")?.focus({ preventScroll: true }));
  const today = dayOf(new Date());
  return (
    <Page title="My games">
      <Damage />
      <div class="row spread">
        <Choice
          label="Show"
          isLabelShown={false}
          value={kind}
          options={{ all: "All", played: "Played", analysed: "Analysed" }}
          onChange={setKind}
        />
        <div class="row">
          <button type="button" class="button" onClick={() => setIsOpening(true)}>
            <FolderOpen aria-hidden="true" />
            Open
          </button>
          <button type="button" class="button" onClick={() => download(`fourline-${today}.json`, backupText())}>
            <Download aria-hidden="true" />
            Save all
          </button>
          {all.length > 0 && (
            <button
              type="button"
              class="button"
              onClick={() => download("fourline-games.pgn", all.map(pgnOf).join(""))}
            >
              As PGN
            </button>
          )}
        </div>
      </div>
      {listed.length === 0 && (
        <div class="card empty">
          <p>Nothing here yet. Every game that you play or look at is kept here, on this device.</p>
          <a class="button primary" href="?mode=play">
            Play a game
          </a>
        </div>
      )}
      <ul class="cards">
        {listed.slice(0, count).map((record) => (
          <Card key={record.id} record={record} onDelete={() => remove(record)} />
        ))}
      </ul>
      {count < listed.length && (
        <button type="button" class="button" onClick={() => setCount(2 * count)}>
          Show more
        </button>
      )}
      <DeviceNote />
      <div class="toast" role="status" ref={toast}>
        {deleted.length > 0 && (
          <div>
            {counted(deleted.length, "game")} deleted.
            <button type="button" class="button" onClick={bringBack}>
              Undo
            </button>
          </div>
        )}
      </div>
      {isOpening && <OpenDialog onClose={() => setIsOpening(false)} />}
    </Page>
  );
}

import { Check, Copy, Download } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/dialog";
import { type GameMode, linkTo } from "../shell/address";
import { type GameRecord, gameOf, type Line } from "../storage/games";
import { dayOf } from "../words";
import { download } from "./download";
import { pgnOf } from "./summary";

function Copyable({ label, text, rows }: { label: string; text: string; rows: number }): VNode {
  const [outcome, setOutcome] = useState<"copied" | "refused" | null>(null);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
  };
  return (
    <div class="copyable">
      <label class="field">
        <span class="label">{label}</span>
        <textarea readOnly rows={rows} value={text} onFocus={(event) => event.currentTarget.select()} />
      </label>
      <button type="button" class="button" aria-label={`Copy: ${label}`} onClick={copy}>
        {outcome === "copied" ? <Check aria-hidden="true" /> : <Copy aria-hidden="true" />}
        Copy
      </button>
      <p class="quiet" role="status">
        {outcome &&
          { copied: "Copied.", refused: "This browser will not copy it. Select the text, and copy it by hand." }[
            outcome
          ]}
      </p>
    </div>
  );
}

interface ShareDialogProps {
  record: GameRecord;
  mode: GameMode;
  /** The line in view and how much of it is on the board, if not the whole game. */
  line?: Line;
  ply?: number;
  onClose: () => void;
}

export function ShareDialog({ record, mode, line, ply, onClose }: ShareDialogProps): VNode {
  const game = gameOf(record, line);
  const pgn = pgnOf(record);
  return (
    <Dialog title="Share this game" onClose={onClose}>
      <Copyable
        label="Link"
        text={new URL(linkTo(game, mode, { ply, yellowBegan: record.yellowBegan }), location.href).href}
        rows={2}
      />
      {record.yellowBegan && (
        <p class="hint">Only the link says that Yellow began. Elsewhere, whoever began may be shown in red.</p>
      )}
      <Copyable label="Moves" text={String(game)} rows={1} />
      <Copyable label="PGN, with names and every line" text={pgn} rows={3} />
      <button
        type="button"
        class="button"
        onClick={() => download(`fourline-${dayOf(new Date(record.created))}.pgn`, pgn)}
      >
        <Download aria-hidden="true" />
        Save as a file
      </button>
    </Dialog>
  );
}

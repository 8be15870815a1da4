import { Position } from "fourline";
import type { VNode } from "preact";
import { BoardChooser } from "../parts/board-chooser";
import { Choice, Stepper } from "../parts/fields";
import type { Setup } from "../storage/visitor";
import { levelName, TOP_LEVEL } from "./seats";

const LONGEST_NAME = 20;

interface SetupFormProps {
  setup: Setup;
  /** Whether the game goes on from a position, whose board cannot be changed. */
  hasOpening: boolean;
  onChange: (setup: Setup) => void;
}

export function SetupForm({ setup, hasOpening, onChange }: SetupFormProps): VNode {
  const { opponent, level, strategy, goesFirst, names } = setup;
  const change = (changes: Partial<Setup>): void => onChange({ ...setup, ...changes });
  const nameField = (index: number): VNode => (
    <label class="field">
      <span class="label">{index === 0 ? "First player" : "Second player"}</span>
      <input
        type="text"
        maxLength={LONGEST_NAME}
        placeholder={`Player ${index + 1}`}
        value={names[index]}
        onInput={(event) => change({ names: names.with(index, event.currentTarget.value) as Setup["names"] })}
      />
    </label>
  );
  return (
    <div class="stack">
      <Choice
        label="Play against"
        isLabelShown={false}
        value={opponent}
        options={{ computer: "Computer", friend: "A friend", watch: "Just watch" }}
        onChange={(chosen) => change({ opponent: chosen })}
      />
      {opponent === "friend" && <div class="row">{[0, 1].map(nameField)}</div>}
      {opponent !== "friend" && strategy === "best" && (
        <Stepper
          label="Level"
          value={level}
          remark={levelName(level)}
          allows={(value) => value >= 1 && value <= TOP_LEVEL}
          onChange={(chosen) => change({ level: chosen })}
        />
      )}
      {opponent === "computer" && (
        <Choice
          label="Who goes first"
          value={goesFirst ? "me" : "computer"}
          options={{ me: "I do", computer: "The computer" }}
          onChange={(first) => change({ goesFirst: first === "me" })}
        />
      )}
      {!hasOpening && <BoardChooser board={new Position(setup.board)} onChange={({ fen }) => change({ board: fen })} />}
      {opponent !== "friend" && (
        <Choice
          label="The computer"
          value={strategy}
          options={{ best: "With levels", classic: "Old style" }}
          onChange={(chosen) => change({ strategy: chosen })}
        />
      )}
      {opponent !== "friend" && strategy === "classic" && (
        <p class="quiet">The old style counts discs in lines, and looks some moves ahead. It has no levels.</p>
      )}
    </div>
  );
}

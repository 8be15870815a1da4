import type { ReadOptions } from "fourline";
import type { VNode } from "preact";

interface ReadingFieldsProps {
  options: ReadOptions;
  onChange: (options: ReadOptions) => void;
}

/** The flags of `fourline review`. The reader's messages name them, so the labels do too. */
export function ReadingFields({ options, onChange }: ReadingFieldsProps): VNode {
  const typed = (name: "board" | "field", label: string, example: string): VNode => (
    <label class="field">
      <span class="label">{label}</span>
      <input
        type="text"
        placeholder={example}
        onInput={(event) => onChange({ ...options, [name]: event.currentTarget.value.trim() || undefined })}
      />
    </label>
  );
  const chosen = <Name extends keyof ReadOptions>(
    name: Name,
    label: string,
    values: [ReadOptions[Name], string][],
  ): VNode => (
    <label class="field">
      <span class="label">{label}</span>
      <select
        onChange={(event) => onChange({ ...options, [name]: values[event.currentTarget.selectedIndex - 1]?.[0] })}
      >
        <option>As usual, or as the text says</option>
        {values.map(([, words]) => (
          <option key={words}>{words}</option>
        ))}
      </select>
    </label>
  );
  return (
    <details>
      <summary>Moves that name no board are read on {options.board ?? "the usual 7 × 6"}. Change how to read</summary>
      <div class="stack">
        {typed("board", "The board, such as 9x7 (--board)", "7x6")}
        {chosen(
          "connect",
          "In a line to win (--connect)",
          [3, 4, 5, 6, 7, 8].map((length) => [length, String(length)]),
        )}
        {chosen("zeroBased", "The first column (--zero-based)", [[true, "Is called 0"]])}
        {typed("field", "The field that has the position (--field)", "")}
        {chosen("cells", "The order of the cells (--cells)", [
          ["rows", "Rows, from the top"],
          ["rows-up", "Rows, from the bottom"],
          ["columns", "Columns"],
          ["planes", "Planes"],
        ])}
        {chosen("first", "The first player’s discs (--first)", [
          [1, "Are 1"],
          [2, "Are 2"],
          ["mover", "1 is always the side to move"],
        ])}
      </div>
    </details>
  );
}

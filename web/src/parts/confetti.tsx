import type { VNode } from "preact";

const PIECES = 28;

/** A short shower of discs over the board. */
export function Confetti(): VNode {
  return (
    <div class="confetti" aria-hidden="true">
      {Array.from({ length: PIECES }, (_, index) => (
        <i
          key={index}
          data-player={1 + (index % 2)}
          style={{ "--across": (index * 37) % 100, "--late": (index * 53) % 17 }}
        />
      ))}
    </div>
  );
}

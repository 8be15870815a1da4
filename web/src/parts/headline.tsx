import type { Player } from "fourline";
import type { ComponentChildren, VNode } from "preact";

/** A small disc in a player's colour, or a grey one for neither. */
export function Dot({ player, children }: { player: Player | null; children?: ComponentChildren }): VNode {
  return (
    <span class="dot" data-player={player ?? 0} aria-hidden="true">
      {children}
    </span>
  );
}

interface HeadlineProps {
  icon?: ComponentChildren;
  title: string;
  mood?: "happy" | "sad";
  children?: ComponentChildren;
}

/** The main thing that a panel has to say. */
export function Headline({ icon, title, mood, children }: HeadlineProps): VNode {
  return (
    <div class="headline" data-mood={mood}>
      {icon}
      <div>
        <h2>{title}</h2>
        {children && <p>{children}</p>}
      </div>
    </div>
  );
}

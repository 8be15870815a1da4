import { ArrowLeft } from "lucide-preact";
import type { VNode } from "preact";

interface TrailProps {
  title: string;
  /** Such as "2 of 3". */
  place?: string;
  backLabel: string;
  onBack: () => void;
}

/** The heading of one task among several. */
export function Trail({ title, place, backLabel, onBack }: TrailProps): VNode {
  return (
    <div class="trail">
      <button type="button" class="button round" aria-label={backLabel} onClick={onBack}>
        <ArrowLeft aria-hidden="true" />
      </button>
      <b>{title}</b>
      <span class="quiet">{place}</span>
    </div>
  );
}

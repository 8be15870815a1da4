// The buttons in the bar under the panel.

import { ChevronLeft, ChevronRight, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useKeys } from "./keys";

interface ToolProps {
  icon: LucideIcon;
  label: string;
  /** It keeps its place and the focus, and does nothing. */
  isOff?: boolean;
  isMain?: boolean;
  /** Whether the second click of a double click is a press too. It may have landed on what the first brought up. */
  repeats?: boolean;
  onPress: () => void;
}

export function Tool({ icon: Icon, label, isOff = false, isMain, repeats, onPress }: ToolProps): VNode {
  return (
    <button
      type="button"
      class={isMain ? "button primary" : "tool"}
      aria-disabled={isOff}
      onClick={(event) => !isOff && (repeats || event.detail < 2) && onPress()}
    >
      <Icon aria-hidden="true" />
      {label}
    </button>
  );
}

interface StepToolsProps {
  /** From 0 to `last`. */
  index: number;
  last: number;
  onStep: (index: number) => void;
}

/** Back and forward through moves or steps, by button or by key. */
export function StepTools({ index, last, onStep }: StepToolsProps): VNode {
  const back = (): void => onStep(Math.max(index - 1, 0));
  const forward = (): void => onStep(Math.min(index + 1, last));
  useKeys({ ArrowLeft: back, ArrowRight: forward, Home: () => onStep(0), End: () => onStep(last) });
  return (
    <>
      <Tool icon={ChevronLeft} label="Back" isOff={index === 0} repeats onPress={back} />
      <Tool icon={ChevronRight} label="Forward" isOff={index === last} repeats onPress={forward} />
    </>
  );
}

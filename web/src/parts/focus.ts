import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** If drawing removes whatever had the focus within `area`, the first match of `selector` there gets it. */
export function useFocusRescue(area: RefObject<HTMLElement | null>, selector: string): void {
  const focused = area.current?.contains(document.activeElement) ? document.activeElement : null;
  useLayoutEffect(() => {
    if (focused?.isConnected === false && document.activeElement === document.body) {
      area.current?.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
    }
  });
}

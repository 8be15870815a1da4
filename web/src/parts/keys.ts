import { useLayoutEffect } from "preact/hooks";

const TYPED_IN = 'textarea, select, input:not([type="range"], [type="radio"])';

/** Whether the focus is where a click left it, and not where the keyboard took it. */
let isFocusFromPointer = false;
addEventListener("pointerdown", () => (isFocusFromPointer = true));
addEventListener("keydown", ({ key }) => (isFocusFromPointer &&= key !== "Tab"));

/** Whether the key belongs to whatever has the focus. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (document.querySelector("dialog[open]")) return true;
  // A slider or a row of choices uses the arrows, for someone who has come to it by keyboard.
  const usesKey = key.length > 1 && !isFocusFromPointer;
  return target instanceof Element && target.matches(usesKey ? `${TYPED_IN}, input` : TYPED_IN);
}

/** Runs an action when its key is pressed anywhere on the page. `repeats` says whether holding the key does too. */
export function useKeys(actions: Record<string, () => void>, { repeats } = { repeats: true }): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
      if (!Object.hasOwn(actions, key) || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      event.preventDefault();
      if (repeats || !event.repeat) actions[key]?.();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

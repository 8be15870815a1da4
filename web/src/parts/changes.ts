import { useEffect, useRef, useState } from "preact/hooks";

/** Acts after `value` has changed, and not when a screen is first drawn. */
export function useChange(value: unknown, act: () => void): void {
  const before = useRef(value);
  useEffect(() => {
    if (before.current !== value) act();
    before.current = value;
  }, [value]);
}

/** State that belongs to `owner`. With any other owner it is `first`. */
export function useStateOf<T>(owner: unknown, first: T): [T, (value: T) => void] {
  const [held, hold] = useState({ owner, value: first });
  return [held.owner === owner ? held.value : first, (value) => hold({ owner, value })];
}

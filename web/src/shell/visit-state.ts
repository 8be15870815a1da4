// State that belongs to one entry in the browser's history, so that Back, Forward and a reload find the same place.

import { useLayoutEffect, useMemo } from "preact/hooks";
import { useStateOf } from "../parts/changes";
import { replaceEntry, route } from "./route";

/** The value must be plain data. It is `first()` again whenever `topic` changes. */
export function useVisitState<T>(name: string, first: () => T, topic = ""): [T, (value: T) => void] {
  const owner = `${route.value.visit} ${topic}`;
  const restored = useMemo(() => {
    const kept = history.state?.[name] as { topic: string; value: T } | undefined;
    return kept?.topic === topic ? kept.value : first();
  }, [owner]);
  const [value, setValue] = useStateOf(owner, restored);
  useLayoutEffect(() => replaceEntry({ ...history.state, [name]: { topic, value } }), [value, topic]);
  return [value, setValue];
}

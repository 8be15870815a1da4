import { useMemo } from "preact/hooks";
import { editRecord, type GameRecord, games } from "./games";

export interface RecordInUse<Kind> {
  /** As it is stored, or as it last was. */
  record: Kind;
  isStored: boolean;
  isDeleted: boolean;
  /** The first edit stores a new record. None brings back one that has been deleted. */
  edit(change: (old: Kind) => Kind): Promise<boolean>;
}

/** Follows the record that a screen has, which begins as `first` and may not be stored yet. */
export function useRecord<Kind extends GameRecord>(first: Kind): RecordInUse<Kind> {
  const seen = useMemo<{ latest?: Kind }>(() => ({}), [first]);
  const stored = games.get(first.id) as Kind | undefined;
  seen.latest = stored ?? seen.latest;
  return {
    record: seen.latest ?? first,
    isStored: stored !== undefined,
    isDeleted: !stored && seen.latest !== undefined,
    edit: (change) => editRecord({ ...first, created: Date.now() }, change, !seen.latest),
  };
}

import { Check } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { isStorageKept } from "../storage/store";
import { offlineStatus } from "./offline-status";

/** Milliseconds. */
const NEWS_SHOWN = 4000;

const READY = "Ready to work offline.";
const OFFLINE_WORDS = {
  unavailable: "The page is not kept for use offline.",
  downloading: "Not ready to work offline yet: a download has still to finish.",
  ready: READY,
  "just ready": READY,
};

/** Says so for a moment, when the page has become ready. */
export function OfflineNews(): VNode {
  const isNews = offlineStatus.value === "just ready";
  useEffect(() => {
    if (isNews) setTimeout(() => (offlineStatus.value = "ready"), NEWS_SHOWN);
  }, [isNews]);
  return (
    <div class="news" role="status">
      {isNews && (
        <p>
          <Check aria-hidden="true" /> {READY}
        </p>
      )}
    </div>
  );
}

export function DeviceNote(): VNode {
  const risk = isStorageKept.value
    ? "This browser has agreed to keep your games and your progress."
    : "This browser may clear your games and your progress, if it is short of room or you stay away.";
  return (
    <p class="quiet">
      {OFFLINE_WORDS[offlineStatus.value]} {risk} “Save all” in My games makes one file that takes them to another
      device.
    </p>
  );
}

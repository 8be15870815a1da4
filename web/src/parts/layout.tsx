// The two shapes of a screen.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { storageTrouble } from "../storage/store";
import { useChange } from "./changes";

const STORAGE_TROUBLES = {
  full: "This device has no room left, so your latest moves are not saved. Delete some games, or keep a copy with “Save all” in My games.",
  refused:
    "This browser will not let the page save. What you do is lost when you leave, so use “Save all” in My games.",
};

function StorageNotice(): VNode {
  const trouble = storageTrouble.value;
  return <div role="alert">{trouble && <p class="notice">{STORAGE_TROUBLES[trouble]}</p>}</div>;
}

function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · Fourline`;
  }, [title]);
}

interface TableProps {
  title: string;
  heading: ComponentChildren;
  board: ComponentChildren;
  tools: ComponentChildren;
  /** When this changes, the panel goes back to its top, where the newest words are. */
  topic?: string;
  children: ComponentChildren;
}

/** A screen with a board. Only the panel scrolls, so the board, the newest words and the tools are always in view. */
export function Table({ title, heading, board, tools, topic, children }: TableProps): VNode {
  const panel = useRef<HTMLElement>(null);
  useTitle(title);
  useChange(`${topic} ${storageTrouble.value}`, () => {
    panel.current?.scrollTo(0, 0);
    panel.current?.closest("main")?.scrollTo(0, 0);
  });
  return (
    <div class="table">
      <h1 class="unseen">{title}</h1>
      <div class="heading">{heading}</div>
      <div class="stage">{board}</div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="panel" ref={panel} tabIndex={0} aria-label="About this board">
        <StorageNotice />
        {children}
      </section>
      <div class="tools">{tools}</div>
    </div>
  );
}

export function Page({ title, children }: { title: string; children: ComponentChildren }): VNode {
  useTitle(title);
  return (
    <div class="page">
      <div class="page-body">
        <h1>{title}</h1>
        <StorageNotice />
        {children}
      </div>
    </div>
  );
}

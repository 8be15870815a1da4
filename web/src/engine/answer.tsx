// Asking a worker from a screen. An answer is shown only for the question that it belongs to.

import { type CallOptions, FourlineError } from "fourline";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { causeOf } from "../words";

export type Call = Required<CallOptions>;
/** `show` gives a part of the answer early. */
export type Ask<T> = (call: Call, show: (partial: T) => void) => Promise<T>;

export interface Answer<T> {
  value?: T;
  state: "idle" | "working" | "waiting for the book" | "failed" | "done";
  error?: unknown;
  retry(): void;
}

type Progress<T> = Omit<Answer<T>, "retry">;

/** `question` names what is asked, and a new one cancels the old. With null, nothing is asked. */
export function useAnswer<T>(question: string | null, ask: Ask<T>): Answer<T> {
  const [attempt, setAttempt] = useState(0);
  // Each asking has an object of its own, so a late answer to an earlier one changes nothing that is shown.
  const progress = useMemo<Progress<T>>(() => ({ state: question === null ? "idle" : "working" }), [question, attempt]);
  const [, redraw] = useState({});

  useLayoutEffect(() => {
    if (question === null) return;
    const controller = new AbortController();
    const { signal } = controller;
    const note = (news: Progress<T>): void => {
      if (signal.aborted) return;
      Object.assign(progress, news);
      redraw({});
    };
    const onBookWait = (): void => note({ state: "waiting for the book" });
    ask({ signal, onBookWait }, (value) => note({ value, state: "working" })).then(
      (value) => note({ value, state: "done" }),
      (error) => note({ error, state: "failed" }),
    );
    return () => controller.abort();
  }, [progress]);

  return { ...progress, retry: () => setAttempt(attempt + 1) };
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function troubleOf(error: unknown): string {
  switch (error instanceof FourlineError && error.code) {
    case "no_book":
      return "The computer could not download what it knows about first moves. Check your connection.";
    case "load_failed":
    case "worker_failed":
      return "The computer could not start. Check your connection, or reload the page.";
    default:
      return "The computer could not work this out.";
  }
}

/** Says why there is no answer yet. `working` is what to say in the usual case, if anything. */
export function Waiting({ answer, working }: { answer: Answer<unknown>; working?: string }): VNode | null {
  if (answer.state === "failed") {
    return (
      <div class="notice" role="alert">
        <p>{troubleOf(answer.error)}</p>
        <button type="button" class="button" onClick={answer.retry}>
          Try again
        </button>
        <p class="quiet">The cause: {causeOf(answer.error)}.</p>
      </div>
    );
  }
  if (answer.state === "waiting for the book") {
    return <p class="waiting">The computer is downloading what it knows about first moves. This happens only once.</p>;
  }
  return answer.state === "working" && working ? <p class="waiting">{working}</p> : null;
}

// Starts the page, and connects its controls.

import { App, MODES, SETTINGS } from "./app";
import { byId } from "./dom";
import { Engine } from "./engine";
import { loadRules } from "./rules";
import { restore } from "./storage";
import { causeOf } from "./wasm";

let app: App | undefined;

function value(id: string): string {
  return byId<HTMLInputElement>(id).value;
}

/** Runs `action`, and says under `id` why it failed, if it did. */
function attempt(id: string, failure: string, action: () => void): boolean {
  try {
    action();
    byId(id).textContent = "";
    return true;
  } catch (error) {
    byId(id).textContent = `${failure}: ${causeOf(error)}.`;
    return false;
  }
}

function hearNews(part: string, event: string, cause: string): void {
  if (part === "engine") {
    byId("trouble").textContent = `The engine failed to load or to run (${cause}). Reload the page to try again.`;
    return;
  }
  byId("book").textContent = event === "loaded" ? "The opening book is loaded." : "";
  if (event === "failed") {
    byId("trouble").textContent =
      `The opening book failed to load (${cause}). Early moves are slower and may be guesses.`;
    return;
  }
  app?.useBook();
  navigator.serviceWorker?.register("offline.js").catch(() => {
    byId("book").textContent = "The opening book is loaded, but this browser will not keep the page offline.";
  });
}

function showTheme(): void {
  document.documentElement.dataset.theme = value("theme");
}

function followAddress(page: App): void {
  const isRead = attempt("link-error", "That link cannot be read", () => page.readAddress(location.search));
  page.update(isRead ? "replace" : "keep");
}

function connectButtons(page: App): void {
  const presses: Record<string, () => void> = {
    undo: () => page.step(-1),
    redo: () => page.step(1),
    new: () => page.open(page.read("", [], page.view.rules)),
    hint: () => page.hint(),
    "why-now": () => page.why(),
    why: () => page.why(value("about") ? Number(value("about")) : undefined),
    "review-game": () => page.setMode("review"),
    share: async () => {
      const link = new URL(`?${page.view.link}`, location.href).href;
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      byId("advice").textContent = isCopied ? "The link is copied." : `The link is ${link}`;
    },
  };
  for (const [id, press] of Object.entries(presses)) byId(id).onclick = press;
  for (const mode of MODES) byId(`to-${mode}`).onclick = (): void => page.setMode(mode);
  for (const id of SETTINGS) {
    byId(id).onchange = (): void => {
      showTheme();
      page.update("replace");
    };
  }
}

function connectForms(page: App): void {
  byId("paste").onsubmit = (event): void => {
    event.preventDefault();
    attempt("paste-error", "That cannot be read", () => {
      if (!value("pasted").trim()) throw new Error("there is no text");
      // A link or a PGN that names no board is from the usual one, whichever is on the screen.
      const isFromElsewhere = /pos=|\[Variant /.test(value("pasted"));
      page.open(page.read(value("pasted"), [], isFromElsewhere ? "7x6" : page.view.rules));
    });
  };
  byId("rules").onsubmit = (event): void => {
    event.preventDefault();
    const chosen = `board=${value("width")}x${value("height")}&connect=${value("connect")}`;
    const rules = event.submitter?.dataset.rules ?? chosen;
    attempt("rules-error", "That board cannot be played", () => page.open(page.read(`?pos=&${rules}`)));
  };
}

function connectKeys(page: App): void {
  document.onkeydown = (event): void => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[1-9]$/.test(event.key)) page.play(Number(event.key) - 1);
    else if (event.key === "u" || event.key === "r") page.step(event.key === "u" ? -1 : 1);
  };
}

async function start(): Promise<void> {
  const saved = restore();
  for (const id of SETTINGS) {
    const select = byId<HTMLSelectElement>(id);
    const option = [...select.options].find((known) => known.value === saved.settings?.[id]);
    if (option) option.selected = true;
  }
  showTheme();
  // The worker starts second, so that it finds the same file in the cache.
  const page = new App(await loadRules(), new Engine(hearNews));
  app = page;
  attempt("link-error", "The stored game cannot be read", () => page.resume(saved));
  connectButtons(page);
  connectForms(page);
  connectKeys(page);
  window.onpopstate = (): void => followAddress(page);
  const fields = new URLSearchParams(location.search);
  if (["pos", "board", "connect"].some((name) => fields.has(name))) followAddress(page);
  else page.update("replace");
}

start().catch((error: unknown) => {
  byId("status").textContent = "";
  byId("book").textContent = "";
  hearNews("engine", "failed", causeOf(error));
});

// Starts the page.

import { preloadBook } from "fourline";
import { render } from "preact";
import { coach } from "./engine/workers";
import { App } from "./shell/app";
import { ignoreStrayClicks } from "./shell/clicks";
import { keepFocusUseful } from "./shell/focus";
import { prepareForOffline } from "./shell/offline-status";
import { followAddress, watchNavigation } from "./shell/route";
import { games } from "./storage/games";
import { migrateVersion1 } from "./storage/version-1";
import { preferences, progress } from "./storage/visitor";

async function start(): Promise<void> {
  await Promise.all([games.load(), preferences.load(), progress.load()]);
  const resumed = await migrateVersion1(location.search);
  if (resumed) history.replaceState(null, "", resumed);
  followAddress();
  watchNavigation();
  ignoreStrayClicks();

  const root = document.getElementById("app") as HTMLElement;
  root.replaceChildren();
  render(<App />, root);
  keepFocusUseful(root);

  // The book comes last, so that it cannot slow down what the first move needs. Whatever needs one of these tries
  // again, and says what went wrong.
  await coach().catch(() => {});
  await prepareForOffline(preloadBook().catch(() => {}));
}

start();

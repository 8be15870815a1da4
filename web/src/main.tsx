// Starts the page.

import { render } from "preact";
import { warmUp } from "./engine/workers";
import { App } from "./shell/app";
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

  const root = document.getElementById("app") as HTMLElement;
  root.replaceChildren();
  render(<App />, root);

  // The service worker fetches the book too, and so waits until the browser has it.
  await warmUp();
  // Without one, only playing offline is lost.
  await navigator.serviceWorker?.register("offline.js").catch(() => {});
}

start();

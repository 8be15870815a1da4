import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { AnalysisScreen } from "../analysis/analysis-screen";
import { EditorScreen } from "../editor/editor-screen";
import { GamesScreen } from "../games/games-screen";
import { useChange } from "../parts/changes";
import { Page } from "../parts/layout";
import { PlayScreen } from "../play/play-screen";
import { LearnScreen } from "../practice/learn-screen";
import { PuzzlesScreen } from "../practice/puzzles-screen";
import { myPreferences } from "../storage/visitor";
import { causeOf, yellowBeganHere } from "../words";
import { OfflineNews } from "./device-notes";
import { Menu } from "./menu";
import { type Route, route } from "./route";

function DeadEnd({ title, cause }: { title: string; cause: string }): VNode {
  return (
    <Page title={title}>
      <p class="notice" role="alert">
        The cause: {cause}.
      </p>
      <p>Your games are safe.</p>
      <div class="row">
        <a class="button primary" href="?mode=play">
          New game
        </a>
        <a class="button" href="?mode=games">
          My games
        </a>
      </div>
    </Page>
  );
}

function Screen({ shown }: { shown: Route }): VNode {
  const [error, forgetError] = useErrorBoundary();
  useChange(shown, () => error && forgetError());
  if (error instanceof WebAssembly.CompileError) {
    return <DeadEnd title="Fourline cannot run here" cause="this browser is too old, or has WebAssembly turned off" />;
  }
  if (error) return <DeadEnd title="Something went wrong" cause={causeOf(error)} />;
  switch (shown.screen) {
    case "play":
      return <PlayScreen {...shown} />;
    case "analysis":
      return <AnalysisScreen start={shown} />;
    case "editor":
      return <EditorScreen {...shown} />;
    case "puzzles":
      return <PuzzlesScreen {...shown} />;
    case "learn":
      return <LearnScreen {...shown} />;
    case "games":
      return <GamesScreen />;
    case "bad link":
      return <DeadEnd title="That link cannot be opened" cause={shown.cause} />;
  }
}

export function App(): VNode {
  const { theme } = myPreferences();
  const { visit, screen } = route.value;
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  // A screen reader then begins at the new screen, as it would after loading a page.
  useChange(visit, () => main.current?.focus({ preventScroll: true }));
  return (
    <>
      <Menu />
      <main ref={main} tabIndex={-1} data-first={yellowBeganHere.value ? "yellow" : undefined}>
        {/* From one analysis to the next the board stays, since building it takes longer than scoring a position. */}
        <Screen key={screen === "analysis" ? screen : visit} shown={route.value} />
        <OfflineNews />
      </main>
    </>
  );
}

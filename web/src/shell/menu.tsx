import { Gamepad2, GraduationCap, LibraryBig, type LucideIcon, Puzzle, Search, Settings } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { games } from "../storage/games";
import { addressOf } from "./address";
import { enteredBoard, lastAnalysed, lastPlayed, type Route, route } from "./route";
import { SettingsDialog } from "./settings-dialog";

interface ItemProps {
  screen: Route["screen"];
  href: string;
  icon: LucideIcon;
  label: string;
}

function Item({ screen, href, icon: Icon, label }: ItemProps): VNode {
  return (
    <a
      href={href}
      aria-current={(route.value.screen === "editor" ? "analysis" : route.value.screen) === screen ? "page" : undefined}
    >
      <Icon aria-hidden="true" />
      {label}
    </a>
  );
}

export function Menu(): VNode {
  const [showsSettings, setShowsSettings] = useState(false);
  const played = games.get(lastPlayed.value);
  const analysed = games.get(lastAnalysed.value);
  // From the editor, Analyse is about the board that is being entered, and does not leave an unfinished one.
  const entered = route.value.screen === "editor" ? (enteredBoard.value ?? location.search) : undefined;
  return (
    <header class="menu">
      <p class="brand">
        <img src="icon.svg" alt="" width="34" height="34" />
        Fourline
      </p>
      <nav aria-label="Screens">
        <Item screen="play" href={played ? addressOf(played, "play") : "?mode=play"} icon={Gamepad2} label="Play" />
        <Item
          screen="analysis"
          href={entered ?? (analysed ? addressOf(analysed, "analyse") : "?pos=")}
          icon={Search}
          label="Analyse"
        />
        <Item screen="puzzles" href="?mode=puzzles" icon={Puzzle} label="Puzzles" />
        <Item screen="learn" href="?mode=learn" icon={GraduationCap} label="Learn" />
        <Item screen="games" href="?mode=games" icon={LibraryBig} label="My games" />
        <button type="button" onClick={() => setShowsSettings(true)}>
          <Settings aria-hidden="true" />
          Settings
        </button>
      </nav>
      {showsSettings && <SettingsDialog onClose={() => setShowsSettings(false)} />}
    </header>
  );
}

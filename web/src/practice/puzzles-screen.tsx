import type { Puzzle, PuzzleTheme } from "fourline";
import { Flame } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../engine/answer";
import { coach } from "../engine/workers";
import { Dialog } from "../parts/dialog";
import { Choice } from "../parts/fields";
import { go } from "../shell/route";
import { useVisitState } from "../shell/visit-state";
import { countPuzzle, myTraining, noteSolvedDay, solvedDays, waitingPuzzle } from "../storage/visitor";
import { counted, dayOf } from "../words";
import { theCourse } from "./course";
import { TaskTable, WaitingTable } from "./task-table";
import { useToday } from "./today";
import { taskOf } from "./use-attempt";

const THEME_NAMES: Record<PuzzleTheme, string> = {
  win_in_one: "Win at once",
  block: "Block",
  safe_move: "The only safe move",
  double_threat: "Two threats at once",
  stacked_threats: "One threat above another",
  defence: "Stop it in time",
  forcing_sequence: "Moves that must be blocked",
  quiet_move: "A move with no threat",
  zugzwang: "No safe move left",
  odd_threat: "Odd rows",
  even_threat: "Even rows",
  hold_the_draw: "Hold the draw",
  own_mistake: "From your own game",
};

function Heading({ isDaily }: { isDaily: boolean }): VNode {
  return (
    <Choice
      label="Puzzles"
      isLabelShown={false}
      value={isDaily ? "daily" : "rated"}
      options={{ rated: "For you", daily: "Today’s puzzle" }}
      onChange={(kind) => go(kind === "daily" ? "?mode=puzzles&daily" : "?mode=puzzles")}
    />
  );
}

function Moral({ puzzle }: { puzzle: Puzzle }): VNode {
  return (
    <p>
      <b>{THEME_NAMES[puzzle.theme]}.</b> {theCourse.value.themes.find(({ name }) => name === puzzle.theme)?.moral}{" "}
      <span class="quiet">This puzzle is rated about {puzzle.rating}.</span>
    </p>
  );
}

function ThemeButton({ theme }: { theme: PuzzleTheme | undefined }): VNode {
  const [isChoosing, setIsChoosing] = useState(false);
  const item = (name: PuzzleTheme | undefined): VNode => (
    <li key={name}>
      <a class="item" href={`?mode=puzzles${name ? `&theme=${name}` : ""}`} aria-current={name === theme}>
        {name ? THEME_NAMES[name] : "All kinds"}
      </a>
    </li>
  );
  return (
    <>
      <button type="button" class="button" onClick={() => setIsChoosing(true)}>
        Kind of puzzle: {theme ? THEME_NAMES[theme].toLowerCase() : "all"}
      </button>
      {isChoosing && (
        <Dialog title="Kind of puzzle" onClose={() => setIsChoosing(false)}>
          <ul class="items">{[undefined, ...theCourse.value.themes.map(({ name }) => name)].map(item)}</ul>
        </Dialog>
      )}
    </>
  );
}

interface SetPuzzle {
  puzzle: Puzzle;
  /** The rating when it was set. */
  ratingBefore: number;
}

function RatedPuzzles({ theme }: { theme: PuzzleTheme | undefined }): VNode {
  const [number, setNumber] = useVisitState("number", () => 0);
  const [set, keep] = useVisitState<SetPuzzle | null>("puzzle", () => null, String(number));
  const finding = useAnswer(set ? null : String(number), async (call) => {
    const puzzle = await waitingPuzzle(theme, async () =>
      (await coach()).puzzle({ ...call, theme, training: myTraining() }),
    );
    keep({ puzzle, ratingBefore: myTraining().rating });
  });
  const heading = <Heading isDaily={false} />;
  if (!set)
    return <WaitingTable title="Puzzles" heading={heading} answer={finding} working="Finding a puzzle for you…" />;
  return <RatedPuzzle key={number} {...{ ...set, number, theme }} onNext={() => setNumber(number + 1)} />;
}

interface RatedPuzzleProps extends SetPuzzle {
  number: number;
  theme: PuzzleTheme | undefined;
  onNext: () => void;
}

function RatedPuzzle({ puzzle, ratingBefore, number, theme, onNext }: RatedPuzzleProps): VNode {
  const { rating, solved, tried } = myTraining();
  const change = rating - ratingBefore;
  return (
    <TaskTable
      title="Puzzles"
      heading={<Heading isDaily={false} />}
      task={{ ...taskOf(puzzle.exercise, number), theme: puzzle.theme }}
      afterwards={<Moral puzzle={puzzle} />}
      // A slip counts at once, so that leaving the page does not undo it.
      onSlip={() => countPuzzle(puzzle, false)}
      onFinish={(isClean) => countPuzzle(puzzle, isClean)}
      onNext={onNext}
    >
      <div class="row">
        <p class="figure">
          <b>
            {rating}{" "}
            {change !== 0 && (
              <small data-tone={change > 0 ? "best" : "blunder"}>{change > 0 ? `+${change}` : `−${-change}`}</small>
            )}
          </b>
          your rating
        </p>
        <p class="figure">
          <b>
            {solved} of {tried}
          </b>
          tries with no slip or help
        </p>
      </div>
      <p class="quiet">
        Your rating goes up when you solve a new puzzle with no help. One that you miss or skip lowers it, and comes
        back later.
      </p>
      <ThemeButton theme={theme} />
    </TaskTable>
  );
}

/** The days in a row whose puzzle was solved, up to today or yesterday. */
function streakOf(days: readonly string[], today: Date): number {
  const isSolved = (daysAgo: number): boolean =>
    days.includes(dayOf(new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo)));
  const first = isSolved(0) ? 0 : 1;
  let streak = 0;
  while (isSolved(first + streak)) streak += 1;
  return streak;
}

function DailyPuzzle(): VNode {
  const today = useToday();
  const found = useAnswer(dayOf(today), async (call) => (await coach()).dailyPuzzle(today, call));
  const heading = <Heading isDaily />;
  const title = "Today’s puzzle";
  if (!found.value)
    return <WaitingTable title={title} heading={heading} answer={found} working="Finding today’s puzzle…" />;
  return (
    <TaskTable
      key={dayOf(today)}
      title={title}
      heading={heading}
      task={{ ...taskOf(found.value.exercise, 0), theme: found.value.theme }}
      afterwards={<Moral puzzle={found.value} />}
      onFinish={() => noteSolvedDay(dayOf(today))}
      onNext={() => go("?mode=puzzles")}
    >
      <p class="figure">
        <b>
          <Flame aria-hidden="true" /> {counted(streakOf(solvedDays(), today), "day")} in a row
        </b>
        {solvedDays().includes(dayOf(today))
          ? "Today’s is done. There is a new one tomorrow."
          : "Everybody gets the same puzzle today."}
      </p>
    </TaskTable>
  );
}

export function PuzzlesScreen({ isDaily, theme }: { isDaily: boolean; theme: string | null }): VNode {
  return isDaily ? (
    <DailyPuzzle />
  ) : (
    <RatedPuzzles theme={theCourse.value.themes.find(({ name }) => name === theme)?.name} />
  );
}

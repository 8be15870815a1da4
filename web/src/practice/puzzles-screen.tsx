import type { Puzzle, PuzzleTheme } from "fourline";
import { Flame } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useAnswer } from "../engine/answer";
import { coach } from "../engine/workers";
import { Dialog } from "../parts/dialog";
import { Choice } from "../parts/fields";
import { go } from "../shell/route";
import { myTraining, noteSolvedDay, solvedDays, train } from "../storage/visitor";
import { counted, dayOf } from "../words";
import { theCourse } from "./course";
import { TaskTable, WaitingTable } from "./task-table";
import { taskOf } from "./use-attempt";

const THEME_NAMES: Record<PuzzleTheme, string> = {
  win_in_one: "Win at once",
  block: "Block",
  safe_move: "The only safe move",
  double_threat: "Two threats at once",
  stacked_threats: "One threat above another",
  defence: "Stop it in time",
  forcing_sequence: "Moves that must be blocked",
  quiet_move: "A quiet move",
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

function RatedPuzzles({ theme }: { theme: PuzzleTheme | undefined }): VNode {
  const [number, setNumber] = useState(0);
  const training = myTraining();
  const found = useAnswer(String(number), async (call) => ({
    puzzle: await (await coach()).puzzle({ ...call, theme, training }),
    ratingBefore: training.rating,
  }));
  const heading = <Heading isDaily={false} />;
  if (!found.value)
    return <WaitingTable title="Puzzles" heading={heading} answer={found} working="Finding a puzzle for you…" />;

  const { puzzle, ratingBefore } = found.value;
  const change = training.rating - ratingBefore;
  return <RatedPuzzle key={number} {...{ puzzle, change, theme }} onNext={() => setNumber(number + 1)} />;
}

interface RatedPuzzleProps {
  puzzle: Puzzle;
  /** Of the rating, since this puzzle was set. */
  change: number;
  theme: PuzzleTheme | undefined;
  onNext: () => void;
}

function RatedPuzzle({ puzzle, change, theme, onNext }: RatedPuzzleProps): VNode {
  const { rating, solved, tried } = myTraining();
  // A slip counts at once, so that leaving the page does not undo it. Skipping counts as one too.
  const counting = useRef<Promise<unknown>>(undefined);
  const count = (isClean: boolean): Promise<unknown> => {
    counting.current ??= train((training) => training.afterPuzzle(puzzle, isClean));
    return counting.current;
  };
  return (
    <TaskTable
      title="Puzzles"
      heading={<Heading isDaily={false} />}
      task={taskOf(puzzle.exercise)}
      afterwards={<Moral puzzle={puzzle} />}
      onSlip={() => count(false)}
      onFinish={count}
      onNext={() => count(false).then(onNext)}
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
          solved first time
        </p>
      </div>
      <p class="quiet">Your rating goes up when you solve a puzzle with no help. One that you miss comes back later.</p>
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
  const [today] = useState(() => new Date());
  const found = useAnswer(dayOf(today), async (call) => (await coach()).dailyPuzzle(today, call));
  const heading = <Heading isDaily />;
  const title = "Today’s puzzle";
  if (!found.value)
    return <WaitingTable title={title} heading={heading} answer={found} working="Finding today’s puzzle…" />;
  return (
    <TaskTable
      title={title}
      heading={heading}
      task={taskOf(found.value.exercise)}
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

import { History, Lightbulb, Play as PlayIcon, Plus, RefreshCw, Search, Share2, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Board } from "../board/board";
import { engine } from "../engine/workers";
import { ShareDialog } from "../games/share-dialog";
import { titleOf } from "../games/summary";
import { useChange } from "../parts/changes";
import { Confetti } from "../parts/confetti";
import { Headline } from "../parts/headline";
import { useHint } from "../parts/hint";
import { Table } from "../parts/layout";
import { MoveList } from "../parts/move-list";
import { playSound } from "../parts/sound";
import { StepTools, Tool } from "../parts/tools";
import { addressOf, linkTo } from "../shell/address";
import { go } from "../shell/route";
import { gameOf, games, keepRecord, type PlayedRecord, seatOf } from "../storage/games";
import { counted, rulesOf } from "../words";
import { endingOf, GameStatus } from "./game-status";
import { afterPersonsMove, afterUndo, movesAfterUndo } from "./moves";
import { Players } from "./players";
import { SetupForm } from "./setup-form";
import { MOVE_TIME, type Play, type PlayStart, usePlay } from "./use-play";

/** Of the games that are not finished, the one that was played most lately. */
function gameToCarryOn(): PlayedRecord | undefined {
  const played = [...games.values.value.values()].filter((record) => record.kind === "played");
  return played.sort((one, other) => other.changed - one.changed).find((record) => !gameOf(record).position.isOver);
}

function CarryOn(): VNode | null {
  const record = gameToCarryOn();
  if (!record) return null;
  return (
    <a class="item with-sign" href={addressOf(record, "play")}>
      <History aria-hidden="true" />
      <b>Carry on</b>{" "}
      <span class="quiet">
        {titleOf(record)}, {counted(record.moves.length, "move")}
      </span>
    </a>
  );
}

function Deleted({ record }: Play): VNode {
  return (
    <div class="notice">
      <p>This game has been deleted in another tab.</p>
      <button type="button" class="button" onClick={() => keepRecord(record)}>
        Bring it back
      </button>
    </div>
  );
}

function refusalOf({ record, game, hasBegun, isDeleted }: Play): string | undefined {
  if (isDeleted) return "This game has been deleted.";
  if (game.position.isOver || !seatOf(record, game.position.player).computer) return;
  if (!hasBegun) return "Press Start, and the computer will begin.";
  return record.seats.every((seat) => seat.computer) ? "You are watching this game." : "Wait for the computer’s move.";
}

function SetupPanel({ record, game, setup, changeSetup }: Play): VNode {
  const { position } = game;
  const title = seatOf(record, position.player).computer
    ? "Press Start"
    : `Tap a ${position.hasGravity ? "column" : "cell"} to begin`;
  return (
    <>
      <Headline title={position.isOver ? "This game is over" : title}>{rulesOf(position)}</Headline>
      {position.plies === 0 && <CarryOn />}
      <SetupForm setup={setup} hasOpening={position.plies > 0} onChange={changeSetup} />
    </>
  );
}

function SetupTools({ begin, game, record }: Play): VNode {
  return (
    <>
      {game.start.hasGravity && (
        <a class="button" href={linkTo(game, "editor", { yellowBegan: record.yellowBegan })}>
          Enter a board
        </a>
      )}
      <Tool icon={PlayIcon} label="Start" isMain onPress={begin} />
    </>
  );
}

function Afterwards({ record }: { record: PlayedRecord }): VNode {
  const playAgain = (): void => go(`?mode=play&rematch=${encodeURIComponent(record.id)}`);
  return (
    <div class="row afterwards">
      <Tool icon={RefreshCw} label="Rematch" isMain onPress={playAgain} />
      <a class="button" href={addressOf(record, "review")}>
        <Search aria-hidden="true" />
        Review
      </a>
    </div>
  );
}

export function PlayScreen(start: PlayStart): VNode {
  const play = usePlay(start);
  const { record, game, hasBegun, edit } = play;
  const [isSharing, setIsSharing] = useState(false);

  // Looking back is no part of the game: null is its present.
  const [lookedAt, setLookedAt] = useState<number | null>(null);
  const ply = Math.min(lookedAt ?? game.moves.length, game.moves.length);
  const isLookingBack = ply < game.moves.length;
  const lookAt = (count: number): void => setLookedAt(count < game.moves.length ? count : null);
  const shown = isLookingBack ? game.truncated(ply) : game;

  const ending = endingOf(record, game);
  const wasOverAtFirst = useRef(ending !== undefined).current;
  useChange(ending, () => ending && playSound(ending));

  const refusal = refusalOf(play);
  const hint = useHint(game, async (call) =>
    (await engine()).bestMove(game, { ...call, movetime: MOVE_TIME, problems: false }),
  );
  const inPresent = (action: () => void) => (): void => {
    setLookedAt(null);
    action();
  };

  const board = (
    <Board
      position={shown.position}
      last={shown.cells().at(-1)}
      {...(isLookingBack
        ? { refusal: "You are looking back.", onRefuse: () => setLookedAt(null) }
        : { refusal, lit: hint.lit, marks: hint.marks })}
      onPlay={(move) => edit((stored) => afterPersonsMove(stored, move))}
    />
  );
  const gameTools = (
    <>
      <StepTools index={ply} last={game.moves.length} onStep={lookAt} />
      <Tool
        icon={Lightbulb}
        label="Hint"
        isOff={Boolean(ending || refusal) || !hint.hasMore}
        repeats
        onPress={inPresent(hint.more)}
      />
      <Tool icon={Undo2} label="Undo" isOff={!movesAfterUndo(record)} onPress={inPresent(() => edit(afterUndo))} />
      <Tool icon={Share2} label="Share" onPress={() => setIsSharing(true)} />
      <Tool icon={Plus} label="New" onPress={() => go("?mode=play")} />
    </>
  );
  return (
    <Table
      title="Play"
      heading={<Players record={record} end={game.position} />}
      board={
        <>
          {board}
          {ending === "win" && !wasOverAtFirst && <Confetti />}
        </>
      }
      tools={hasBegun ? gameTools : <SetupTools {...play} />}
      topic={`${hasBegun} ${game} ${hint.step}`}
    >
      <div class="stack" role="status">
        {hasBegun && isLookingBack && (
          <Headline title={`Looking back at move ${shown.position.plies}`}>
            Tap the board to go back to the game.
          </Headline>
        )}
        {play.isDeleted && <Deleted {...play} />}
        {hasBegun && !isLookingBack && !play.isDeleted && <GameStatus {...play} />}
        {!isLookingBack && hint.words}
      </div>
      {!hasBegun && <SetupPanel {...play} />}
      {hasBegun && ending && <Afterwards record={record} />}
      {hasBegun && <MoveList game={game} ply={ply} onStep={lookAt} />}
      {isSharing && <ShareDialog record={record} mode="review" onClose={() => setIsSharing(false)} />}
    </Table>
  );
}

import type { Game } from "fourline";
import { History, Lightbulb, Play as PlayIcon, Plus, RefreshCw, Search, Share2, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Board } from "../board/board";
import { engine } from "../engine/workers";
import { ShareDialog } from "../games/share-dialog";
import { useChange } from "../parts/changes";
import { Confetti } from "../parts/confetti";
import { Headline } from "../parts/headline";
import { useHint } from "../parts/hint";
import { Table } from "../parts/layout";
import { MoveList } from "../parts/move-list";
import { playSound } from "../parts/sound";
import { StepTools, Tool } from "../parts/tools";
import { addressOf } from "../shell/address";
import { go } from "../shell/route";
import { gameOf, games, keepRecord, type PlayedRecord, seatOf } from "../storage/games";
import { rulesOf } from "../words";
import { endingOf, GameStatus } from "./game-status";
import { afterPersonsMove, afterUndo, movesAfterUndo, rematchOf } from "./moves";
import { Players } from "./players";
import { SetupForm } from "./setup-form";
import { MOVE_TIME, type Play, usePlay } from "./use-play";

/** The game that was played most lately, if it is not finished. */
function gameToCarryOn(): PlayedRecord | undefined {
  const played = [...games.values.value.values()].filter((record) => record.kind === "played");
  const [latest] = played.sort((one, other) => other.changed - one.changed);
  return latest && !gameOf(latest).position.isOver ? latest : undefined;
}

function refusalOf({ record, game, hasBegun }: Play): string | undefined {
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
      <SetupForm setup={setup} hasOpening={position.plies > 0} onChange={changeSetup} />
    </>
  );
}

function SetupTools({ edit }: Play): VNode {
  const unfinished = gameToCarryOn();
  return (
    <>
      {unfinished && (
        <a class="button" href={addressOf(unfinished, "play")}>
          <History aria-hidden="true" />
          Carry on
        </a>
      )}
      <Tool icon={PlayIcon} label="Start" isMain onPress={() => edit((record) => record)} />
    </>
  );
}

function Afterwards({ record }: { record: PlayedRecord }): VNode {
  const [rematch] = useState(() => rematchOf(record));
  const playAgain = async (): Promise<void> => {
    await keepRecord(rematch);
    go(addressOf(rematch, "play"));
  };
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

export function PlayScreen(props: { record: PlayedRecord | undefined; opening: Game | undefined }): VNode {
  const play = usePlay(props.record, props.opening);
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
  const hint = useHint(game.position, async (call) =>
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
        {hasBegun && !isLookingBack && <GameStatus {...play} />}
        {!isLookingBack && hint.words}
      </div>
      {!hasBegun && <SetupPanel {...play} />}
      {hasBegun && ending && <Afterwards record={record} />}
      {hasBegun && <MoveList game={game} ply={ply} onStep={lookAt} />}
      {isSharing && <ShareDialog record={record} mode="review" onClose={() => setIsSharing(false)} />}
    </Table>
  );
}

"""Lets a Kaggle ConnectX agent speak UGI. The referee runs this text with the agent's file as its argument."""

import os
import random
import sys
from collections.abc import Callable
from types import TracebackType
from typing import Any

GREETING = """option name Board type string default 7x6
option name Connect type spin default 4 min 3 max 8
option name Seed type spin default -1 min -1 max 2147483647
option name UGI_Variant type combo default cfour var cfour
ugiok"""


class Fields(dict[str, Any]):
    """An agent may read its arguments by key or by attribute."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


class Agent:
    """As on Kaggle, the file is run afresh for each game, and its last callable plays."""

    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file:
            self.code = compile(file.read(), path, "exec")
        self.act = self.load()
        self.has_played = False

    def load(self) -> Callable[..., Any]:
        names: dict[str, Any] = {}
        exec(self.code, names)  # noqa: S102 - running the agent is the whole job
        callables: list[Callable[..., Any]] = [value for value in names.values() if callable(value)]
        if not callables:
            sys.exit(f"{self.path} defines no function, so it has no agent")
        return callables[-1]

    def new_game(self) -> None:
        if self.has_played:
            self.act, self.has_played = self.load(), False

    def move(self, observation: Fields, configuration: Fields) -> str:
        """The column from 0, or else a word that shows what the agent returned."""
        self.has_played = True
        count = self.act.__code__.co_argcount if hasattr(self.act, "__code__") else 2
        action = self.act(*[observation, configuration][:count])
        # Kaggle takes None for the first column, and refuses all but Python's own integers, even NumPy's.
        if action is None or (isinstance(action, int) and not isinstance(action, bool)):
            return str(int(action or 0))
        return "".join(f"{type(action).__name__}({action})".split())


def cells_after(words: list[str], columns: int, rows: int) -> list[int]:
    """The board, in rows from the top, after the words of `position`."""
    cells = [0] * (columns * rows)
    if words[0] == "fen":
        marks: list[int] = []
        for row in words[1].split("/"):
            for item in row.replace("r", " r ").replace("y", " y ").split():
                marks += [0] * int(item) if item.isdigit() else [1 if item == "r" else 2]
        cells = marks
    discs = len(cells) - cells.count(0)
    for move in words[words.index("moves") + 1 :] if "moves" in words else []:
        column = ord(move) - ord("a")
        cells[column + columns * (cells[column::columns].count(0) - 1)] = 1 + discs % 2
        discs += 1
    return cells


def seconds(limits: dict[str, str], name: str, default: float) -> float:
    time = int(limits[name]) / 1000 if name in limits else default
    return int(time) if time == int(time) else time


def show_error(kind: type[BaseException], error: BaseException, frames: "TracebackType | None") -> None:
    """Leaves out the adapter's own calls, which mean nothing to the agent's author."""
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)


def main() -> None:
    sys.excepthook = show_error
    # Whatever the agent prints goes to standard error, and it can read nothing.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    path = sys.argv[1]
    sys.path.append(os.path.dirname(path))
    agent = Agent(path)
    columns, rows, line_length, position = 7, 6, 4, ["startpos"]
    for line in requests:
        command, *words = line.split()
        reply = {"ugi": GREETING, "isready": "readyok"}.get(command)
        if command == "setoption" and words[1] == "Board":
            columns, rows = map(int, words[3].split("x"))
        elif command == "setoption" and words[1] == "Connect":
            line_length = int(words[3])
        elif command == "setoption" and words[1] == "Seed":
            random.seed(int(words[3]))
        elif command == "uginewgame":
            agent.new_game()
        elif command == "position":
            position = words
        elif command == "go":
            board = cells_after(position, columns, rows)
            step = len(board) - board.count(0)
            mark, limits = 1 + step % 2, dict(zip(words[::2], words[1::2]))
            per_move = seconds(limits, "movetime", seconds(limits, f"p{mark}inc", 2))
            overage = seconds(limits, f"p{mark}time", 0 if "movetime" in limits else 60)
            observation = Fields(remainingOverageTime=overage, step=step, board=board, mark=mark)
            configuration = Fields(columns=columns, rows=rows, inarow=line_length, episodeSteps=1000, __raw_path__=path)
            configuration.update(actTimeout=per_move, timeout=per_move, agentTimeout=60, runTimeout=1200)
            reply = f"bestmove {agent.move(observation, configuration)}"
        elif command == "quit":
            return
        if reply:
            replies.write(reply + "\n")
            replies.flush()


if __name__ == "__main__":
    main()

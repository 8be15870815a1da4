"""The time to find who wins an empty board, on one thread and on all cores."""

from measure.machine import cores
from measure.page import duration, multiple, table
from measure.processes import expect_same, run
from measure.setup import Setup

# Who wins, from Tromp's and Steininger's published tables.
RESULTS = {"7x6": 1, "7x8": 1, "8x7": 1, "6x11": 1, "8x6": -1, "6x12": -1}
WINNERS = {1: "First player", -1: "Second player"}


def _seconds(setup: Setup, board: str, threads: int) -> float:
    flags = ["--weak", "--no-book", "--board", board, "--threads", threads, "--hash", 2048]
    done = run(setup.program, "solve", *flags, lines=["startpos"])
    expect_same(board, {"the published table": [str(RESULTS[board])], "Fourline": done.output.split()[1:]})
    return done.seconds


def measure(setup: Setup) -> str:
    rows = []
    for board in list(RESULTS)[: setup.size(len(RESULTS), quick=1)]:
        alone, together = _seconds(setup, board, 1), _seconds(setup, board, cores())
        rows.append([board, WINNERS[RESULTS[board]], duration(alone), duration(together), multiple(alone / together)])
    return table(["Board", "Winner", "One thread", f"{cores()} threads", "Gain"], rows, text_columns=2)

"""What proving and checking cost, beside solving."""

from measure.page import duration, multiple, table
from measure.processes import expect_same, run
from measure.setup import Setup

BOARDS = ["7x6", "6x9", "7x7", "8x6"]


def _row(setup: Setup, board: str) -> list[str]:
    flags = ["--board", board, "--weak", "--hash", 2048, "--threads", 1]
    path = setup.scratch / f"{board}.certificate"
    runs = {
        "solve": run(setup.program, "solve", "--no-book", *flags, lines=["startpos"]),
        "prove": run(setup.program, "prove", "startpos", *flags, "--out", path),
        "verify": run(setup.program, "verify", path),
    }
    expect_same(board, {name: done.output.split()[-1:] for name, done in runs.items()})
    solving, proving, checking = (done.seconds for done in runs.values())
    return [board, duration(solving), multiple(proving / solving), multiple(checking / solving)]


def measure(setup: Setup) -> str:
    rows = [_row(setup, board) for board in BOARDS[: setup.size(len(BOARDS), quick=1)]]
    return table(["Board", "Solving", "Proving", "Checking"], rows)

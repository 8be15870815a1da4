"""The solver's scores, and the engine's moves, on the public sets."""

from measure.games import keeps_result, start_engine
from measure.page import share, table
from measure.processes import expect_same, run
from measure.setup import Setup

# How many positions are taken from the start of each set.
SETS = {
    "7x6": {
        "end-easy": 1000,
        "middle-easy": 1000,
        "middle-medium": 1000,
        "begin-easy": 1000,
        "begin-medium": 1000,
        "begin-hard": 50,
    },
    "9x5": {"end-easy": 1000, "middle-easy": 1000, "middle-medium": 1000},
    "10x6": {"end-easy": 1000, "middle-easy": 1000, "middle-medium": 10},
}


def _scores(setup: Setup, positions: list[str], *flags: str) -> list[int]:
    return [int(line.split()[-1]) for line in run(setup.program, "solve", *flags, lines=positions).output.splitlines()]


def _scored(setup: Setup, board: str, counts: dict[str, int], *flags: str) -> str:
    """A wrong score is no figure to publish: it ends the measurement."""
    cases = [case for name, count in counts.items() for case in setup.public_set(name, board)[:count]]
    cases = cases[: setup.size(len(cases), quick=10)]
    found = _scores(setup, [moves for moves, _ in cases], "--board", board, *flags)
    expect_same(board, {"the sets": [str(score) for _, score in cases], "Fourline": list(map(str, found))})
    return share(len(found), len(cases))


def _moves_that_keep(setup: Setup) -> str:
    cases = [case for name in SETS["7x6"] for case in setup.public_set(name)[: setup.size(100, quick=1)]]
    with start_engine(setup) as engine:
        played = [moves + engine.ask(f"position {moves}\ngo movetime 100", "bestmove") for moves, _ in cases]
    results = _scores(setup, played, "--weak")
    return share(sum(keeps_result(score, after) for (_, score), after in zip(cases, results, strict=True)), len(cases))


def measure(setup: Setup) -> str:
    rows = [[f"Scores on {board}, with no book", _scored(setup, board, SETS[board], "--no-book")] for board in SETS]
    rows.append(["Scores on 7x6, with the book", _scored(setup, "7x6", dict.fromkeys(SETS["7x6"], 1000))])
    rows.append(["Moves on 7x6 that keep the result, at 100 ms", _moves_that_keep(setup)])

    sample = setup.size(1000, quick=2)
    # It fails if an entry differs.
    run(setup.program, "book", "verify", "--sample", sample)
    rows.append(["Entries of the book, solved again", share(sample, sample)])
    return table(["Check", "Right"], rows)

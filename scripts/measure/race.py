"""Times solvers on the same positions, as `compare_solvers.py` runs them, and compares their answers."""

import statistics

import compare_solvers

from measure.page import duration, multiple
from measure.processes import MeasurementError, expect_same

# A solver is run again, up to so many times in all, while it has taken less than so many seconds.
MOST_RUNS = 5
ENOUGH_SECONDS = 2
WON_AT_ONCE = "121212"


def _run(command: str, positions: list[str], limit: float) -> tuple[float, list[str] | None]:
    try:
        return compare_solvers.run(command, positions, limit)
    except SystemExit as error:
        raise MeasurementError(str(error).removeprefix("error: ")) from None


def race(ours: str, peers: dict[str, str], positions: list[str], limit: float) -> list[str]:
    """Fourline's cell, and then each peer's, with the fastest in bold. A peer is stopped after `limit` seconds."""
    commands = {"Fourline": ours, **peers}
    times: dict[str, list[float]] = {name: [] for name in commands}
    answers: dict[str, list[str]] = {}
    # A first start also pays for reading files, and in a virtual machine for memory that was never used.
    for command in commands.values():
        _run(command, [WON_AT_ONCE], limit)
    # The solvers take turns, so that a slow spell of the machine hits all of them.
    for _ in range(MOST_RUNS):
        for name in [name for name in commands if sum(times[name]) < min(ENOUGH_SECONDS, limit)]:
            given = positions if name in peers else [moves or "startpos" for moves in positions]
            seconds, scores = _run(commands[name], given, limit)
            times[name].append(seconds)
            if scores is not None:
                answers[name] = scores
        if "Fourline" not in answers:
            raise MeasurementError(f"Fourline took more than {limit} s")
        expect_same("the solvers", answers)

    our_time, *their_times = map(statistics.median, times.values())
    cells = [duration(our_time)]
    for name, seconds in zip(peers, their_times, strict=True):
        ratio = multiple(seconds / our_time)
        if name not in answers:
            cells.append(f"over {duration(limit)}, over {ratio}")
        else:
            cells.append(f"{duration(seconds)}, " + (f"**{ratio}**" if seconds == min(their_times) else ratio))
    return cells

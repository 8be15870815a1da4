#!/usr/bin/env python3
"""How often a decided 7x6 position gets a named reason within 8 plies, and how fast. Needs the Python package."""

import statistics
import time

from fourline import Analyzer, Position
from sampling import positions


def main() -> None:
    for name, sample in [("random", positions(6000)), ("close", positions(2000, is_close=True))]:
        analyzer, times, are_named = Analyzer(threads=1), [], []
        # From the end of each game, so that no earlier position has prepared the table.
        for position in map(Position, reversed(sample)):
            start = time.perf_counter()
            reason = analyzer.explain(position).reasons[-1]
            times.append(1000 * (time.perf_counter() - start))
            if position.plies >= 16 and analyzer.result(position) != 0 and reason.kind != "win_now":
                are_named.append(reason.kind != "only_search" and len(reason.line) <= 8)
        print(
            f"{name}: {statistics.mean(are_named):.1%} of {len(are_named)} named, wins in one aside;"
            f" ms: median {statistics.median(times):.1f}, 99% {statistics.quantiles(times, n=100)[-1]:.0f},"
            f" worst {max(times):.0f}"
        )


if __name__ == "__main__":
    main()

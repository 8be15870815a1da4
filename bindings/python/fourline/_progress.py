"""Tells how far a long call has got, by the clock."""

import sys
import time
from collections.abc import Callable

Progress = bool | Callable[[int, int], object]

_SECONDS_BETWEEN = 0.25


def reporter(progress: Progress, unit: str) -> Callable[[int, int], None]:
    """A function of the work done and its total, which may be called often. It passes on the first call, the one that
    ends the work, and a few each second between them.
    """
    due = time.monotonic()
    has_ended = False

    def report(done: int, total: int) -> None:
        nonlocal due, has_ended
        if has_ended or (done < total and time.monotonic() < due):
            return
        has_ended = done == total
        if callable(progress):
            progress(done, total)
        elif progress:
            print(f"\r{done:,} of {total:,} {unit}", end="\n" if has_ended else "", file=sys.stderr, flush=True)
        due = time.monotonic() + _SECONDS_BETWEEN

    return report

"""The JavaScript package against a solver from npm, on results."""

import shlex

from measure.interfaces.ways import javascript_driver
from measure.page import table
from measure.race import race
from measure.setup import JAVASCRIPT_PEER, Setup

SETS = {"begin-hard": 5, "begin-medium": 100, "middle-medium": 1000}
LIMIT_SECONDS = 20


def measure(setup: Setup) -> str:
    peers = {JAVASCRIPT_PEER: setup.peer(JAVASCRIPT_PEER)}
    ours = shlex.join([*javascript_driver(setup), "result_without_book"])
    rows = []
    for name, count in ({"end-easy": 10} if setup.is_quick else SETS).items():
        positions = [moves for moves, _ in setup.public_set(name)[:count]]
        rows.append([f"`{name}`, {count:,}", *race(ours, peers, positions, LIMIT_SECONDS)])
    return table(["Positions", "Fourline", *peers], rows)

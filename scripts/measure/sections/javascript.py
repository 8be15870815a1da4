"""The JavaScript package against a solver from npm, on results."""

import shlex

from measure.interfaces.ways import javascript_driver
from measure.page import table
from measure.race import race
from measure.setup import JAVASCRIPT_PEER, Setup

SETS = {"begin-hard": 5, "begin-medium": 100, "middle-medium": 1000}
WAYS = {"As a list": "results_without_book", "One by one": "each_result_without_book"}
LIMIT_SECONDS = 20


def measure(setup: Setup) -> str:
    peers = {JAVASCRIPT_PEER: setup.peer(JAVASCRIPT_PEER)}
    rows = []
    for name, count in ({"end-easy": 10} if setup.is_quick else SETS).items():
        positions = [moves for moves, _ in setup.public_set(name)[:count]]
        for way, job in WAYS.items():
            ours = shlex.join([*javascript_driver(setup), job])
            rows.append([f"`{name}`, {count:,}", way, *race(ours, peers, positions, LIMIT_SECONDS)])
    return table(["Positions", "Asked", "Fourline", *peers], rows)

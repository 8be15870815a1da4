"""The solver against its peers, on exact scores."""

import shlex

from measure.page import table
from measure.processes import MissingError
from measure.race import race
from measure.setup import ENGINE_PEER, JAVASCRIPT_PEER, Setup

SETS = {
    "begin-hard": 5,
    "begin-medium": 50,
    "middle-medium": 1000,
    "begin-easy": 1000,
    "middle-easy": 1000,
    "end-easy": 1000,
}
LIMIT_SECONDS = 20


def measure(setup: Setup) -> str:
    peers = {name: command for name, command in setup.peers.items() if name not in (ENGINE_PEER, JAVASCRIPT_PEER)}
    if not peers:
        raise MissingError("another solver as a peer")
    rows = {"Empty 7x6": [""]}
    for name, count in SETS.items():
        rows[f"`{name}`, {count:,}"] = [moves for moves, _ in setup.public_set(name)[:count]]
    if setup.is_quick:
        rows = dict([rows.popitem()])
    ours = f"{shlex.quote(str(setup.program))} solve --no-book --threads 1"
    cells = [[title, *race(ours, peers, positions, LIMIT_SECONDS)] for title, positions in rows.items()]
    return table(["Positions", "Fourline", *peers], cells)

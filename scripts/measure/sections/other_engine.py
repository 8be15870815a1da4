"""A match against Fairy-Stockfish."""

import shlex

from measure.games import match
from measure.page import table
from measure.processes import run
from measure.setup import ENGINE_PEER, Setup


def measure(setup: Setup) -> str:
    program, *arguments = shlex.split(setup.peer(ENGINE_PEER))
    peer = [f"cmd={program}", *(f"arg={word}" for word in arguments), "proto=uci"]
    games = setup.size(200, quick=2)
    openings = setup.scratch / "openings.txt"
    openings.write_text(run(setup.program, "openings", "--plies", 4, "--count", games // 2).output)
    record = match(setup, [], peer, games, "--each", "tc=1+0.01", "--openings", openings)
    return table(
        ["Fourline against", "Wins", "Draws", "Losses", "Score"], [[ENGINE_PEER, *record, f"{record.score:.1%}"]]
    )

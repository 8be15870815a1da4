"""The two example servers under load."""

import shutil
import subprocess
import sys
from pathlib import Path

from measure.load import replies_under_load
from measure.page import percentile, table
from measure.processes import MeasurementError, peak_megabytes, tool
from measure.setup import ROOT, Setup

GAMES = 50
BANDS = {"Levels 1 to 5": range(1, 6), "Levels 6 to 9": range(6, 10), "Level 10": range(10, 11)}


def _node_project(setup: Setup) -> Path:
    """Installs the package beside a copy of the example, and gives that copy."""
    project = setup.scratch / "server"
    package = project / "node_modules" / "fourline"
    shutil.copytree(setup.javascript, package / "dist", dirs_exist_ok=True)
    shutil.copy(ROOT / "bindings" / "js" / "package.json", package)
    return Path(shutil.copy(ROOT / "examples" / "server.mjs", project))


def _cells(command: list[str | Path], board: str, seconds: float) -> list[str]:
    with subprocess.Popen([*command, "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            greeting = server.stdout.readline()
            if not greeting.startswith("listening on http://127.0.0.1:"):
                raise MeasurementError(f"{command[-1]} did not start")
            replies = replies_under_load(int(greeting.rpartition(":")[2]), board, GAMES, seconds)
            megabytes = peak_megabytes(server.pid)
        finally:
            server.kill()
    bands = [[reply.seconds for reply in replies if reply.level in levels] for levels in BANDS.values()]
    proofs = [reply.is_proven for reply in replies if reply.level == 10]
    waits = [f"{percentile(times, 50)}, {percentile(times, 99)}" for times in bands]
    return [f"{len(replies):,}", *waits, f"{sum(proofs) / len(proofs):.0%}", f"{megabytes:.0f} MB"]


def measure(setup: Setup) -> str:
    servers: dict[str, list[str | Path]] = {
        "Python": [sys.executable, ROOT / "examples" / "server.py"],
        "Node": [tool("node"), _node_project(setup)],
    }
    rows = [
        [name, board, *_cells(command, board, setup.size(15, quick=1))]
        for name, command in servers.items()
        for board in ("7x6", "9x8")
    ]
    return table(["Server", "Board", "Moves", *BANDS, "Level 10 proven", "Peak memory"], rows, text_columns=2)

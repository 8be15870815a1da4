"""What a run measures, and with what. A part of Fourline that was not given is built when a section first asks for it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measure.processes import MissingError, run, tool

ROOT = Path(__file__).resolve().parents[2]

# These peers have sections of their own. Any other is a solver that gives exact scores.
JAVASCRIPT_PEER = "fourengine"
ENGINE_PEER = "Fairy-Stockfish"


def _build(package: str, file: str) -> Path:
    run(tool("cargo"), "build", "--locked", "--release", "--package", package, folder=ROOT)
    metadata = json.loads(run("cargo", "metadata", "--no-deps", "--format-version", 1, folder=ROOT).output)
    return Path(metadata["target_directory"], "release", file)


def _build_with_npm(folder: Path) -> Path:
    run(tool("npm"), "ci", folder=folder)
    run("npm", "run", "build", folder=folder)
    return folder


@dataclass
class Setup:
    scratch: Path
    """A folder that lasts as long as the run."""
    given_program: Path | None
    given_c_library: Path | None
    given_javascript: Path | None
    given_web: Path | None
    peers: dict[str, str]
    sets: Path | None
    seed: int
    is_quick: bool
    features: list[str]
    uses_processor_time: bool

    @cached_property
    def program(self) -> Path:
        return self.given_program or _build("fourline", "fourline")

    @cached_property
    def c_library(self) -> Path:
        return self.given_c_library or _build("fourline-c", "libfourline.so")

    @cached_property
    def javascript(self) -> Path:
        return self.given_javascript or _build_with_npm(ROOT / "bindings" / "js") / "dist"

    @cached_property
    def web(self) -> Path:
        return self.given_web or _build_with_npm(ROOT / "web")

    def size(self, full: int, quick: int) -> int:
        return quick if self.is_quick else full

    def peer(self, name: str) -> str:
        if name not in self.peers:
            raise MissingError(f"the peer {name}")
        return self.peers[name]

    def public_set(self, name: str, board: str = "7x6") -> list[tuple[str, int]]:
        """Its positions, each with its score."""
        if not self.sets or not (path := self.sets / board / f"{name}.txt").exists():
            raise MissingError(f"the public set `{board}/{name}.txt`")
        rows = [line.split() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        return [(row[0], int(row[1])) for row in rows]

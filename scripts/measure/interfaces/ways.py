"""Starts an interface on a feature, with empty tables and one thread."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from measure.interfaces import command, protocol
from measure.processes import run, tool
from measure.setup import ROOT, Setup

HERE = Path(__file__).parent
# For these features, the time includes starting and loading.
WHOLE_PROCESS = ("start", "first_move")


class Timed(NamedTuple):
    answers: list[str]
    seconds: float
    processor_seconds: float


class Interface(NamedTuple):
    features: list[str]
    """Those that it has."""
    do: Callable[[str, list[str]], Timed]


def _of_program(setup: Setup, jobs: dict[str, Callable[[Setup, list[str]], command.Done]]) -> Interface:
    def do(feature: str, inputs: list[str]) -> Timed:
        answers, runs = jobs[feature](setup, inputs)
        return Timed(answers, sum(done.seconds for done in runs), sum(done.processor_seconds for done in runs))

    return Interface(list(jobs), do)


def _of_driver(setup: Setup, *driver: str | Path) -> Interface:
    def do(feature: str, inputs: list[str]) -> Timed:
        done = run(*driver, feature, setup.seed, lines=inputs)
        if feature in WHOLE_PROCESS:
            return Timed(done.output.splitlines(), done.seconds, done.processor_seconds)
        seconds, processor_seconds = map(float, done.log.splitlines()[-1].split())
        return Timed(done.output.splitlines(), seconds, processor_seconds)

    return Interface(run(*driver).output.split(), do)


def javascript_driver(setup: Setup) -> list[str]:
    return [tool("node"), str(HERE / "driver.mjs"), str(setup.javascript)]


def _c_driver(setup: Setup) -> Path:
    driver, header_folder = setup.scratch / "driver", ROOT / "bindings" / "c"
    linking = [setup.c_library, f"-Wl,-rpath,{setup.c_library.parent}"]
    run(tool("cc"), "-O2", "-Wall", "-Werror", "-I", header_folder, HERE / "driver.c", *linking, "-o", driver)
    return driver


def interfaces(setup: Setup) -> dict[str, Interface]:
    return {
        "Command": _of_program(setup, command.JOBS),
        "Protocol": _of_program(setup, protocol.JOBS),
        "Python": _of_driver(setup, sys.executable, HERE / "driver.py"),
        "JavaScript": _of_driver(setup, *javascript_driver(setup)),
        "C": _of_driver(setup, _c_driver(setup)),
    }


def forget_outputs(setup: Setup) -> None:
    """A command would otherwise find its work done."""
    shutil.rmtree(setup.scratch / "dataset", ignore_errors=True)
    for proof in setup.scratch.glob("*.proof"):
        proof.unlink()

"""Runs a program, and times it."""

import importlib
import resource
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple


class MissingError(Exception):
    """A peer, a tool or a file is not there. The message names it."""


class MeasurementError(Exception):
    """A program failed, or two answers differ."""


class Finished(NamedTuple):
    output: str
    log: str
    """Its standard error."""
    seconds: float
    processor_seconds: float


def tool(name: str) -> str:
    if not shutil.which(name):
        raise MissingError(f"`{name}`")
    return name


def python_package(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise MissingError(f"the Python package `{error.name}`") from None


def _childrens_processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: object, lines: Iterable[str] = (), folder: Path | None = None) -> Finished:
    """Gives it `lines` as its input. The times are those of the whole process."""
    words, text = [str(word) for word in command], "".join(f"{line}\n" for line in lines)
    start, processor_start = time.perf_counter(), _childrens_processor_seconds()
    done = subprocess.run(words, input=text, capture_output=True, text=True, cwd=folder, check=False)
    seconds, processor_seconds = time.perf_counter() - start, _childrens_processor_seconds() - processor_start
    if done.returncode != 0:
        raise MeasurementError(f"{shlex.join(words)} failed:\n{done.stdout[-1000:]}{done.stderr[-2000:]}")
    return Finished(done.stdout, done.stderr, seconds, processor_seconds)


def peak_megabytes(process_id: int) -> float:
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def expect_same(what: str, answers: dict[str, list[str]]) -> None:
    """Each name must have given the same answers."""
    (first, expected), *others = answers.items()
    for name, found in others:
        if len(found) != len(expected):
            raise MeasurementError(f"{what}: {first} gives {len(expected)} answers, and {name} gives {len(found)}")
        for index, (one, other) in enumerate(zip(expected, found, strict=True), 1):
            if one != other:
                raise MeasurementError(f"{what}, answer {index}: {first} says {one!r}, and {name} says {other!r}")

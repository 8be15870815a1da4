"""Measures Fourline's speed and strength, and writes the tables of docs/performance.md. That page has the methods.

It needs Linux, and the Python package in this Python. Each section is written as soon as it is measured.
"""

import argparse
import importlib
import importlib.util
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# This folder is imported as a package, beside the scripts that it uses.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from referee import EngineError

from measure import page
from measure.machine import description
from measure.processes import MeasurementError, MissingError
from measure.setup import Setup

SECTIONS = [
    "interfaces",
    "servers",
    "solver",
    "javascript",
    "labelling",
    "large_boards",
    "certificates",
    "right_answers",
    "first_player",
    "short_clock",
    "strategies",
    "other_engine",
    "levels",
    "explanations",
    "exams",
    "referee",
    "responsiveness",
    "web",
]


def peer(text: str) -> tuple[str, str]:
    name, _, command = text.partition("=")
    if not name or not command.strip():
        raise argparse.ArgumentTypeError(f"a peer is NAME=COMMAND, and {text!r} is not")
    return name, command


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/measure", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} [default: all]")
    parser.add_argument("--seed", type=int, help="seeds the inputs of interfaces [default: a new one]")

    built = parser.add_argument_group("what is already built", "Whatever is not given is built when it is needed.")
    built.add_argument("--program", type=existing, metavar="FILE", help="fourline")
    built.add_argument("--c-library", type=existing, metavar="FILE", help="libfourline.so")
    built.add_argument("--javascript", type=existing, metavar="FOLDER", help="bindings/js/dist")
    built.add_argument("--web", type=existing, metavar="FOLDER", help="web, after npm run build")

    others = parser.add_argument_group("other people's work", "A section that lacks what it needs says so.")
    others.add_argument("--peer", type=peer, action="append", default=[], metavar="NAME=COMMAND", help="may repeat")
    others.add_argument("--sets", type=existing, metavar="FOLDER", help="the public sets, as 7x6/begin-hard.txt")

    trials = parser.add_argument_group("trials", "With any of these, the tables are only printed.")
    trials.add_argument("--quick", action="store_true", help="a tiny run, which only shows that each section works")
    trials.add_argument("--feature", action="append", default=[], help="only these rows of interfaces, such as label")
    trials.add_argument("--processor-time", action="store_true", help="time interfaces so, for a busy machine")

    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; there are {', '.join(SECTIONS)}")
    return arguments


def measure_section(name: str, setup: Setup) -> tuple[str, bool]:
    """The section's Markdown, and whether it went without a fault."""
    try:
        return importlib.import_module(f"measure.sections.{name}").measure(setup), True
    except MissingError as error:
        return f"Not measured: it needs {error}.", True
    except (MeasurementError, EngineError, OSError, subprocess.SubprocessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return "Not measured: the measurement failed.", False


def main() -> None:
    arguments = read_arguments()
    if not importlib.util.find_spec("fourline"):
        sys.exit(f"error: {sys.executable} lacks the package fourline; install it with: pip install .")
    is_trial = arguments.quick or arguments.feature or arguments.processor_time
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(
            scratch=Path(scratch),
            given_program=arguments.program,
            given_c_library=arguments.c_library,
            given_javascript=arguments.javascript,
            given_web=arguments.web,
            peers=dict(arguments.peer),
            sets=arguments.sets,
            seed=random.randrange(1_000_000) if arguments.seed is None else arguments.seed,
            is_quick=arguments.quick,
            features=arguments.feature,
            uses_processor_time=arguments.processor_time,
        )
        for name in arguments.sections or SECTIONS:
            print(f"== {name}", flush=True)
            start = time.perf_counter()
            markdown, is_sound = measure_section(name, setup)
            print(f"{markdown}\n({time.perf_counter() - start:.0f} s)\n", flush=True)
            if not is_trial:
                page.write(name, markdown, description())
            if not is_sound:
                failed.append(name)
    if failed:
        sys.exit(f"error: these sections failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()

"""The time of each feature through each interface."""

import platform
import statistics
import sys

from measure.interfaces.features import FEATURES, Feature
from measure.interfaces.ways import Interface, forget_outputs, interfaces
from measure.page import duration, multiple, table
from measure.processes import MeasurementError, expect_same, run
from measure.setup import Setup


def _cells(setup: Setup, ways: dict[str, Interface], feature: Feature, size: int) -> list[str]:
    inputs = feature.make_input(setup, size)
    times: dict[str, list[float]] = {name: [] for name, way in ways.items() if feature.name in way.features}
    # The interfaces take turns, so that a slow spell of the machine hits all of them.
    for _ in range(setup.size(3, quick=1)):
        answers = {}
        for name, runs in times.items():
            forget_outputs(setup)
            timed = ways[name].do(feature.name, inputs)
            runs.append(timed.processor_seconds if setup.uses_processor_time else timed.seconds)
            answers[name] = feature.essence(inputs, timed.answers)
        expect_same(f"{feature.name} with the seed {setup.seed}", answers)
    medians = {name: statistics.median(runs) for name, runs in times.items()}
    fastest = min(medians.values())
    cells = {name: f"{duration(seconds)}, {multiple(seconds / fastest)}" for name, seconds in medians.items()}
    return [cells.get(name, "") for name in ways]


def measure(setup: Setup) -> str:
    names = [feature.name for feature in FEATURES]
    if unknown := [name for name in setup.features if name not in names]:
        raise MeasurementError(f"there is no feature {unknown[0]!r}; there are {', '.join(names)}")
    ways, rows = interfaces(setup), []
    for feature in FEATURES:
        if feature.name in (setup.features or names):
            for size in feature.sizes[:1] if setup.is_quick else feature.sizes:
                amount = f"{size:,} {feature.unit}{'s' * (size > 1)}"
                print(f"{feature.name}, {amount}", file=sys.stderr)
                title = feature.title if size == feature.sizes[0] else ""
                rows.append([title, amount, *_cells(setup, ways, feature, size)])
    node = run("node", "--version").output.strip().removeprefix("v")
    versions = f"The seed was {setup.seed}, with Python {platform.python_version()} and Node {node}."
    return f"{table(['Feature', 'Input', *ways], rows, text_columns=2)}\n\n{versions}"

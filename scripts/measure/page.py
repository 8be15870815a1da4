"""Writes figures as Markdown, and puts them between their marker comments in docs/performance.md."""

import math
import re
from collections.abc import Iterable, Sequence

from measure.setup import ROOT

PAGE = ROOT / "docs" / "performance.md"
BLOCK = re.compile(r"<!-- measured: (?P<name>\w+) -->\n(?P<text>.*?)<!-- end -->", re.DOTALL)
NOT_MEASURED = "Not measured on this machine."


def number(value: float) -> str:
    """Two significant digits, which is all that a timing has, or a whole number from 10 on."""
    rounded = float(f"{value:.2g}")
    return f"{value:,.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def duration(seconds: float) -> str:
    return f"{number(1000 * seconds)} ms" if seconds < 1 else f"{number(seconds)} s"


def multiple(ratio: float) -> str:
    return f"{number(ratio)}x"


def percentile(seconds: Sequence[float], percent: int) -> str:
    """The least of the times that so many percent of them are within."""
    return duration(sorted(seconds)[math.ceil(len(seconds) * percent / 100) - 1])


def share(count: int, total: int) -> str:
    return f"{count:,} of {total:,}"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    """The first columns have text, and the rest have figures, which are aligned to the right."""

    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"

    rule = "|" + "---|" * text_columns + "--:|" * (len(heading) - text_columns)
    return "\n".join([line(heading), rule, *map(line, rows)])


def write(section: str, markdown: str, machine: str) -> None:
    old = PAGE.read_text(encoding="utf-8")
    blocks = {found["name"]: found["text"].strip() for found in BLOCK.finditer(old)}
    if section not in blocks:
        raise SystemExit(f"error: {PAGE} has no <!-- measured: {section} -->")
    # The page never mixes two machines.
    if blocks.get("machine") != machine:
        blocks = dict.fromkeys(blocks, NOT_MEASURED)
    blocks |= {"machine": machine, section: markdown}
    new = BLOCK.sub(lambda found: f"<!-- measured: {found['name']} -->\n\n{blocks[found['name']]}\n\n<!-- end -->", old)
    draft = PAGE.with_suffix(".new")
    draft.write_text(new, encoding="utf-8")
    draft.replace(PAGE)

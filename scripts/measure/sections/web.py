"""How much the web board downloads."""

import re

from measure.page import table
from measure.processes import MeasurementError, run, tool
from measure.setup import Setup


def measure(setup: Setup) -> str:
    # The page's own test of its size watches a browser's requests.
    only_that_test = "--test-name-pattern=needs for its first move"
    report = run(tool("node"), "--test", only_that_test, "tests/site.test.js", folder=setup.web).output
    if not (found := re.search(r"(\d+) bytes with gzip", report)):
        raise MeasurementError(f"the test of the page's size gave no size:\n{report}")
    rows = [
        ["All that the computer's first move needs, with gzip", f"{int(found[1]) / 1e6:.2f} MB"],
        ["The 7x6 book, which follows", f"{(setup.web / 'dist' / '7x6.book').stat().st_size / 1e6:.1f} MB"],
    ]
    return table(["Download", "Size"], rows)

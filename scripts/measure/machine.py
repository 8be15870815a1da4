"""Says which machine the figures are from."""

import os
import platform
import re
from pathlib import Path

VECTOR_FLAGS = {"avx512f": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}


def cores() -> int:
    return len(os.sched_getaffinity(0))


def description() -> str:
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    processor = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        # A virtual machine may give one name to several generations.
        processor += f" (family {facts['cpu family']}, model {facts['model']})"
    flags = facts.get("flags", facts.get("Features", "")).split()
    vectors = next((f" with {name}" for flag, name in VECTOR_FLAGS.items() if flag in flags), "")
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    kind = "a virtual machine" if "hypervisor" in flags else "a machine"
    return f"The figures are from {kind} under Linux: {cores()} cores of {processor}{vectors}, and {gigabytes:.0f} GB."

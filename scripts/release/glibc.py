"""What is built for Linux must start with an old C library, whatever the system that builds it has.

Zig's linker can link for a chosen glibc. `check` then reads what each finished file asks for.
"""

import re
import sys
import venv
from functools import cache
from pathlib import Path

from workshop import BUILD_FOLDER, ReleaseError, host_target, output_of

OLDEST = (2, 28)
VERSION = ".".join(map(str, OLDEST))
LINKER_PACKAGES = ["cargo-zigbuild==0.24.*", "ziglang==0.17.*"]


def is_used() -> bool:
    return sys.platform == "linux" and "-gnu" in host_target()


@cache
def linker_tools() -> Path:
    """Installs cargo-zigbuild and Zig in an environment of their own, and gives the folder of its programs."""
    folder = BUILD_FOLDER / "linker"
    venv.create(folder, with_pip=True, symlinks=True)
    output_of(folder / "bin" / "python", "-m", "pip", "install", "--disable-pip-version-check", *LINKER_PACKAGES)
    return folder / "bin"


def c_compiler() -> list[str | Path]:
    """A command that compiles and links C for the oldest glibc."""
    target = host_target().replace("-unknown-", "-")
    return [linker_tools() / "python", "-m", "ziglang", "cc", "-target", f"{target}.{VERSION}"]


def _is_too_new(version: str) -> bool:
    # A name with no number, such as GLIBC_ABI_DT_RELR, is a feature of a recent release.
    number = re.fullmatch(r"GLIBC_([0-9.]+)", version)
    return not number or tuple(map(int, number[1].split("."))) > OLDEST


def check(file: Path) -> None:
    """Refuses a program or a shared library that the oldest glibc could not load."""
    # The loader insists on each version here, even if only a weak symbol, such as pidfd_spawnp, has it.
    versions = re.findall(r"Name: (GLIBC_\S+)", output_of("readelf", "--version-info", "--wide", file))
    if not versions:
        raise ReleaseError(f"readelf shows no version of glibc in {file.name}")
    # A library may be linked although the old glibc lacks one of its symbols. That symbol then has no version.
    symbols = output_of("readelf", "--dyn-syms", "--wide", file)
    unversioned = re.findall(r" GLOBAL +\w+ +UND ([^@\s]+)$", symbols, re.MULTILINE)
    lacking = [*filter(_is_too_new, versions), *(name for name in unversioned if not name.startswith(("Py", "_Py")))]
    if lacking:
        raise ReleaseError(f"{file.name} needs {', '.join(dict.fromkeys(lacking))}, which glibc {VERSION} lacks")

"""Builds all that we would publish, installs each part outside the checkout, and runs its main job. It publishes nothing.

docs/releasing.md says what it needs.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import javascript_packages
import python_packages
import rust_packages
from versions import agreed_version, set_version
from workshop import BUILD_FOLDER, ReleaseError, Workshop, output_of

PARTS: dict[str, Callable[[Workshop], None]] = {
    "program": rust_packages.program,
    "c": rust_packages.c_library,
    "crates": rust_packages.crates,
    "python": python_packages.wheel_and_source,
    "npm": javascript_packages.npm_package,
    "site": javascript_packages.site,
}


def write_checksums(folder: Path) -> None:
    checksums = folder / "SHA256SUMS"
    files = sorted(file for file in folder.iterdir() if file != checksums)
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    checksums.write_text("".join(lines), newline="\n")


def release(parts: list[str], allows_dirty: bool) -> None:
    version = agreed_version()
    if not allows_dirty and output_of("git", "status", "--porcelain"):
        raise ReleaseError("there are changes that are not committed; commit them, or give --allow-dirty")
    destination = BUILD_FOLDER / f"fourline-{version}"
    # Nothing from an earlier run may pass for a part of this one.
    shutil.rmtree(destination, ignore_errors=True)
    with tempfile.TemporaryDirectory() as temporary:
        packages = Path(temporary) / "packages"
        packages.mkdir()
        for part in parts:
            print(f"== {part}", flush=True)
            scratch = Path(temporary) / part
            scratch.mkdir()
            PARTS[part](Workshop(version, scratch, packages))
        write_checksums(packages)
        shutil.copytree(packages, destination)
    print(f"These are built and tried, in {destination}:")
    for file in sorted(destination.iterdir()):
        print(f"{file.stat().st_size / 1e6:7.1f} MB  {file.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} [default: all]")
    parser.add_argument("--allow-dirty", action="store_true", help="also pack what is not committed")
    parser.add_argument("--set-version", metavar="X.Y.Z", help="write this version everywhere, and build nothing")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; there are {', '.join(PARTS)}")
    try:
        if arguments.set_version is not None:
            set_version(arguments.set_version)
        else:
            release([part for part in PARTS if part in (arguments.parts or PARTS)], arguments.allow_dirty)
    except (ReleaseError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

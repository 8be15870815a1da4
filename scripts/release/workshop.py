"""What every part of a release uses: commands, archives, and the position that each is tried on."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD_FOLDER = ROOT / "target" / "publish"
NPM_PACKAGE = ROOT / "bindings" / "js"
LICENCES = [ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE"]
IS_WINDOWS = sys.platform == "win32"
EXE = ".exe" if IS_WINDOWS else ""

POSITION = "4453"
MOVE_SCORES = "-5 -5 -2 -3 -4 -2 -2"


class ReleaseError(Exception):
    pass


@cache
def host_target() -> str:
    if shutil.which("rustc") is None:
        raise ReleaseError("rustc is not installed")
    return subprocess.check_output(["rustc", "--print", "host-tuple"], cwd=ROOT, text=True).strip()


def is_msvc() -> bool:
    return IS_WINDOWS and host_target().endswith("-msvc")


def environment(tools: Path | None) -> dict[str, str]:
    # Messages in a binary name the source of its dependencies, and so the builder's home. Cargo splits flags at spaces.
    home = str(Path.home())
    flags = "" if " " in home else f"--remap-path-prefix={home}=~"
    if is_msvc():
        # Windows does not come with the Visual C++ runtime.
        flags += " -C target-feature=+crt-static"
    path = f"{tools}{os.pathsep}{os.environ['PATH']}" if tools else os.environ["PATH"]
    return {**os.environ, "PATH": path, "CARGO_TARGET_DIR": str(BUILD_FOLDER / "build"), "RUSTFLAGS": flags}


def output_of(
    program: str | Path, *arguments: str | Path, folder: Path = ROOT, given: str = "", tools: Path | None = None
) -> str:
    """Runs a command, with `given` as its input. It finds other programs in `tools` first."""
    # On Windows, this also finds npm.cmd.
    found = shutil.which(program)
    if found is None:
        raise ReleaseError(f"{program} is not installed")
    finished = subprocess.run(
        [found, *arguments],
        cwd=folder,
        env=environment(tools),
        input=given,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=False,
    )
    if finished.returncode != 0:
        print(finished.stdout, file=sys.stderr)
    finished.check_returncode()
    return finished.stdout.strip()


def expect(what: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise ReleaseError(f"{what} gave {found!r}, not {wanted!r}")


def copy_into(folder: Path, *files: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)


@dataclass
class Workshop:
    version: str
    scratch: Path
    """An empty folder outside the checkout."""
    packages: Path
    """Where the finished files go."""

    def fresh_build(self) -> list[str]:
        """Cargo's flags for unpacked source. Its files look old, so an earlier build of other code could pass for it."""
        return ["--target-dir", str(self.scratch / "build")]

    def unpack(self, archive: Path) -> Path:
        """Gives the one folder that is in the archive."""
        destination = self.scratch / "unpacked" / archive.name
        shutil.unpack_archive(archive, destination, "zip" if archive.suffix == ".zip" else "gztar")
        [folder] = destination.iterdir()
        return folder

    def archive(self, folder: Path) -> Path:
        """Packs a folder with the licences, and gives that folder as a user would unpack it."""
        copy_into(folder, *LICENCES)
        kind = "zip" if IS_WINDOWS else "gztar"
        archive = shutil.make_archive(str(self.packages / folder.name), kind, folder.parent, folder.name)
        return self.unpack(Path(archive))

    def try_program(self, program: Path) -> None:
        expect("fourline --version", output_of(program, "--version", folder=self.scratch), f"fourline {self.version}")
        scores = output_of(program, "solve", "-a", folder=self.scratch, given=POSITION)
        expect("fourline solve", scores, f"{POSITION} {MOVE_SCORES}")

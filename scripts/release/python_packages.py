"""The wheel and its source package."""

import venv
import zipfile
from pathlib import Path

import glibc
import tomllib
from notices import write_notices
from system_libraries import check_system_libraries
from workshop import (
    EXE,
    IS_WINDOWS,
    MOVE_SCORES,
    POSITION,
    ROOT,
    ReleaseError,
    Workshop,
    expect,
    host_target,
    output_of,
)


def environment_with(folder: Path, *requirements: str | Path) -> Path:
    """Makes a virtual environment, and gives the folder of its programs."""
    venv.create(folder, with_pip=True, symlinks=not IS_WINDOWS)
    programs = folder / ("Scripts" if IS_WINDOWS else "bin")
    output_of(programs / f"python{EXE}", "-m", "pip", "install", "--disable-pip-version-check", *requirements)
    return programs


def wheel_and_source(workshop: Workshop) -> None:
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["build-system"]["requires"]
    maturin = environment_with(workshop.scratch / "builder", *requirements) / f"maturin{EXE}"
    output_of(maturin, "sdist", "--out", workshop.packages)
    # The wheel is built from the source package, which shows that nothing is missing from that.
    source = workshop.unpack(workshop.packages / f"fourline-{workshop.version}.tar.gz")
    write_notices(source / "bindings" / "python" / "fourline", "fourline-python", host_target())
    flags, tools = ["--release", "--strip", "--out", str(workshop.packages), *workshop.fresh_build()], None
    if glibc.is_used():
        flags += ["--zig", "--compatibility", f"manylinux_{glibc.VERSION.replace('.', '_')}"]
        tools = glibc.linker_tools()
    output_of(maturin, "build", *flags, folder=source, tools=tools)

    [wheel] = workshop.packages.glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        if "fourline/THIRD-PARTY-LICENSES" not in contents.namelist():
            raise ReleaseError("the wheel does not have the licences of its crates")
        [module] = [name for name in contents.namelist() if name.endswith((".so", ".pyd"))]
        check_system_libraries(Path(contents.extract(module, workshop.scratch / "module")))
    programs = environment_with(workshop.scratch / "user", wheel)
    job = f"import fourline; print(fourline.__version__, *fourline.Analyzer().move_scores('{POSITION}'))"
    answer = output_of(programs / f"python{EXE}", "-c", job, folder=workshop.scratch)
    expect("the Python package", answer, f"{workshop.version} {MOVE_SCORES}")
    workshop.try_program(programs / f"fourline{EXE}")

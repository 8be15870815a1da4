"""The program, the C library and the crates."""

import os
import sys
from pathlib import Path

import glibc
from notices import write_notices
from system_libraries import check_system_libraries
from workshop import (
    BUILD_FOLDER,
    EXE,
    IS_WINDOWS,
    MOVE_SCORES,
    POSITION,
    ROOT,
    ReleaseError,
    Workshop,
    copy_into,
    expect,
    host_target,
    output_of,
)

COMPLETIONS = {
    "bash": "fourline.bash",
    "zsh": "_fourline",
    "fish": "fourline.fish",
    "elvish": "fourline.elv",
    "powershell": "_fourline.ps1",
}
# The shared library comes first, and the static one last.
C_LIBRARIES = {
    "win32": ["fourline.dll", "fourline.dll.lib", "fourline.lib"],
    "darwin": ["libfourline.dylib", "libfourline.a"],
}.get(sys.platform, ["libfourline.so", "libfourline.a"])


def build(package: str) -> Path:
    """Gives the folder that has what was built."""
    flags = ["--locked", "--release", "--package", package, "--target"]
    if glibc.is_used():
        output_of("cargo", "zigbuild", *flags, f"{host_target()}.{glibc.VERSION}", tools=glibc.linker_tools())
    else:
        output_of("cargo", "build", *flags, host_target())
    return BUILD_FOLDER / "build" / host_target() / "release"


def folder_to_archive(workshop: Workshop, package: str) -> Path:
    target = host_target()
    folder = workshop.scratch / f"{package}-{workshop.version}-{target}"
    folder.mkdir()
    write_notices(folder, package, target)
    return folder


def program(workshop: Workshop) -> None:
    built = build("fourline") / f"fourline{EXE}"
    folder = folder_to_archive(workshop, "fourline")
    copy_into(folder, built, ROOT / "README.md", ROOT / "protocol.md", ROOT / "CHANGELOG.md")
    copy_into(folder / "docs", *(ROOT / "docs").iterdir())
    (folder / "man").mkdir()
    output_of(built, "man", "--out", folder / "man")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        script = output_of(built, "completions", shell)
        (folder / "completions" / name).write_text(script + "\n", encoding="utf-8", newline="\n")

    installed = workshop.archive(folder)
    check_system_libraries(installed / built.name)
    workshop.try_program(installed / built.name)
    if workshop.version not in (installed / "man" / "fourline.1").read_text(encoding="utf-8"):
        raise ReleaseError("the manual page does not have the version")


def c_library(workshop: Workshop) -> None:
    built = build("fourline-c")
    folder = folder_to_archive(workshop, "fourline-c")
    source = ROOT / "bindings" / "c"
    copy_into(folder, source / "example.c", ROOT / "docs" / "c.md")
    copy_into(folder / "include", source / "fourline.h")
    copy_into(folder / "lib", *(built / name for name in C_LIBRARIES))

    installed = workshop.archive(folder)
    libraries = installed / "lib"
    check_system_libraries(libraries / C_LIBRARIES[0])
    # Windows looks for a library beside the program.
    example = libraries / f"example{EXE}"
    linkings = [[str(libraries / C_LIBRARIES[0]), *([] if IS_WINDOWS else [f"-Wl,-rpath,{libraries}"])]]
    if sys.platform == "linux":
        linkings.append([str(libraries / C_LIBRARIES[-1]), "-lpthread", "-ldl", "-lm"])
    compiler = os.environ.get("CC", "gcc" if IS_WINDOWS else "cc")
    for linking in linkings:
        output_of(compiler, "-Iinclude", "example.c", *linking, "-o", example, folder=installed)
        expect("the C example", output_of(example, POSITION, folder=installed), MOVE_SCORES)
    if glibc.is_used():
        # A static library names no versions. It suits the oldest glibc if it can be linked with that.
        static = [str(libraries / C_LIBRARIES[-1]), "-lunwind"]
        output_of(*glibc.c_compiler(), "-Iinclude", "example.c", *static, "-o", example, folder=installed)


def crates(workshop: Workshop) -> None:
    # Installing them is the stricter check, and git's state has been checked already.
    output_of("cargo", "package", "--locked", "--no-verify", "--allow-dirty", *workshop.fresh_build())
    suffix = f"-{workshop.version}.crate"
    copy_into(workshop.packages, *(workshop.scratch / "build" / "package").glob(f"*{suffix}"))

    unpacked = {file.name.removesuffix(suffix): workshop.unpack(file) for file in workshop.packages.glob("*.crate")}
    main_crate = unpacked.pop("fourline")
    patches = [f"--config=patch.crates-io.{name}.path='{folder}'" for name, folder in unpacked.items()]
    flags = ["--root", str(workshop.scratch), *workshop.fresh_build(), *patches]
    output_of("cargo", "install", "--path", main_crate, *flags, folder=workshop.scratch)
    workshop.try_program(workshop.scratch / "bin" / f"fourline{EXE}")

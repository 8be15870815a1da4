"""Checks that a program or a shared library asks for nothing that a user's system may lack."""

from pathlib import Path

import glibc
from workshop import ReleaseError, is_msvc


def check_system_libraries(file: Path) -> None:
    if glibc.is_used():
        glibc.check(file)
    elif is_msvc() and b"vcruntime140.dll" in file.read_bytes().lower():
        raise ReleaseError(f"{file.name} needs the Visual C++ runtime, which does not come with Windows")

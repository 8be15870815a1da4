"""The built library, from C and C++ under the address sanitizer, and from Python through ctypes.

$FOURLINE_LIBRARY is the folder that has it, by default target/release.
"""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1]
ROOT = SOURCE.parents[1]
BUILT = Path(os.environ.get("FOURLINE_LIBRARY", ROOT / "target/release")).resolve()
SHARED = [f"-L{BUILT}", "-lfourline", f"-Wl,-rpath,{BUILT}"]
STATIC = [BUILT / "libfourline.a", "-lpthread", "-ldl", "-lm"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover"]


def run(*command, **settings):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **settings)


def output_of(*command, **settings):
    finished = run(*command, **settings)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def compiled(folder, source, library):
    compiler = ["c++", "-std=c++17", "-pthread"] if source.endswith(".cpp") else ["cc", "-std=c99"]
    output_of(*compiler, *STRICT, f"-I{SOURCE}", SOURCE / source, *library, "-o", folder / "program")
    return folder / "program"


@pytest.mark.parametrize(("source", "library"), [("tests/calls.c", STATIC), ("tests/threads.cpp", SHARED)])
def test_program(tmp_path, source, library):
    assert output_of(compiled(tmp_path, source, library)) == ""


def test_example(tmp_path):
    example = compiled(tmp_path, "example.c", SHARED)
    assert output_of(example, "4453") == "-5 -5 -2 -3 -4 -2 -2\n"
    assert output_of(example, "444444") == "-1 0 1 - 1 0 -1\n"
    refused = run(example, "448")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("error: move 3, '8'")


def test_the_header_declares_all_that_is_exported():
    declared = re.findall(r"\b(fourline_\w+)\(", (SOURCE / "fourline.h").read_text())
    exported = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", BUILT / "libfourline.so").split()
    assert sorted(declared) == sorted(exported)


def test_the_python_in_the_docs():
    script = (ROOT / "docs/c.md").read_text().split("```python\n")[1].split("```")[0]
    environment = {**os.environ, "LD_LIBRARY_PATH": str(BUILT)}
    assert output_of(sys.executable, "-c", script, env=environment) == "-2\n"


def test_a_session_through_ctypes():
    library = ctypes.CDLL(str(BUILT / "libfourline.so"))
    session, line = ctypes.c_void_p(), ctypes.c_char_p()
    assert library.fourline_session_new(ctypes.byref(session)) == 0
    assert library.fourline_session_send(session, b"position 4455\nsolve") == 0
    assert library.fourline_session_receive(session, -1, ctypes.byref(line)) == 0
    assert line.value == b"score 18"
    library.fourline_text_free(line)
    library.fourline_session_free(session)

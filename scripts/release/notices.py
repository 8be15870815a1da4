"""The licences of the crates that are compiled into a binary, most of which ask to be passed on with it."""

import json
from collections import defaultdict
from pathlib import Path

from workshop import output_of

LICENCE_FILES = ("LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE")


def write_notices(folder: Path, package: str, target: str) -> None:
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = output_of("cargo", "tree", "--locked", "--package", package, "--target", target, *edges)
    used = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = output_of("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target)

    crates_by_text: dict[str, list[str]] = defaultdict(list)
    for crate in json.loads(metadata)["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if name in used and crate["source"]:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            files = [file for file in files if file.is_file() and file.name.upper().startswith(LICENCE_FILES)]
            for text in [file.read_text(encoding="utf-8") for file in files] or [crate["license"]]:
                crates_by_text[text.strip()].append(name)
    sections = [f"==== {', '.join(crates)}\n\n{text}\n" for text, crates in crates_by_text.items()]
    (folder / "THIRD-PARTY-LICENSES").write_text("\n".join(sections), encoding="utf-8")

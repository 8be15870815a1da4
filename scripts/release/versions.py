"""The one version number is in Cargo.toml. Only Cargo's dependencies and npm need copies of it."""

import json
import re

import tomllib
from workshop import NPM_PACKAGE, ROOT, ReleaseError, output_of

MANIFEST = ROOT / "Cargo.toml"


def cargo_version() -> str:
    return str(tomllib.loads(MANIFEST.read_text(encoding="utf-8"))["workspace"]["package"]["version"])


def agreed_version() -> str:
    version = cargo_version()
    npm_version = json.loads((NPM_PACKAGE / "package.json").read_text(encoding="utf-8"))["version"]
    if npm_version != version:
        raise ReleaseError(f"Cargo.toml has {version} and package.json has {npm_version}; use --set-version")
    return version


def set_version(version: str) -> None:
    # Cargo, npm and Python spell anything more in different ways.
    if not re.fullmatch(r"(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}", version):
        raise ReleaseError(f"a version has three numbers, such as 1.2.0, and {version!r} does not")
    own_versions = re.compile(r'^(version = "|fourline-\w+ = \{ version = "=)[^"]+', re.MULTILINE)
    manifest = own_versions.sub(rf"\g<1>{version}", MANIFEST.read_text(encoding="utf-8"))
    MANIFEST.write_text(manifest, encoding="utf-8", newline="\n")
    output_of("cargo", "update", "--workspace")
    output_of("npm", "version", version, "--no-git-tag-version", "--allow-same-version", folder=NPM_PACKAGE)
    output_of("npm", "install", "--package-lock-only", folder=ROOT / "web")

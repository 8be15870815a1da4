"""The npm package and the site."""

import shutil

from notices import write_notices
from workshop import MOVE_SCORES, NPM_PACKAGE, POSITION, ROOT, Workshop, expect, output_of

WEB = ROOT / "web"


def npm_package(workshop: Workshop) -> None:
    output_of("npm", "ci", folder=NPM_PACKAGE)
    output_of("npm", "run", "build", folder=NPM_PACKAGE)
    write_notices(NPM_PACKAGE / "dist", "fourline-js", "wasm32-unknown-unknown")
    output_of("npm", "pack", "--loglevel", "warn", "--pack-destination", workshop.packages, folder=NPM_PACKAGE)

    (workshop.scratch / "package.json").write_text("{}")
    output_of("npm", "install", workshop.packages / f"fourline-{workshop.version}.tgz", folder=workshop.scratch)
    job = f"""import {{ Analyzer }} from "fourline";
        const analyzer = await Analyzer.load();
        console.log((await analyzer.moveScores("{POSITION}")).join(" "));"""
    answer = output_of("node", "--input-type=module", folder=workshop.scratch, given=job)
    expect("the npm package", answer, MOVE_SCORES)


def site(workshop: Workshop) -> None:
    output_of("npm", "ci", folder=WEB)
    output_of("npm", "run", "build", folder=WEB)
    folder = shutil.copytree(WEB / "dist", workshop.scratch / f"fourline-site-{workshop.version}")
    write_notices(folder, "fourline-js", "wasm32-unknown-unknown")

    installed = workshop.archive(folder)
    expect("the site", output_of("node", "tests/show-scores.js", installed, POSITION, folder=WEB), MOVE_SCORES)

#!/usr/bin/env python3
"""Proves and checks empty boards, and can be run again to go on after a kill.

For each it prints a row of Markdown: the board, who wins, the certificate's MB, and the seconds to prove and to check.
"""

import argparse
import os
import subprocess
from pathlib import Path


def run(*command: str | Path) -> tuple[str, float]:
    """The command's output and processor time, which other work on the machine disturbs less than the clock's."""
    before = os.times()
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    after = os.times()
    return output, after.children_user + after.children_system - before.children_user - before.children_system


def outcome(board: str, score: int, exact: bool) -> str:
    if score == 0:
        return "Draw"
    winner = "First" if score > 0 else "Second"
    if not exact:
        return winner
    width, height = map(int, board.split("x"))
    # A score of 1 is a win with the winner's last disc. The first player has the odd plies.
    cells = width * height
    last_own_ply = cells if cells % 2 == (score > 0) else cells - 1
    return f"{winner}, at ply {last_own_ply - 2 * (abs(score) - 1)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="+", metavar="WxH")
    parser.add_argument("--folder", type=Path, required=True, help="keeps the certificates and the finished rows")
    parser.add_argument("--program", default="fourline")
    parser.add_argument("--weak", action="store_true", help="prove who wins, and not how soon")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--hash", default="4096")
    parser.add_argument("--checkpoint", action="store_true", help="keep an unfinished board's work too")
    arguments = parser.parse_args()

    arguments.folder.mkdir(exist_ok=True)
    for board in arguments.boards:
        name = f"{board}-{'result' if arguments.weak else 'score'}"
        row, proof, checkpoint = (arguments.folder / f"{name}.{kind}" for kind in ("txt", "proof", "ckpt"))
        if not row.exists():
            flags = ["--board", board, "--threads", arguments.threads, "--hash", arguments.hash]
            flags += ["--weak"] if arguments.weak else []
            flags += ["--checkpoint", checkpoint] if arguments.checkpoint else []
            _, proving = run(arguments.program, "prove", "startpos", *flags, "--out", proof)
            verdict, checking = run(arguments.program, "verify", proof)
            result = outcome(board, int(verdict.split()[-1]), exact=not arguments.weak)
            megabytes = proof.stat().st_size / 1e6
            row.write_text(f"| {board} | {result} | {megabytes:.2f} | {proving:.1f} | {checking:.1f} |\n")
        print(row.read_text(), end="", flush=True)


if __name__ == "__main__":
    main()

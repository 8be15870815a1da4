#!/usr/bin/env python3
"""Check, in a pseudo-terminal, that a build draws its board and that Ctrl-C ends a match with the standings.

scripts/in_terminal.py wine fourline.exe
"""

import contextlib
import os
import pty
import re
import select
import signal
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from pathlib import Path

PATIENCE = 60
CONTROL_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self.descriptor, self.received, self.has_ended = descriptor, b"", False

    def text(self) -> str:
        return CONTROL_SEQUENCE.sub(" ", self.received.decode(errors="replace"))

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.has_ended or time.monotonic() > deadline:
                sys.exit(f"error: {what} never came. The terminal shows:\n{self.text()}")
            if select.select([self.descriptor], [], [], 0.1)[0]:
                try:
                    self.received += os.read(self.descriptor, 4096)
                except OSError:
                    self.has_ended = True

    def expect(self, pattern: str) -> None:
        self.wait_until(lambda: re.search(pattern, self.text()), pattern)

    def press(self, keys: str) -> None:
        os.write(self.descriptor, keys.encode())


@contextlib.contextmanager
def running(command: list[str], folder: str) -> Iterator[Terminal]:
    process, descriptor = pty.fork()
    if process == 0:
        os.chdir(folder)
        termios.tcsetwinsize(sys.stdout, (50, 100))
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execvpe(command[0], command, {**os.environ, "LC_ALL": "C.UTF-8", "TERM": "xterm"})
    try:
        yield Terminal(descriptor)
    finally:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)


def main() -> None:
    program = [str(Path(word).absolute()) if Path(word).is_file() else word for word in sys.argv[1:]]
    if not program:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        with running([*program, "play", "--level", "1", "44"], folder) as terminal:
            terminal.expect(r"(?s)(· +){3}\( *◇ *\).*(· +){3}● .*to move>")
            # Wine's console shows the prompt before it takes the keyboard over.
            terminal.wait_until(lambda: not termios.tcgetattr(terminal.descriptor)[3] & termios.ICANON, "raw mode")
            terminal.press("history\r")
            terminal.expect("Moves: +44")
            if "[0m" in terminal.text():
                sys.exit("error: colour codes are shown as text")
        match = "match --engine name=a --engine name=b --each depth=1 option.Hash=1 --games 1000000 --out games"
        with running([*program, *match.split()], folder) as terminal:
            games = Path(folder, "games")
            terminal.wait_until(lambda: games.exists() and games.stat().st_size > 0, "a game")
            terminal.press("\x03")
            terminal.expect("(?s)Elo.*add +--resume")
            if "detail" in games.read_text():
                sys.exit("error: Ctrl-C was recorded as an engine's fault")
    print("the board is drawn, and Ctrl-C gives the standings")


if __name__ == "__main__":
    main()

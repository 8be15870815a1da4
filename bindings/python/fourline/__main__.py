"""The `fourline` command."""

import signal
import sys

from fourline._native import run_program


def main() -> None:
    """Runs the command, and exits with its status."""
    # Python's own handler would wait for the command to end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_program(["fourline", *sys.argv[1:]], [sys.executable, __file__]))


if __name__ == "__main__":
    main()

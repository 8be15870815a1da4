import signal
import threading

import pytest


@pytest.fixture
def ctrl_c():
    """A function that presses Ctrl-C after so many seconds. Its thread runs only if the call has released the GIL."""
    # A job in a shell's background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timers = []

    def press_after(seconds):
        timers.append(threading.Timer(seconds, signal.raise_signal, [signal.SIGINT]))
        timers[-1].start()

    yield press_after
    for timer in timers:
        timer.cancel()

"""How soon the engine answers a manager, and the memory that it takes."""

import time

from measure.games import start_engine
from measure.page import percentile, table
from measure.processes import peak_megabytes
from measure.setup import Setup


def _start_up(setup: Setup) -> float:
    start = time.perf_counter()
    with start_engine(setup) as engine:
        engine.ask("ugi", "ugiok")
        return time.perf_counter() - start


def _stop_delay(setup: Setup, threads: int, thinking: float) -> float:
    with start_engine(setup) as engine:
        # Without the book, the search is still under way when it is stopped.
        engine.ask(f"setoption name OwnBook value false\nsetoption name Threads value {threads}\nisready", "readyok")
        engine.send("go infinite")
        time.sleep(thinking)
        start = time.perf_counter()
        engine.ask("stop", "bestmove")
        return time.perf_counter() - start


def _memory(setup: Setup, megabytes: int) -> str:
    with start_engine(setup) as engine:
        engine.ask(f"setoption name Hash value {megabytes}\nisready", "readyok")
        engine.ask("position 4453\ngo movetime 200", "bestmove")
        return f"{peak_megabytes(engine.process.pid):.0f} MB with `Hash` {megabytes}"


def measure(setup: Setup) -> str:
    pauses = [0.01 + 0.002 * run for run in range(setup.size(20, quick=1))]
    delays = {
        "Start to `ugiok`": [_start_up(setup) for _ in pauses],
        "`stop` to `bestmove`, one thread": [_stop_delay(setup, 1, pause) for pause in pauses],
        "`stop` to `bestmove`, two threads": [_stop_delay(setup, 2, pause) for pause in pauses],
    }
    rows = [[name, percentile(times, 50), percentile(times, 100)] for name, times in delays.items()]
    memory = f"After a move, an engine's peak memory is {_memory(setup, 1)}, and {_memory(setup, 64)}."
    return f"{table(['Delay', 'Median', 'Worst'], rows)}\n\n{memory}"

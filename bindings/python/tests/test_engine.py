import contextlib
import http.client
import json
import multiprocessing
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fourline import Analyzer, Engine, Position

HARD = Position(board="9x8")


def test_a_search_says_whether_its_move_is_proven():
    engine = Engine(hash=4)
    found = engine.search("4455", level=10, movetime=5)
    assert (found.move, found.proven, found.value.moves_to_end, found.lines[0].value) == (2, True, 2, found.value)
    guessed = engine.search(HARD, nodes=1000)
    assert (guessed.proven, guessed.value.kind, guessed.value.score) == (False, "guess", None) and guessed.nodes > 0
    assert engine.search(HARD, depth=3, strategy="classic").depth == 3
    lines = engine.search("4453", lines=7, movetime=60).lines
    assert [line.value.score for line in sorted(lines)] == Analyzer(hash=4).move_scores("4453")
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_level_is_for_one_call():
    engine, weak = Engine(seed=3, hash=1), Engine(level=1, seed=3)
    moves = [engine.best_move("", level=1) for _ in range(20)]
    assert moves == [weak.search("").move for _ in range(20)] and len(set(moves)) > 1
    assert (engine.level, engine.search("").proven, weak.search("", level=10).proven) == (10, True, True)
    assert pickle.loads(pickle.dumps(Engine(workers=5))).workers == 5


@pytest.mark.parametrize("name", ["level", "lines", "nodes", "depth"])
def test_a_bad_number_is_named(name):
    with pytest.raises(ValueError, match=f"{name} must be from 1"):
        Engine().search("", **{name: 0})


@contextlib.contextmanager
def busy_worker():
    """An engine whose only worker is taken, and the thread that has it."""
    engine = Engine(hash=1, workers=1)
    thread = threading.Thread(target=engine.search, args=[HARD], kwargs={"movetime": 3})
    thread.start()
    time.sleep(0.2)
    yield engine, thread
    thread.join()


def test_no_call_with_a_time_waits_behind_a_long_search_and_ctrl_c_ends_a_wait(ctrl_c):
    with busy_worker() as (engine, thread):
        assert engine.search(HARD, level=5, movetime=60).move in HARD.legal_moves()
        assert engine.search("4455", movetime=60).move in (2, 5)
        assert not engine.search(HARD, movetime=0.05).proven
        ctrl_c(0.1)
        with pytest.raises(KeyboardInterrupt):
            engine.search(HARD, nodes=10**15)
        assert thread.is_alive()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_fork_does_not_wait_for_its_parents_searches():
    with busy_worker() as (engine, _):
        child = multiprocessing.get_context("fork").Process(target=lambda: engine.search(HARD, nodes=100), daemon=True)
        child.start()
        child.join(60)
        assert child.exitcode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_fifty_beginners_take_little_memory():
    code = """
import fourline
engines = [fourline.Engine(level=1) for _ in range(50)]
for engine in engines:
    engine.best_move("")
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout) < 100_000


@pytest.fixture
def port():
    command = [sys.executable, Path(__file__).parents[3] / "examples" / "server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().removeprefix("listening on http://127.0.0.1:"))
        finally:
            server.kill()


def get(connection, path):
    connection.request("GET", path)
    response = connection.getresponse()
    assert not response.will_close
    return response.status, json.load(response)


def test_the_example_server_plays_fifty_games_at_once(port):
    def play(number):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            moves = ""
            for _ in range(6):
                status, answer = get(connection, f"/move?position={moves}&level={1 + number % 10}")
                assert status == 200 and set(answer) == {"move", "proven"}
                moves += str(answer["move"] + 1)
            return Position(moves).plies

    with ThreadPoolExecutor(50) as threads:
        assert list(threads.map(play, range(50))) == [6] * 50


def test_the_example_server_names_the_cause_of_an_error(port):
    causes = {
        "position=48": "off the board",
        "position=1212121": "over",
        "position=4&level=11": "level must be",
        "position=4&level=x": "level must be",
        "position=4&board=99x99": "99x99",
        "level=1": "give a position",
    }
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for query, cause in causes.items():
            status, answer = get(connection, f"/move?{query}")
            assert status == 400 and cause in answer["error"]
        assert get(connection, "/")[0] == 404
        assert get(connection, "/move?position=4455") == (200, {"move": 2, "proven": True})

"""A fork copies every random generator, and unseeded workers must still differ."""

import itertools
import multiprocessing
import sys
import threading

import pytest
from fourline import Analyzer, Engine, Position, envs

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")


def choices_in_workers(make_player):
    """The different lists of forty first moves that four forked workers choose."""
    context = multiprocessing.get_context("fork")
    results = context.Queue()

    def work():
        choose = make_player()
        results.put(tuple(choose() for _ in range(40)))

    workers = [context.Process(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    choices = {results.get(timeout=120) for _ in workers}
    for worker in workers:
        worker.join()
    return choices


def player_of(engine):
    return lambda: engine.best_move(Position())


def test_engines_made_after_a_fork_differ():
    Engine(hash=1)
    assert len(choices_in_workers(lambda: player_of(Engine(level=2, hash=1)))) == 4


@pytest.mark.parametrize("settings", [{"level": 2}, {"strategy": "random"}])
def test_an_engine_made_before_a_fork_differs(settings):
    choose = player_of(Engine(hash=1, **settings))
    choose()
    assert len(choices_in_workers(lambda: choose)) == 4


def test_an_agent_made_before_a_fork_differs():
    agent = envs.kaggle_agent(level=2)
    assert len(choices_in_workers(lambda: lambda: agent({"board": [0] * 42}))) == 4


def test_a_seeded_engine_repeats_in_every_worker():
    choose = player_of(Engine(level=2, seed=5, hash=1))
    assert len(choices_in_workers(lambda: choose)) == 1


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_an_analyzer_that_is_busy_at_a_fork_answers_in_the_child():
    analyzer = Analyzer(threads=1, hash=1)
    is_busy, may_end = threading.Event(), threading.Event()

    def hold(done, total):
        if done < total and next(reports) > 0:
            is_busy.set()
            may_end.wait()

    # The first report comes before the analyzer is taken.
    reports = itertools.count()
    hard = [Position(board="9x8")]
    busy = threading.Thread(target=lambda: analyzer.label(hard, timeout=2, progress=hold))
    busy.start()
    try:
        assert is_busy.wait(60)
        assert choices_in_workers(lambda: lambda: analyzer.score("4453")) == {(-2,) * 40}
    finally:
        may_end.set()
        busy.join()

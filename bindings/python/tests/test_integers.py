"""Whatever has `__index__` serves wherever an int does."""

import numpy as np
import pytest
from fourline import Analyzer, Engine, Position, envs


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


pytestmark = pytest.mark.parametrize("whole", [np.int64, np.uint8, np.array, Index])


def test_grade(whole):
    analyzer = Analyzer(threads=whole(1), hash=whole(4))
    expected = analyzer.grade(lambda position: position.legal_moves()[0], 5, seed=3)
    assert expected.moves == 5
    assert analyzer.grade(lambda position: whole(position.legal_moves()[0]), whole(5), seed=whole(3)) == expected
    assert analyzer.grade(lambda _: whole(3), np.array([Position(), Position("44")])).moves == 2


def test_engines_and_agents(whole):
    def choices(number):
        engine = Engine(number(2), number(7), threads=number(1), hash=number(1))
        agent = envs.kaggle_agent(number(2), seed=number(7))
        configuration = {"rows": number(4), "columns": number(5), "inarow": number(3)}
        by_engine = [engine.best_move("4", nodes=number(100), depth=number(2)) for _ in range(9)]
        return by_engine + [agent({"board": [0] * 20}, configuration) for _ in range(9)]

    assert choices(whole) == choices(int)


def test_positions(whole):
    position = Position.from_moves([whole(3)], connect=whole(5)).play(whole(3))
    assert position == Position("44", connect=5) == Position.from_array(position.to_array(), connect=whole(5))
    assert position.threats(whole(1)) == []
    assert envs.from_pgx(np.zeros((6, 7, 2)), connect=whole(5)) == Position(connect=5)

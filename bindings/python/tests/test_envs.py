import pickle
import random

import kaggle_environments
import numpy as np
import pyspiel
import pytest
from fourline import Position, envs
from pettingzoo.classic import connect_four_v3


@pytest.mark.parametrize("side", [0, 1])
def test_pettingzoo(side):
    env, agent, chance, position = connect_four_v3.env(), envs.pettingzoo_agent(), random.Random(side), Position()
    env.reset()
    while not position.is_over:
        observation = env.last()[0]
        assert envs.from_pgx(observation["observation"].astype(bool)) == position
        action = agent(observation) if position.player == side + 1 else chance.choice(position.legal_moves())
        env.step(action)
        position = position.play(action)
        assert [envs.from_pettingzoo(env.observe(name)) for name in env.possible_agents] == [position] * 2
    assert env.rewards[f"player_{side}"] == 1


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("columns", "rows", "connect"), [(7, 6, 4), (8, 7, 5)])
def test_openspiel(side, columns, rows, connect):
    state = pyspiel.load_game(
        "connect_four", {"rows": rows, "columns": columns, "x_in_row": connect}
    ).new_initial_state()
    agent, chance = pickle.loads(pickle.dumps(envs.openspiel_agent(movetime=0.02))), random.Random(side)
    while not state.is_terminal():
        state.apply_action(agent(state) if state.current_player() == side else chance.choice(state.legal_actions()))
        expected = Position.from_moves(state.history(), board=f"{columns}x{rows}", connect=connect)
        assert envs.from_openspiel(state) == expected and expected.is_over == state.is_terminal()
    assert state.returns()[side] == 1


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("configuration", [{}, {"rows": 7, "columns": 9, "inarow": 5}])
def test_kaggle(side, configuration):
    env = kaggle_environments.make("connectx", configuration, debug=True)
    agents = [envs.kaggle_agent(movetime=0.02), "random"]
    last = env.run(agents[::-1] if side else agents)[-1]
    assert last[side].reward == 1
    assert envs.from_kaggle(last[0].observation, env.configuration).winner == side + 1


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: envs.from_pgx(np.zeros((2, 6, 7))), ValueError, "shape"),
        (lambda: envs.from_pgx(np.ones((6, 7, 2))), ValueError, "1 in one of them"),
        (lambda: envs.from_pettingzoo({}), ValueError, "action_mask"),
        (lambda: envs.from_openspiel("4453"), TypeError, "OpenSpiel state"),
        (lambda: envs.from_openspiel(pyspiel.load_game("tic_tac_toe").new_initial_state()), ValueError, "tic_tac_toe"),
        (lambda: envs.from_kaggle({"board": [0] * 63}), ValueError, "63 cells"),
        (lambda: envs.from_kaggle([0] * 42), TypeError, "mappings"),
    ],
)
def test_bad_observations_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()

import pickle
import random
from types import SimpleNamespace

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


DRAWN_GAME = "236156666556173132751534745117732273244442"


def last_observations(moves):
    env = connect_four_v3.env()
    env.reset()
    for column in moves:
        env.step(int(column) - 1)
    return [env.observe(name) for name in env.possible_agents]


@pytest.mark.parametrize("moves", ["1212121", "71212121", "211131416572345677654327654322345677654321"])
def test_a_won_game_is_read_from_either_observer(moves):
    for seen in last_observations(moves):
        planes = seen["observation"]
        assert envs.from_pettingzoo(seen) == envs.from_pettingzoo(planes) == envs.from_pgx(planes) == Position(moves)


def test_a_drawn_game_needs_its_observer():
    observations = last_observations(DRAWN_GAME)
    for player, seen in enumerate(observations, start=1):
        planes = seen["observation"]
        for read, given in [(envs.from_pettingzoo, seen), (envs.from_pettingzoo, planes), (envs.from_pgx, planes)]:
            with pytest.raises(ValueError, match="player=1"):
                read(given)
            assert read(given, player=player) == Position(DRAWN_GAME)
    pgx_state = SimpleNamespace(observation=observations[0]["observation"].astype(bool))
    assert envs.from_pgx(pgx_state) == Position(DRAWN_GAME)


def test_the_waiting_players_planes_are_read_with_its_number():
    planes = last_observations("4453")[1]["observation"]
    assert envs.from_pgx(planes, player=np.int8(2)) == Position("4453")
    with pytest.raises(ValueError, match="player must be 1"):
        envs.from_pgx(planes, player=0)


@pytest.mark.parametrize(("rows", "columns"), [(3, 3), (3, 7), (6, 3)])
def test_a_small_board_is_refused_and_never_tic_tac_toe(rows, columns):
    planes = np.zeros((rows, columns, 2))
    game = pyspiel.load_game("connect_four", {"rows": rows, "columns": columns, "x_in_row": 3})
    for agent, seen in [
        (envs.kaggle_agent(), [{"board": [0] * rows * columns}, {"rows": rows, "columns": columns, "inarow": 3}]),
        (envs.openspiel_agent(), [game.new_initial_state()]),
        (envs.pettingzoo_agent(), [{"observation": planes, "action_mask": np.ones(columns)}]),
        (envs.pgx_agent(), [planes]),
    ]:
        with pytest.raises(ValueError, match=f"is {columns}x{rows}, and with gravity"):
            agent(*seen)

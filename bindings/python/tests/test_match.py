import html
import json
import pickle
import subprocess
import sys
import threading
from html.parser import HTMLParser
from pathlib import Path

import fourline
import numpy as np
import pytest
from fourline import Engine, Position, Program

FOURLINE = [sys.executable, "-m", "fourline"]
BOT = Path(__file__).parents[3] / "scripts" / "bot.py"


def leftmost(position):
    return position.legal_moves()[0]


def rightmost(position):
    return np.arange(position.width, dtype=np.float32), 0.5


def test_the_standings_add_up_the_games():
    players = {"left": leftmost, "right": rightmost, "two": Engine(level=2)}
    standings = fourline.match(players, games=6, seed=1, openings="auto")
    assert set(standings) == set(players) and standings.is_finished
    assert [game.number for game in standings.games] == list(range(1, 19))
    for name, row in standings.items():
        own = [game for game in standings.games if name in (game.first, game.second)]
        winners = [game.winner for game in own]
        assert (row.wins, row.draws) == (winners.count(name), winners.count(None))
        assert (row.games, row.wins + row.draws + row.losses, row.forfeits) == (12, 12, {})
        assert sum(game.first == name for game in own) == 6
    for game in standings.games:
        assert game.end == Position.from_moves(game.moves) and game.opening_plies == 4
        assert game.winner == {1: game.first, 2: game.second, None: None}[game.end.winner]
        for ply in range(game.opening_plies, len(game.moves)):
            if [game.first, game.second][ply % 2] == "right":
                assert game.moves[ply] == Position.from_moves(game.moves[:ply]).legal_moves()[-1]
    assert str(standings).splitlines()[0].split()[:5] == ["name", "games", "wins", "draws", "losses"]
    assert pickle.loads(pickle.dumps(standings)).games == standings.games
    assert fourline.match(players, gauntlet=True)["two"].games == 2


def test_a_seed_repeats_the_games_of_the_command(tmp_path):
    players = {"two": Engine(level=2), "ten": Engine(hash=1)}

    def games(**more):
        return fourline.match(players, games=6, nodes=500, openings="auto", **more).games

    assert games(seed=1) == games(seed=1, concurrency=3) != games(seed=2)
    words = "--engine name=two option.Level=2 --engine name=ten option.Hash=1 --each nodes=500 --games 6 --seed 1"
    command = [*FOURLINE, "match", *words.split(), "--openings", "auto", "--out", "games.jsonl"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    recorded = [json.loads(line)["moves"] for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert recorded == [[move + 1 for move in game.moves] for game in games(seed=1)]


def test_report_reads_the_record(tmp_path):
    standings = fourline.match({"left": leftmost, "three": Engine(level=3)}, games=8, seed=1)
    (tmp_path / "games.jsonl").write_text(standings.record)
    report = subprocess.run([*FOURLINE, "report", tmp_path / "games.jsonl"], check=True, capture_output=True, text=True)
    assert report.stdout.startswith(standings.table)


@pytest.mark.parametrize(
    ("policy", "reason", "detail"),
    [
        (lambda _: 1 // 0, "crash", "ZeroDivisionError"),
        (lambda: 0, "crash", "positional argument"),
        (lambda _: 7, "illegal move", "the move 7"),
        (lambda _: None, "illegal move", "None"),
        (lambda _: [1.0, 2.0], "illegal move", "2 weights came for 7 moves"),
    ],
)
def test_a_fault_forfeits_the_game_and_is_reported(policy, reason, detail):
    standings = fourline.match({"bad": policy, "left": leftmost}, games=4)
    assert (standings["bad"].losses, standings["bad"].forfeits, standings["left"].forfeits) == (4, {reason: 4}, {})
    assert detail in standings.games[0].detail and detail in str(standings) and detail in standings.page


def test_functions_run_on_the_callers_thread_and_may_use_the_engine_that_they_play():
    engine, threads, steps = Engine(level=3), set(), []

    def policy(position):
        threads.add(threading.current_thread())
        return engine.best_move(position)

    fourline.match({"a": policy, "b": engine}, games=8, concurrency=4, progress=lambda *step: steps.append(step))
    assert threads == {threading.current_thread()} and steps[-1] == (8, 8)


def test_programs_and_kaggle_agents_play(tmp_path):
    agent = tmp_path / "my agent.py"
    agent.write_text(
        f"import sys\nassert sys.executable == {sys.executable!r}\n"
        "def act(observation, configuration):\n    return observation.board.index(0)\n"
    )
    players = {
        "left": leftmost,
        "path": BOT,
        "words": [sys.executable, BOT],
        "agent": Program(agent, "kaggle"),
        "set": Program(FOURLINE, "uci", options={"Level": 1}, settings=["depth=2"]),
    }
    standings = fourline.match(players, gauntlet=True, movetime=5)
    assert [standings[name].forfeits for name in players] == [{}] * 5
    assert [game.moves[:7] for game in standings.games if game.second == "agent"] == [[0] * 6 + [1]]


@pytest.mark.parametrize(("board", "connect"), [("9x7", 5), ("12x5", None), ("tictactoe", None)])
def test_other_boards(board, connect):
    players = {"right": lambda position: position.legal_moves()[-1], "two": Engine(level=2)}
    standings = fourline.match(players, board=board, connect=connect)
    for game in standings.games:
        assert game.end == Position.from_moves(game.moves, board=board, connect=connect) and game.end.is_over


def test_openings_are_listed_or_read_from_a_file(tmp_path):
    players = {"left": leftmost, "right": rightmost}
    games = fourline.match(players, games=6, openings=["44", [2, 2], Position("66")]).games
    starts = [game.start if game.start.plies else Position.from_moves(game.moves[:2]) for game in games]
    assert starts == [Position(text) for text in ["44", "44", "33", "33", "66", "66"]]
    (tmp_path / "openings.txt").write_text("44\n33\n")
    assert fourline.match(players, games=4, openings=tmp_path / "openings.txt").games == games[:4]
    assert 'openings="auto"' in str(fourline.match(players, games=4))


def test_a_notebook_gets_one_frame_in_which_names_are_text():
    def tags_of(text):
        tags, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
        parser.feed(text)
        return tags

    name = '"></iframe></script><marquee>'
    standings = fourline.match({name: leftmost, "right": rightmost})
    [(tag, attributes)] = tags_of(standings._repr_html_())
    assert (tag, attributes["sandbox"], attributes["srcdoc"]) == ("iframe", "allow-scripts", standings.page)
    assert html.escape(name) in standings.page and "marquee" not in dict(tags_of(standings.page))
    assert standings[name].games == 2


def test_ctrl_c_ends_a_function_that_never_returns_and_keeps_the_games(ctrl_c):
    games = []

    def stuck_in_the_third_game(position):
        games.extend([position] * (position.plies < 2))
        if len(games) == 3:
            ctrl_c(0)
        while len(games) == 3:
            pass
        return leftmost(position)

    with pytest.raises(KeyboardInterrupt) as caught:
        fourline.match({"stuck": stuck_in_the_third_game, "right": rightmost}, games=10)
    standings = caught.value.standings
    assert (standings["stuck"].games, standings["stuck"].forfeits, standings.is_finished) == (2, {}, False)
    assert "Stopped after 2 games" in standings.page


@pytest.mark.parametrize("player", [Engine(hash=1), FOURLINE])
def test_ctrl_c_ends_a_long_search(ctrl_c, player):
    ctrl_c(1)
    with pytest.raises(KeyboardInterrupt):
        fourline.match({"slow": player, "left": leftmost}, board="9x8", movetime=1e5)


@pytest.mark.parametrize(
    ("other", "more", "error", "cause"),
    [
        (5, {}, TypeError, "'b' must be a function"),
        (Engine, {}, TypeError, "give an instance"),
        ([], {}, ValueError, "empty"),
        ("./no-such-bot", {}, ValueError, "b: cannot start"),
        ("python bot.py", {}, ValueError, "list of words"),
        (Program(BOT, "xboard"), {}, ValueError, "ugi, uci"),
        (Program(BOT, options=["Hash"]), {}, TypeError, "must be a dict"),
        (leftmost, {"openings": Position("44")}, TypeError, "a list or a path"),
        (leftmost, {"games": 0}, ValueError, "games must be from 1"),
        (leftmost, {"games": 2.5}, TypeError, "float"),
        (leftmost, {"seed": -1}, ValueError, "seed"),
        (leftmost, {"movetime": -1}, ValueError, "movetime"),
        (leftmost, {"openings": []}, ValueError, "no openings"),
        (leftmost, {"openings": "no-such-file"}, ValueError, "no-such-file"),
        (leftmost, {"openings": ["44", "48"]}, ValueError, "opening 2: .*off the board"),
        (leftmost, {"openings": ["1212121"]}, ValueError, "finished"),
        (leftmost, {"openings": [Position(board="9x7")]}, ValueError, "the match is for"),
    ],
)
def test_bad_input_names_its_cause(other, more, error, cause):
    with pytest.raises(error, match=cause):
        fourline.match({"a": leftmost, "b": other}, **more)


def test_the_players_are_two_or_more_by_name():
    with pytest.raises(ValueError, match="two players"):
        fourline.match({"a": leftmost})
    with pytest.raises(TypeError, match="dict"):
        fourline.match([leftmost, rightmost])

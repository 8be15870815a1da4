"""The same questions through the commands, the protocol, Python, JavaScript and C get the same answers.

All must be built first. $FOURLINE is the program, and $FOURLINE_LIBRARY the folder of the C library.

JavaScript's answer is a whole view, so it is the one that each of the others is compared with.
"""

import ctypes
import json
import os
import re
import subprocess
from pathlib import Path

import fourline
import pytest

HERE = Path(__file__).parent
BUILT = HERE.parents[1] / "target/release"
PROGRAM = os.environ.get("FOURLINE", BUILT / "fourline")
LIBRARY = Path(os.environ.get("FOURLINE_LIBRARY", BUILT)).resolve() / "libfourline.so"

RESULTS = {"win": 1, "draw": 0, "loss": -1, None: None}
LARGE = "9/9/9/9/9/9/9/9 r moves "
TIC_TAC_TOE = "3/3/3 x moves "


def output(*command, typed=""):
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=300, check=True).stdout


def comparable(members):
    """A JSON object with its keys in snake case, and without the bounds of an open score, which depend on speed."""
    left_out = ["lower", "upper"] if members.get("score") is None else []
    kept = {key: value for key, value in members.items() if key not in left_out}
    return {re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key): value for key, value in kept.items()}


def javascript(kind, method, text, settings=None, **options):
    answer = output("node", HERE / "ask.mjs", kind, json.dumps(settings or {}), method, text, json.dumps(options))
    return json.loads(answer, object_hook=comparable)


def protocol(text, *commands):
    """The replies, with moves as numbers from 1."""
    position = f"fen {text}" if "/" in text else f"startpos moves {text}"
    typed = "\n".join(["setoption name Notation value digit", f"position {position}", *commands, ""])
    return [line.removeprefix("info string ") for line in output(PROGRAM, typed=typed).splitlines()]


def assert_python_has(answer, view, height, key=None):
    """Python spells a few things in its own way, as docs/python.md says."""
    if isinstance(view, dict) and view.keys() == {"column", "row"}:
        assert answer == (height - 1 - view["row"], view["column"])
    elif isinstance(view, dict):
        for name, value in view.items():
            field = name if hasattr(answer, name) else {"move": "column", "fen": "position"}[name]
            assert_python_has(getattr(answer, field), value, height, name)
    elif isinstance(view, list):
        for own, other in zip(answer, view, strict=True):
            assert_python_has(own, other, height)
    elif isinstance(answer, fourline.Position):
        assert answer.fen == view
    else:
        assert answer == (RESULTS[view] if key == "result" else view), key


def c_choice(text, level, seed):
    library = ctypes.CDLL(LIBRARY)
    engine, position, choice = ctypes.c_void_p(), ctypes.c_void_p(), (ctypes.c_int32 * 3)()
    assert library.fourline_engine_new(64, 1, ctypes.byref(engine)) == 0
    assert library.fourline_engine_seed(engine, ctypes.c_uint64(seed)) == 0
    assert library.fourline_position_new(text.encode(), None, ctypes.byref(position)) == 0
    assert library.fourline_best_move(engine, position, level, 100_000, None, choice) == 0
    library.fourline_position_free(position)
    library.fourline_engine_free(engine)
    return choice[0], bool(choice[1])


@pytest.mark.parametrize(
    ("text", "level", "nodes"),
    [
        ("4455", 10, 10**9),
        ("226744515337", 10, 10**9),
        ("4453", 3, 10**9),
        ("4453", 9, 10**9),
        (TIC_TAC_TOE + "b2 b1", 10, 10**9),
        (LARGE + "55", 10, 20_000),
    ],
)
def test_a_search(text, level, nodes):
    view = javascript("Engine", "search", text, {"seed": 7, "hash": 64}, level=level, nodes=nodes)
    position = fourline.Position(text)
    assert_python_has(fourline.Engine(seed=7).search(position, level=level, nodes=nodes), view, position.height)

    options = [f"setoption name Level value {level}", "setoption name Seed value 7"]
    *_, info, best_move = protocol(text, *options, f"go nodes {nodes}")
    assert best_move == f"bestmove {view['move'] + 1}"
    assert info.startswith(f"info depth {view['depth']} ") and f" nodes {view['nodes']} " in info
    assert info.split(" pv ")[1].split() == [str(move + 1) for move in view["lines"][0]["moves"]]
    assert (" wdl " in info) == view["proven"]

    # C has no limit on nodes.
    if view["nodes"] < nodes / 2:
        assert c_choice(text, level, 7) == (view["move"], view["proven"])


def as_the_command_numbers_it(row):
    def from_one(guess):
        return guess and {**guess, "move": guess["move"] + 1}

    best_moves = [move + 1 for move in row["best_moves"]]
    return {**from_one(row), "best_moves": best_moves, **{key: from_one(row[key]) for key in ["guess", "best_guess"]}}


def as_the_protocol_writes_it(row):
    guess, best_guess = row["guess"] or {}, row["best_guess"] or {}
    fields = {
        **{key: row[key] for key in ["ply", "move", "grade"]},
        "score": row["played"]["score"],
        "best": row["best"]["score"],
        "guess": guess.get("chance"),
        "bestguess": best_guess.get("chance"),
        "guessmove": best_guess.get("move"),
        "bestmoves": " ".join(map(str, row["best_moves"])) or None,
    }
    return " ".join(f"{name} {value}" for name, value in fields.items() if value is not None)


@pytest.mark.parametrize("text", ["4455673", "1212133", TIC_TAC_TOE + "b2 b1 a1", LARGE + "51"])
def test_a_review(text):
    view = javascript("Analyzer", "review", text, time=2000)
    assert_python_has(fourline.Analyzer().review(text, timeout=2), view, fourline.Position(text).height)

    rows = [as_the_command_numbers_it(row) for row in view["moves"]]
    command = json.loads(output(PROGRAM, "review", text, "--time", "2", "--format", "json"), object_hook=comparable)
    assert [{key: row[key] for key in rows[0]} for row in command["moves"]] == rows
    assert all(command[key] == view[key] for key in ["first", "second", "turning_point"])

    shares = [view[side]["accuracy"] for side in ["first", "second"]]
    accuracy = " ".join("-" if share is None else f"{100 * share:.0f}" for share in shares)
    assert protocol(text, "review") == [*map(as_the_protocol_writes_it, rows), f"accuracy {accuracy}"]


def test_no_accuracy_is_given_where_most_moves_are_unknown():
    text = LARGE + "5544332"
    view = javascript("Analyzer", "review", text, time=500)
    python = fourline.Analyzer().review(text, timeout=0.5)
    summary = output(PROGRAM, "review", text, "--time", "0.5", "--summary", "--format", "json").splitlines()
    for totals in [
        view["first"],
        view["second"],
        python.first._asdict(),
        python.second._asdict(),
        *map(json.loads, summary),
    ]:
        assert totals["best"] > 0
        assert (totals["accuracy"], totals["kept"], totals["kept_interval"]) == (None, None, None)
    assert protocol(text, "review")[-1] == "accuracy - -"
    assert "%" not in output(PROGRAM, "review", text, "--time", "0.5", "--summary")


def words_of_play(text, *commands):
    return " ".join(output(PROGRAM, "play", text, "--ascii", "--time", "2", typed="\n".join([*commands, ""])).split())


@pytest.mark.parametrize(
    ("text", "move"),
    [("4455", None), ("445", 0), ("422265444515514515121134", None), (TIC_TAC_TOE + "b2", 1), (LARGE + "5", 0)],
)
def test_an_explanation(text, move):
    options = {} if move is None else {"move": move}
    view = javascript("Analyzer", "explain", text, time=2000, **options)
    position = fourline.Position(text)
    assert_python_has(fourline.Analyzer().explain(position, move, timeout=2), view, position.height)

    why = "why" if move is None else f"why {move + 1}"
    lines = protocol(text, why)
    assert [line for line in lines if not line.startswith("reason ")] == view["sentences"]
    reasons = [f"reason {reason['kind']} player {reason['player']}" for reason in view["reasons"]]
    assert [" ".join(line.split()[:4]) for line in lines[-len(reasons) :]] == reasons
    assert " ".join(view["sentences"]) in words_of_play(text, why)


@pytest.mark.parametrize("text", ["4455", "445", "12121"])
def test_a_hint(text):
    hint = fourline.Analyzer().hint(text)
    view = javascript("Analyzer", "explain", text, move=hint.column)["hint"]
    assert_python_has(hint, view, 6)
    said = words_of_play(text, "hint", "hint", "hint")
    assert all(view[step] in said for step in ["idea", "place", "answer"])

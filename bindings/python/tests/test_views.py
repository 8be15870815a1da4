"""The records are made from the library's views, and lose nothing of them."""

import collections

import fourline
import pytest
from fourline import Analyzer, Engine, Position, _records, _views

ANALYZER = Analyzer(hash=16)


def test_every_field_of_a_view_is_in_its_record(monkeypatch):
    keys_seen = collections.defaultdict(set)
    record = _views.record

    def noting(kind, view, height):
        keys_seen[kind] |= set(view)
        return record(kind, view, height)

    monkeypatch.setattr(_views, "record", noting)
    ANALYZER.explain("44", 4)
    ANALYZER.explain("4455")
    ANALYZER.review("1", connect=5, timeout=0)
    fourline.match({"a": Engine(level=1), "b": Engine(level=1)})
    engine = Engine(hash=1)
    found = [engine.search("4455"), engine.search("4455", depth=5), engine.search("", depth=2)]
    found.append(engine.search("", strategy="random"))
    assert [it.value.kind for it in found] == ["proven", "ending", "guess", "unknown"]

    records = {kind for kind in vars(_records).values() if hasattr(kind, "_fields")}
    assert records - set(keys_seen) == {fourline.Certificate}
    for kind, keys in keys_seen.items():
        # A field that takes one part of a value does not stand for the whole.
        read_whole = {path[0] for path, _ in _views.readers(kind).values() if len(path) == 1}
        assert keys == read_whole - {"illegal"}, kind


def test_a_review_has_the_whole_story():
    review = ANALYZER.review("4453")
    blunder = review.moves[review.turning_point]
    assert (blunder.ply, blunder.player, blunder.column, blunder.position) == (3, 1, 4, Position("44"))
    assert (blunder.threw_away, blunder.best.result, blunder.played.result) == ("win", 1, -1)
    assert (blunder.score, blunder.played.text) == (blunder.played.score, "loses in 19 moves")
    assert [move.oversight for move in ANALYZER.review("1212133").moves[-2:]] == ["missed_block", "missed_win"]
    imposed = ANALYZER.review("4453", opening_plies=3)
    assert [move.grade for move in imposed.moves] == [None, None, None, "best"]
    assert (imposed.turning_point, imposed.first.moves, imposed.first.accuracy) == (None, 0, None)


def test_no_share_is_given_where_most_moves_are_unknown():
    review = ANALYZER.review("5544332", board="9x7", timeout=0.01)
    assert review.first.best > 0 and 4 * review.first.unknown > review.first.moves
    assert (review.first.accuracy, review.first.kept, review.first.kept_interval) == (None, None, None)


def test_words_use_the_players_names():
    assert ANALYZER.explain("4455", names=("Ann", "Bo")).text.startswith("Ann wins in 2 moves.")
    assert "Ann" in ANALYZER.review("1", connect=5, names=["Ann", "Bo"], timeout=0).moves[0].guess_text
    for names in ["AB", ["Ann"], [1, 2]]:
        with pytest.raises(TypeError, match="two texts"):
            ANALYZER.explain("4455", names=names)
    with pytest.raises(TypeError, match="does not know its moves"):
        ANALYZER.review(Position("4453"))


def test_cells_are_indices_into_the_array_on_any_board():
    for position in [Position("4455", board="9x7"), Position("1425", board="tictactoe")]:
        explanation = ANALYZER.explain(position, timeout=1)
        assert explanation.position == explanation.pictures[0].position == position
        row = 0 if position.height == 3 else 6
        assert {cell[0] for cell in explanation.reasons[0].cells} == {row}

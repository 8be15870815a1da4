import csv
import pickle
import subprocess
import sys
from pathlib import Path

import fourline
import numpy as np
import pytest
from fourline import Position

ANALYZER = fourline.Analyzer()
EXAMPLE = Path(__file__).parents[3] / "examples" / "train_network.py"
WEIGHTS = np.array([1, 2, 3, 9, 4, 2, 1], np.float32)


def central(position):
    return max(position.legal_moves(), key=lambda column: WEIGHTS[column])


def quick(policy, **options):
    return fourline.exam(policy, count=101, games=False, **options)


@pytest.mark.parametrize(
    ("policy", "batch"),
    [
        (lambda position: np.int64(central(position)), None),
        (lambda position: np.array([central(position)]), None),
        (lambda _: WEIGHTS, None),
        (lambda _: WEIGHTS[None] - 100, None),
        (lambda _: tuple(WEIGHTS), None),
        (lambda _: (WEIGHTS, np.array([[0.5]])), None),
        (lambda positions: [central(position) for position in positions], 7),
        (lambda positions: tuple(WEIGHTS for _ in positions), 2),
        (lambda positions: np.tile(WEIGHTS, (len(positions), 1)), 50),
        (lambda positions: (np.tile(WEIGHTS, (len(positions), 1)), np.zeros((len(positions), 1))), 2),
    ],
)
def test_every_form_of_answer_gives_the_same_failures(policy, batch):
    report = quick(policy, batch=batch)
    assert report.failures == quick(central).failures
    assert (report.illegal, report.crashes) == (0, 0)
    assert report.kept == pytest.approx(1 - len(report.failures) / 101)


@pytest.mark.parametrize("answer", [-1, 7, 2**70, None, "4", 2.5, True, [1, 2, 3], [np.nan] * 7, (3, "good")])
def test_what_is_no_move_is_counted(answer):
    report = quick(lambda _: answer)
    assert (report.kept, report.illegal, report.failures[0].theme) == (0, 101, "illegal")


def test_exceptions_are_counted_but_ctrl_c_ends_the_exam():
    def fragile(position):
        return central(position) // (position.plies % 2)

    report = fourline.exam(fragile, count=101)
    assert 30 < report.crashes < 70 and "ZeroDivisionError" in str(report)
    assert quick(lambda positions: [3], batch=10).illegal >= 100

    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick(interrupted)


def test_a_value_head_gets_its_error():
    report = quick(lambda position: (central(position), ANALYZER.result(position)))
    assert (report.value_error, report.value_right) == (0, 1)
    assert quick(lambda position: (central(position), -ANALYZER.result(position))).value_error > 1
    assert quick(central).value_error is None


def test_the_report_says_what_to_fix_and_its_failures_are_set_again(capsys):
    report = fourline.exam(central, name="<i>", progress=True)
    assert "of 3,000 positions" in capsys.readouterr().err
    assert report.positions == 3000 and report.kept_interval[0] < report.kept < report.kept_interval[1]
    assert report.level <= 2 and report.defeats[0].mistake.column == central(report.defeats[0].mistake.position)
    example = report.by_theme["missed_block"].example
    assert example.position.play(example.column).play(example.right).winner
    assert "<svg" in report._repr_html_() and "&lt;i&gt;" in report.page
    assert pickle.loads(pickle.dumps(report)) == report

    again = fourline.exam(central, positions=report.failures[:50])
    assert (again.positions, again.kept, again.level) == (50, 0, None)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: fourline.exam(3), TypeError, "must be a function"),
        (lambda: fourline.exam(central, positions=[]), ValueError, "no position to set"),
        (lambda: fourline.exam(central, positions="4453"), TypeError, "must be a list"),
        (lambda: fourline.exam(central, positions=["44"], seed=1), ValueError, "cannot go with"),
        (lambda: fourline.exam(central, batch=0), ValueError, "batch must be"),
        (lambda: fourline.dataset(-1), ValueError, "the count must be"),
        (lambda: fourline.dataset(10, seed=-1), ValueError, "seed must not"),
        (lambda: fourline.dataset(1000, plies=(0, 2)), ValueError, "were found"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_dataset_has_true_labels_and_the_rows_of_the_command():
    data = fourline.dataset(300, seed=7)
    assert {name: len(split) for name, split in data.items()} == {"train": 240, "validation": 30, "test": 30}
    with open(Path(__file__).parents[3] / "tests" / "samples" / "dataset-v1.csv", encoding="utf-8") as sample:
        assert data["test"].positions == [row["position"] for row in csv.DictReader(sample)]
    train = data["train"]
    assert (ANALYZER.label(train.boards) == train.move_scores).all()
    assert (train.move_scores.max(axis=1) == train.scores).all() and np.allclose(train.policy.sum(axis=1), 1)
    assert train.players.tolist() == [Position(moves).player for moves in train.positions]
    assert fourline.dataset(5, board="5x4")["test"].boards.shape == (0, 4, 5)


def test_the_example_network_learns():
    output = subprocess.run([sys.executable, EXAMPLE, "4000"], capture_output=True, text=True, check=True).stdout
    before, after = (
        float(line.split("%")[0].split()[-1]) for line in output.splitlines() if "keeps the result" in line
    )
    assert after > before + 20


def test_a_weak_dataset_has_results_in_place_of_scores() -> None:
    exact, weak = (fourline.dataset(100, weak=weak)["train"] for weak in (False, True))
    assert (weak.positions, weak.scores.tolist()) == (exact.positions, exact.results.tolist())
    is_full = exact.move_scores == fourline.NO_MOVE
    assert (weak.move_scores == np.where(is_full, fourline.NO_MOVE, np.sign(exact.move_scores))).all()

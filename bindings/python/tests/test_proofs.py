import fourline
import pytest
from fourline import Analyzer, Position

WON = "226744515337"
LOST = "2252576253462244111563365343671351441"


@pytest.mark.parametrize("position", [Position(WON), Position(LOST), Position(board="4x4"), Position("1", board="5x4")])
def test_a_proof_shows_the_solvers_score(tmp_path, position):
    score = Analyzer(hash=4).score(position)
    result = (score > 0) - (score < 0)
    assert fourline.prove(position, tmp_path / "a") == fourline.verify(tmp_path / "a") == (position, score, result)
    weak = fourline.prove(position, str(tmp_path / "b"), weak=True)
    assert weak == fourline.verify(str(tmp_path / "b")) == (position, None if score else 0, result)


def test_no_other_work_is_replaced(tmp_path):
    proof, notes = tmp_path / "a.proof", tmp_path / "notes.txt"
    first = fourline.prove(WON, proof)
    written = proof.read_bytes()
    assert fourline.prove(WON, proof) == first
    with pytest.raises(FileExistsError, match="force=True"):
        fourline.prove(LOST, proof)
    assert proof.read_bytes() == written
    fourline.prove(LOST, proof, force=True)
    assert fourline.verify(proof).position == Position(LOST)

    notes.write_text("my notes\n")
    with pytest.raises(FileExistsError, match="not a Fourline certificate"):
        fourline.prove(WON, notes, force=True)
    assert notes.read_text() == "my notes\n" and sorted(tmp_path.iterdir()) == [proof, notes]


def test_a_wrong_file_is_named(tmp_path):
    path = tmp_path / "a.proof"
    with pytest.raises(FileNotFoundError, match=r"a\.proof"):
        fourline.verify(path)
    with pytest.raises(FileNotFoundError, match="missing"):
        fourline.prove(WON, tmp_path / "missing" / "a.proof")
    with pytest.raises(IsADirectoryError):
        fourline.prove(WON, tmp_path)
    with pytest.raises(ValueError, match="only Connect Four"):
        fourline.prove(Position(board="tictactoe"), path)
    fourline.prove(WON, path)
    sound = path.read_bytes()
    middle = len(sound) // 2
    flipped = sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]
    for contents, cause in [(flipped, "damaged"), (sound[:middle], "damaged"), (b"4453 -2\n" * 20, "not a Fourline")]:
        path.write_bytes(contents)
        with pytest.raises(ValueError, match=rf"a\.proof: .*{cause}"):
            fourline.verify(path)


def test_a_timeout_and_ctrl_c_leave_no_proof_and_no_lock(tmp_path, ctrl_c):
    path = tmp_path / "a.proof"
    with pytest.raises(TimeoutError):
        fourline.prove(Position(board="9x8"), path, timeout=0.05)
    ctrl_c(0.2)
    with pytest.raises(KeyboardInterrupt):
        fourline.prove(Position(board="9x8"), path)
    assert not path.exists()
    fourline.prove(WON, path)
    with pytest.raises(TimeoutError):
        fourline.verify(path, timeout=0)

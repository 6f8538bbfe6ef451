import pytest

from minesweeper import IllegalMoveError, Move


@pytest.mark.parametrize(
    ("move", "text"),
    [
        (Move.reveal((0, 1)), "reveal (0, 1)"),
        (Move.reveal((0, 1), risk=0), "reveal (0, 1): safe, risk 0%"),
        (Move.reveal((0, 1), risk=1e-9), "reveal (0, 1): calculated, risk <0.1%"),
        (Move.reveal((0, 1), risk=0.25, at_random=True), "reveal (0, 1): random, risk 25.0%"),
        (Move.flag((0, 1), reason="one\nline \x1b[0m"), r"flag (0, 1): one\nline \x1b[0m"),
    ],
)
def test_a_move_prints_as_one_line_and_its_repr_pastes_back(move, text):
    assert str(move) == str(eval(repr(move))) == text


def test_the_account_of_a_move_is_left_out_of_equality():
    assert len({Move.reveal((0, 1)), Move.reveal([0, 1], reason="why", risk=0.5)}) == 1
    assert Move.reveal((0, 1)) != Move.chord((0, 1))


@pytest.mark.parametrize("risk", [-0.1, 12.5, float("nan")])
def test_a_risk_is_a_chance(risk):
    with pytest.raises(IllegalMoveError, match="from 0 to 1"):
        Move.reveal((0, 0), risk=risk)

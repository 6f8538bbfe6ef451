import pickle

import pytest

import minesweeper
from minesweeper import EXPERT, FirstClick, MinesweeperError, Rules, RulesError


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mines": 17}, "17 mines do not fit a 5x5 board with an opening .* at most 16, or First"),
        ({"mines": 25, "first_click": FirstClick.SAFE}, "at most 24$"),
        ({"mines": 26, "first_click": FirstClick.UNPROTECTED}, "at most 25$"),
        ({"rows": 1, "mines": 3}, "at most 2"),
        ({"mines": -1}, "0 or more"),
        ({"rows": 0}, "1 to 1,000"),
        ({"cols": 10**12}, "1 to 1,000"),
        ({"rows": 501, "cols": 500}, "at most 250,000 cells"),
        ({"rows": 5.0}, "whole numbers"),
        ({"first_click": "kind"}, "opening, safe or unprotected"),
    ],
)
def test_impossible_rules_are_refused_with_the_way_out(settings, message):
    with pytest.raises(RulesError, match=message):
        Rules(**{"rows": 5, "cols": 5, "mines": 1} | settings)


def test_neighbours_stop_at_the_edges():
    assert EXPERT.neighbors((0, 29)) == ((0, 28), (1, 28), (1, 29))
    assert EXPERT.neighbors((15, 0)) == ((14, 0), (14, 1), (15, 1))
    assert len(EXPERT.neighbors((2, 3))) == 8


def test_a_repr_pastes_back():
    assert eval(repr(EXPERT)) == EXPERT


@pytest.mark.parametrize("name", [name for name in minesweeper.__all__ if name.endswith("Error")])
def test_every_error_has_the_one_root(name):
    assert issubclass(getattr(minesweeper, name), MinesweeperError)


def test_an_error_pickles():
    assert repr(pickle.loads(pickle.dumps(RulesError("why")))) == "RulesError('why')"

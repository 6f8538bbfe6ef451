import pytest

from examples.custom_strategy import survivors, two_steps
from minesweeper import analyze, check_strategy
from tests.oracle import position_from


def test_it_is_a_sound_strategy():
    check_strategy(two_steps)


def test_it_counts_the_layouts_that_survive_two_steps():
    # One mine in a row of four. An end cell is safe in three layouts, and always proves another.
    assert survivors(analyze(position_from("HHHH", 1)), (0, 0)) == pytest.approx(3 / 4)
    # In a 2x2 block it shows 1 whatever the layout, which leaves a guess among three.
    assert survivors(analyze(position_from("HH/HH", 1)), (0, 0)) == pytest.approx(3 / 4 * 2 / 3)

from collections import Counter
from random import Random

import pytest

from minesweeper import analyze
from minesweeper.benchmarking.redraw import redraw
from tests.oracle import layouts, position_from

# The numbers can be met with one mine or two, so the count of the other mines varies.
POSITION = position_from("H1H1HHHHH", mines=3)


@pytest.mark.parametrize("spared", [(0, 0), (0, 2), (0, 6)])
def test_a_redrawn_layout_is_uniform_among_those_that_spare_the_cell(spared):
    hit = [layout for layout in layouts(POSITION) if spared in layout]
    missed = [layout for layout in layouts(POSITION) if spared not in layout]
    odds, rng, each = analyze(POSITION), Random(1), 200
    drawn = Counter(redraw(odds, rng.choice(hit), spared, rng) for _ in range(each * len(missed)))
    assert drawn.keys() == set(missed)
    chi_square = sum((count - each) ** 2 / each for count in drawn.values())
    assert chi_square < 22.5  # The 99.9th percentile for the most layouts here, which is seven.


def test_mines_far_from_the_numbers_stay_where_they_were():
    far = {(0, 9), (0, 17), (0, 25)}
    odds = analyze(position_from("H1" + "H" * 30, mines=4))
    assert redraw(odds, frozenset({(0, 0), *far}), (0, 0), Random(1)) == {(0, 2), *far}

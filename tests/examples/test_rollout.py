from random import Random

from examples.rollout import is_won, rollout
from minesweeper import analyze
from tests.oracle import layouts, position_from, wins_by_first_cell


def test_enough_rollouts_find_the_guess_that_wins_the_most_layouts():
    position = position_from("H1H1HHH", 2)
    wins, _ = wins_by_first_cell(position)
    move = rollout(analyze(position), Random(1), rivals=5, boards=60)
    assert wins[move.cell] == max(wins.values()) > min(wins.values())


def test_a_rollout_opens_its_cell_through_a_flag():
    position = position_from("11/FH", 1)
    won = [mines for mines in layouts(position) if is_won(analyze(position), (1, 0), mines)]
    assert won == [{(1, 1)}]

"""The check by the rules, on chances that are written down and not classified."""

import numpy as np
import pytest

from minesweeper.core.fragment import SIDES
from minesweeper.screenshots import ScreenshotError
from minesweeper.screenshots.classifier import SYMBOLS
from minesweeper.screenshots.lattice import CELL_PIXELS
from minesweeper.screenshots.readings import choose


def read(rows, doubts=(), edges=SIDES, alike=(), rim=()):
    """Each cell is sure of its symbol and looks like no other, unless it is listed."""
    chances = np.array([[[s == symbol for s in SYMBOLS] for symbol in row] for row in rows], "f")
    for cell, shares in dict(doubts).items():
        chances[cell] = [shares.get(symbol, 0) for symbol in SYMBOLS]
    looks = np.arange(len(rows) * len(rows[0]), dtype=np.uint8).reshape(len(rows), -1) * 15
    for cell in alike:
        looks[cell] = looks[alike[0]]
    pixels = np.kron(looks, np.ones((CELL_PIXELS, CELL_PIXELS), np.uint8))
    squares = pixels.reshape(len(rows), CELL_PIXELS, -1, CELL_PIXELS).swapaxes(1, 2)
    for cell in rim:
        squares[cell] = np.pad(squares[cell][3:-3, 3:-3], 3, constant_values=255)
    return choose(chances, np.dstack([pixels] * 4), frozenset(edges))


def doubted(*args, **options):
    with pytest.raises(ScreenshotError) as refusal:
        read(*args, **options)
    return refusal.value.cells


def test_the_one_credible_repair_is_made():
    assert read(["11", "1H"], {(0, 0): {"7": 0.9, "1": 0.1}}) == ("11", "1H")


def test_a_repair_that_the_picture_does_not_support_is_refused():
    assert doubted(["11", "1H"], {(0, 0): {"7": 0.999, "1": 0.001}}) == {(0, 0)}


def test_two_repairs_that_are_about_as_credible_are_refused():
    assert doubted(["1H", "HH"], {(0, 0): {"7": 0.8, "1": 0.12, "2": 0.08}}) == {(0, 0)}


def test_a_close_second_reading_is_refused_only_if_the_rules_allow_it():
    doubts = {(0, 0): {"1": 0.6, "2": 0.4}}
    assert doubted(["1H", "HH"], doubts) == {(0, 0)}
    assert read(["11", "1H"], doubts) == ("11", "1H")


def test_a_number_may_count_mines_past_a_side_that_is_no_edge():
    assert read(["21", "1H"], edges=["bottom", "right"]) == ("21", "1H")
    assert doubted(["21", "1H"]) == {(0, 0)}


def test_cells_that_look_the_same_read_the_same():
    doubts = {(0, 0): {"2": 0.6, "1": 0.4}}
    assert read(["1HHH1", "HHHHH"], doubts, alike=[(0, 0), (0, 4)]) == ("1HHH1", "HHHHH")


def test_a_zero_beside_a_hidden_cell_is_repaired_or_refused():
    assert read(["1HH", "HHH"], {(0, 2): {"0": 0.8, "H": 0.2}}) == ("1HH", "HHH")
    assert doubted(["1H0", "HHH"]) == {(0, 2)}


def test_a_blank_cell_with_the_rim_of_a_digits_cell_is_taken_for_a_zero():
    rows, doubts = ["01H", "011"], {(row, 0): {"H": 0.6, "0": 0.4} for row in range(2)}
    assert doubted(rows, doubts) == {(0, 0), (1, 0)}
    assert read(rows, doubts, rim=[(1, 1), (0, 0), (1, 0)]) == tuple(rows)


def test_a_wrong_flag_is_kept_and_an_unclear_one_is_refused():
    assert read(["0F", "00"]) == ("0F", "00")
    assert doubted(["1F", "HH"], {(0, 1): {"F": 0.55, "H": 0.45}}) == {(0, 1)}

import hashlib
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import BEGINNER, EXPERT, Board, FirstClick, Game, Rules, RulesError, uniform
from tests.oracle import board_from, number


def dealt(rules, seed, first):
    game = Game(rules, seed=seed)
    game.reveal(first)
    return game.board


def test_seeds_give_these_boards_in_every_release():
    assert sorted(dealt(BEGINNER, 1, (3, 3)).mines) == [
        (0, 8), (1, 0), (1, 4), (2, 1), (2, 8), (3, 8), (4, 6), (6, 2), (7, 8), (8, 0),
    ]  # fmt: skip
    boards = [
        dealt(EXPERT.with_first_click(rule), s, (3, 3)) for rule in FirstClick for s in range(20)
    ]
    digest = hashlib.sha256("".join(map(str, boards)).encode()).hexdigest()
    assert digest[:16] == "80dc769e4777e21d"


def test_every_layout_is_as_likely_as_any_other():
    rules = Rules(rows=2, cols=3, mines=2, first_click=FirstClick.SAFE)
    drawn = Counter(uniform(rules, (0, 0), Random(seed)) for seed in range(3000))
    assert len(drawn) == 10
    assert sum((times - 300) ** 2 / 300 for times in drawn.values()) < 27.9  # 9 degrees, p = 0.001


def test_two_first_clicks_share_almost_the_whole_board():
    assert len(dealt(EXPERT, 5, (0, 0)).mines & dealt(EXPERT, 5, (8, 8)).mines) >= 99 - 9


def test_the_fullest_board_deals_at_once():
    assert len(dealt(Rules(rows=5, cols=5, mines=16), 0, (2, 2)).mines) == 16


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 5))))
def test_numbers_count_the_neighbouring_mines(mines):
    board = Board(rows=5, cols=6, mines=mines)
    for cell in Rules(rows=5, cols=6, mines=0).cells():
        assert (board.number(cell), board.is_mine(cell)) == (number(mines, cell), cell in mines)
    assert eval(repr(board)) == board == board_from(str(board).replace("\n", "/"))


def test_three_bv_agrees_with_ms_toollib():
    ms_toollib = pytest.importorskip("ms_toollib")
    for seed in range(30):
        board = dealt(EXPERT, seed, (0, 0))
        grid = [
            [-1 if board.is_mine((r, c)) else board.number((r, c)) for c in range(30)]
            for r in range(16)
        ]
        assert board.three_bv == ms_toollib.cal_bbbv(grid)


def test_a_mine_off_the_board_is_refused():
    with pytest.raises(RulesError, match=r"\(2, 0\) is off the board"):
        Board(rows=2, cols=2, mines=[(2, 0)])

import json
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings

from minesweeper import (
    EXPERT,
    FirstClick,
    IllegalMoveError,
    Position,
    Rules,
    Status,
    TooComplexError,
    solve_endgame,
)
from minesweeper.formats import parse_position
from tests.oracle import layouts, number, position_from, positions, wins_by_first_cell


@settings(max_examples=250)
@given(positions(max_rows=3, max_cols=6, max_hidden=9))
def test_the_search_agrees_with_an_exhaustive_one(position):
    assume(position.status is Status.PLAYING)
    wins, total = wins_by_first_cell(position)
    endgame = solve_endgame(position)
    assert endgame.win_probability == Fraction(max(wins.values()), total)
    assert wins[endgame.cell] == max(wins.values())


@pytest.mark.parametrize(
    ("side", "mines", "first_click", "chance"),
    [
        (3, 2, FirstClick.SAFE, Fraction(23, 28)),
        (3, 3, FirstClick.SAFE, Fraction(33, 56)),
        (4, 2, FirstClick.SAFE, Fraction(102, 105)),
        (4, 3, FirstClick.SAFE, Fraction(400, 455)),
        (4, 3, FirstClick.OPENING, Fraction(211, 220)),
    ],
)
def test_a_corner_start_wins_as_many_layouts_as_known(side, mines, first_click, chance):
    rules = Rules(rows=side, cols=side, mines=mines, first_click=first_click)
    dealt = [mines for mines in layouts(Position(rules)) if not mines & rules.protected((0, 0))]
    wins = 0
    for shown in {number(layout, (0, 0)) for layout in dealt}:
        position = Position(rules, {(0, 0): shown})
        wins += solve_endgame(position).win_probability * len(layouts(position))
    assert wins / len(dealt) == chance
    whole_game = solve_endgame(Position(rules))
    assert whole_game.win_probability >= chance
    assert (whole_game.cell == (0, 0)) == (whole_game.win_probability == chance)


def test_the_corpus_endgames_are_solved(corpus):
    for case in json.loads((corpus / "endgames.json").read_text(encoding="utf-8")):
        endgame = solve_endgame(parse_position(case["position"]))
        assert endgame.win_probability == Fraction(case["wins"], case["layouts"])
        assert list(endgame.cell) in case["best"]


def test_independent_regions_are_solved_apart():
    # Twenty 50/50s along the top edge, each with a wall of mines on both sides.
    walls = {(row, col) for row in (0, 1) for col in range(160) if col % 8 in (2, 5)}
    pairs = [[(0, col), (0, col + 1)] for col in range(3, 160, 8)]
    mines = walls | {pair[0] for pair in pairs}
    rules = Rules(rows=3, cols=160, mines=len(mines))
    hidden = walls.union(*pairs)
    position = Position(rules, {c: number(mines, c) for c in rules.cells() if c not in hidden})
    assert solve_endgame(position, budget=10_000).win_probability == Fraction(1, 2**20)


def test_a_position_with_too_many_layouts_is_refused():
    with pytest.raises(TooComplexError, match="too many layouts"):
        solve_endgame(Position(EXPERT, {(0, 0): 1}))


def test_a_search_stops_at_its_budget():
    position = position_from("1HHHH/HHHHH/HHHHH", 4)
    assert 0 < solve_endgame(position).win_probability < 1
    with pytest.raises(TooComplexError, match="35,000 steps"):
        solve_endgame(position, budget=35_000)


def test_a_board_of_mines_alone_cannot_be_won():
    assert solve_endgame(position_from("HHH", 3)).win_probability == 0


def test_a_finished_game_has_no_best_move():
    with pytest.raises(IllegalMoveError, match="already won"):
        solve_endgame(position_from("1H", 1))

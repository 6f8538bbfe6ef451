from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper import Action, Board, Game, Status
from minesweeper.efficiency import ChordSet, Layout, connected, fewest_clicks, zini
from tests.efficiency.boards import mixed_boards, published_boards
from tests.oracle import board_from, number


def assert_wins_with_no_waste(board, moves):
    game = Game.from_board(board)
    assert all(game.apply(move).changed for move in moves)
    assert game.status is Status.WON


def shortest_win(board):
    """Search breadth first over the sets of open and flagged cells, by the rules alone."""
    cells = [(row, col) for row in range(board.rows) for col in range(board.cols)]
    around = {c: {near for near in cells if number([near], c)} for c in cells}
    safe = frozenset(cells) - board.mines

    def opened(marked, new):
        while new := new - marked:
            marked |= new
            new = {near for c in new if not around[c] & board.mines for near in around[c]}
        return marked

    def successors(marked):
        for cell in cells:
            if cell not in marked:
                yield marked | {cell} if cell in board.mines else opened(marked, {cell})
            elif cell in safe and around[cell] & board.mines <= marked:
                yield opened(marked, around[cell] & safe)

    layer, seen, clicks = {frozenset()}, set(), 0
    while not any(safe <= marked for marked in layer):
        seen |= layer
        layer = {after for marked in layer for after in successors(marked)} - seen
        clicks += 1
    return clicks


def test_it_matches_an_exhaustive_search_on_small_boards():
    rng, chords_paid = Random(3), 0
    for rows, cols in [(1, 9), (2, 6), (3, 3), (3, 4), (4, 3), (3, 5), (4, 4)] * 6:
        cells = [(row, col) for row in range(rows) for col in range(cols)]
        board = Board(rows=rows, cols=cols, mines=rng.sample(cells, rng.randint(1, 3)))
        shortest = shortest_win(board)
        assert len(fewest_clicks(board)) == shortest
        chords_paid += shortest < board.three_bv
    assert chords_paid >= 5


def test_it_finds_the_proven_optima_of_expert_boards(corpus):
    """A fifth of the default effort, to be quick. More effort never gives a longer win."""
    excess = []
    for board, known in published_boards(corpus):
        assert board.three_bv == known["three_bv"]
        moves = fewest_clicks(board, effort=8)
        assert_wins_with_no_waste(board, moves)
        excess.append(len(moves) - known["fewest_clicks"])
    assert min(excess) == 0
    assert excess.count(0) >= 11


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), effort=st.integers(0, 2))
def test_its_moves_win_and_never_outnumber_zini(seed, effort):
    (board,) = mixed_boards(1, seed)
    moves = fewest_clicks(board, effort=effort)
    assert_wins_with_no_waste(board, moves)
    assert len(moves) <= zini(board) <= board.three_bv
    assert {move.cell for move in moves if move.action is Action.FLAG} <= board.mines


def test_it_repeats_and_more_effort_never_does_worse():
    board = Board(rows=14, cols=14, mines=[divmod(i, 14) for i in Random(1).sample(range(196), 40)])
    wins = [fewest_clicks(board, effort=effort) for effort in (0, 1, 2, 4)]
    lengths = [len(moves) for moves in wins]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[-1] < zini(board)
    assert fewest_clicks(board, effort=4) == wins[-1]


def test_a_board_with_no_safe_cell_has_no_moves():
    assert not fewest_clicks(board_from("**"))


@pytest.mark.parametrize(
    ("effort", "error"), [(-1, ValueError), (2.5, TypeError), ("3", TypeError)]
)
def test_a_bad_effort_is_refused(effort, error):
    with pytest.raises(error, match="effort must be a whole number"):
        fewest_clicks(board_from(".*"), effort=effort)


def test_a_game_is_refused_in_place_of_its_board():
    with pytest.raises(TypeError, match=r"such as game\.board"):
        fewest_clicks(Game.from_board(board_from(".*")))


def clicks(layout, chorded):
    """The model's formula, worked out from nothing."""
    flags = {mine for number in chorded for mine in layout.mines_around(number)}
    opened = {near for number in chorded for near in [number, *layout.safe_around(number)]}
    zeros = [zero for opening in layout.openings for zero in opening]
    chains = connected([*chorded, *zeros], layout.safe_around)
    return len(chorded) + len(flags) + len(chains) + len(set(layout.isolated) - opened)


def test_each_price_is_the_change_in_the_whole_count():
    rng = Random(0)
    for board in mixed_boards(30, seed=4, max_rows=7, max_cols=8):
        layout = Layout(board)
        chords = ChordSet(layout)
        assert clicks(layout, chords.chorded) == board.three_bv
        for cell in rng.choices(layout.numbers, k=2 * len(layout.numbers)):
            before, rise = clicks(layout, chords.chorded), chords.rise(cell)
            assert chords.least_rise(cell) <= rise
            chords.toggle(cell)
            assert clicks(layout, chords.chorded) - before == rise

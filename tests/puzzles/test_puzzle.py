import pickle
from collections import Counter
from inspect import getmodule
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    EXPERT,
    Board,
    FormatError,
    Game,
    IllegalMoveError,
    Rules,
    RulesError,
    Status,
    TooComplexError,
    hint,
    review,
    uniform,
)
from minesweeper.formats import format_game, parse_game
from minesweeper.puzzles import Difficulty, NoGuess, Puzzle
from tests.oracle import board_from
from tests.puzzles.peer import brute_force_safes, peer_grade


def dealt(difficulty, start):
    return Puzzle(NoGuess(difficulty)(BEGINNER, start, Random(0)), start)


def follow_hints(game):
    while game.status is Status.PLAYING:
        game.apply(hint(game.position).move)
    return game


@pytest.mark.parametrize(
    ("layout", "start", "difficulty"),
    [
        (".../.../..*", (0, 0), Difficulty.EASY),  # The start clears it.
        (".../*..", (0, 2), None),  # A 50/50.
        ("...*/..../..*.", (2, 0), Difficulty.MEDIUM),
        ("..*.", (0, 0), Difficulty.HARD),  # Only the mine count clears the last cell.
        ("..*.*", (0, 0), None),
        (".*./...", (0, 0), None),
    ],
)
def test_the_grade_is_the_hardest_step_that_is_forced(layout, start, difficulty):
    assert Puzzle(board_from(layout), start).difficulty is difficulty


@given(st.integers(1, 4), st.integers(2, 4), st.randoms(use_true_random=True))
def test_brute_force_agrees_on_any_tiny_board_from_any_safe_cell(rows, cols, rng):
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    start, *mines = rng.sample(cells, 1 + rng.randint(0, len(cells) // 3))
    board = Board(rows=rows, cols=cols, mines=mines)
    assert Puzzle(board, start).difficulty is peer_grade(board, start, brute_force_safes)


def test_an_independent_solver_agrees_on_uniform_boards_of_every_grade():
    rng, grades = Random(0), Counter()
    for rules in [Rules(rows=8, cols=8, mines=13)] * 120 + [EXPERT] * 6:
        start = rng.choice(rules.cells())
        board = uniform(rules, start, rng)
        grades[grade := peer_grade(board, start)] += 1
        assert Puzzle(board, start).difficulty is grade
    assert min(grades[grade] for grade in [*Difficulty, None]) >= 5


def test_a_board_too_complex_to_grade_is_not_said_to_need_a_guess(monkeypatch):
    monkeypatch.setattr(getmodule(Puzzle), "DEFAULT_BUDGET", 0)
    with pytest.raises(TooComplexError, match="either hard or needs a guess"):
        _ = Puzzle(uniform(EXPERT, (3, 3), Random(1)), (3, 3)).difficulty


def test_grades_sort_from_easy_to_hard():
    assert Difficulty.EASY < Difficulty.MEDIUM < Difficulty.HARD <= Difficulty.HARD


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize("start", [(0, 0), (8, 3), (4, 4)])
def test_every_hint_is_safe_wherever_the_start_is(difficulty, start):
    game = follow_hints(dealt(difficulty, start).game())
    assert game.status is Status.WON
    assert {move.risk for move in game.history} == {0}
    assert (review(game).guesses, review(game).mistakes, review(game).survival) == ((), (), 1)


@pytest.mark.parametrize("moves", [0, 3])
def test_the_start_is_still_given_after_a_save_a_load_and_every_undo(moves):
    puzzle = dealt("hard", (8, 3))
    game = puzzle.game()
    for _ in range(moves):
        game.apply(hint(game.position).move)
    loaded = parse_game(format_game(game))
    assert (loaded.position, review(loaded).guesses) == (game.position, ())
    for _ in range(moves):
        loaded.undo()
    assert (loaded.position, loaded.board) == (puzzle.game().position, puzzle.board)
    assert review(follow_hints(loaded)).guesses == ()


def test_a_start_that_shows_a_number_is_given_too():
    game = Puzzle(board_from(".*./.../..."), (0, 0)).game()
    assert (game.position.numbers(), game.history) == ({(0, 0): 1}, ())


def test_undo_goes_back_to_the_start_and_no_further():
    puzzle = dealt("medium", (8, 3))
    game = follow_hints(puzzle.game())
    while game.history:
        game.undo()
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        game.undo()
    assert (game.position, game.board) == (puzzle.game().position, puzzle.board)
    assert hint(game.position).risk == 0


def test_a_start_that_clears_the_board_gives_a_won_game():
    game = Puzzle(board_from("..*"), (0, 0)).game()
    assert game.status is parse_game(format_game(game)).status is review(game).status is Status.WON


def test_a_game_tells_its_observers_and_pickles():
    events = []
    game = follow_hints(dealt("easy", (0, 0)).game(observers=[events.append]))
    assert events[0].position == game.start
    assert pickle.loads(pickle.dumps(game)).position == game.position


def test_a_puzzle_comes_back_from_its_code_its_repr_and_a_pickle():
    puzzle = dealt("hard", (8, 3))
    copies = {Puzzle.from_code(str(puzzle)), eval(repr(puzzle)), pickle.loads(pickle.dumps(puzzle))}
    assert copies == {puzzle}
    assert Puzzle(puzzle.board, np.array([8, 3], np.uint8)).code == puzzle.code


def test_a_notebook_shows_the_start_and_not_the_mines():
    puzzle = dealt("easy", (0, 0))
    assert puzzle._repr_svg_() == puzzle.game()._repr_svg_()


@pytest.mark.parametrize(
    ("start", "cause"),
    [((0, 2), "holds a mine"), ((1, 0), "off the board"), (0, "a cell is"), ((0, -1), "off the")],
)
def test_a_start_that_is_no_safe_cell_is_refused(start, cause):
    with pytest.raises(RulesError, match=cause):
        Puzzle(board_from("..*"), start)


def test_a_game_that_is_not_dealt_yet_has_no_puzzle():
    with pytest.raises(TypeError, match="after the first reveal"):
        Puzzle(Game(BEGINNER).board, (0, 0))


def test_an_id_without_a_start_is_no_puzzle():
    with pytest.raises(FormatError, match="has no start"):
        Puzzle.from_code("4x3:u102")

from random import Random

import pytest

from minesweeper import (
    BEGINNER,
    EXPERT,
    FirstClick,
    Game,
    Rules,
    Status,
    TooComplexError,
    load_strategy,
    no_guess,
    play,
    uniform,
)
from minesweeper.puzzles import dealer
from tests.oracle import board_from, layouts
from tests.puzzles.peer import peer_clears


def brute_force_clears(board, first):
    game = Game.from_board(board)
    game.reveal(first)
    while game.status is Status.PLAYING:
        safes = game.position.hidden.difference(*layouts(game.position))
        if not safes:
            return False
        game.reveal(min(safes))
    return game.status is Status.WON


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(dealer, "_WORK_PER_CELL", 300)


@pytest.mark.parametrize(
    ("rules", "boards"),
    [
        (BEGINNER, 40),
        (EXPERT, 12),
        (Rules(rows=20, cols=30, mines=130, first_click=FirstClick.SAFE), 4),
        (Rules(rows=16, cols=30, mines=170, first_click=FirstClick.UNPROTECTED), 2),
    ],
    ids=str,
)
def test_ms_toollib_clears_the_board_from_any_first_click(rules, boards):
    rng = Random(0)
    for first in [(0, 0), *rng.sample(rules.cells(), boards - 1)]:
        board = no_guess(rules, first, rng)
        assert len(board.mines) == rules.mines
        assert board.number(first) == 0
        assert peer_clears(board, first)


def test_the_checks_can_fail():
    assert not brute_force_clears(board_from("..*/..."), (0, 0))
    assert not peer_clears(board_from("..*/..."), (0, 0))
    assert sum(peer_clears(uniform(EXPERT, (3, 3), Random(s)), (3, 3)) for s in range(5)) < 3


def test_a_tiny_board_of_any_density_needs_no_guess_or_is_refused(impatient):
    rng, dealt = Random(0), 0
    for seed in range(150):
        rows, cols = rng.randint(1, 3), rng.randint(1, 4)
        rules = Rules(
            rows=rows, cols=cols, mines=rng.randrange(rows * cols), first_click=FirstClick.SAFE
        )
        game, first = Game(rules, seed=seed, dealer=no_guess), rng.choice(rules.cells())
        try:
            game.reveal(first)
        except TooComplexError:
            continue
        dealt += 1
        assert brute_force_clears(game.board, first)
    assert dealt > 100


def test_the_inference_rules_are_enough():
    for seed in range(60):
        game = Game(Rules(rows=8, cols=8, mines=20), seed=seed, dealer=no_guess)
        assert play(game, load_strategy("knowledge")).won
        assert not any(move.risk for move in game.history)


def test_a_seed_and_first_click_repeat_the_board():
    boards = [no_guess(EXPERT, (3, 3), Random(seed)) for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


def test_a_board_that_ends_in_a_fifty_fifty_is_never_dealt():
    rules = Rules(rows=2, cols=3, mines=1, first_click=FirstClick.SAFE)
    assert {str(no_guess(rules, (0, 0), Random(seed))) for seed in range(30)} == {"...\n*.."}


def test_where_every_layout_ends_in_a_guess_it_raises_and_the_game_is_kept():
    game = Game(Rules(rows=2, cols=2, mines=1, first_click=FirstClick.SAFE), dealer=no_guess)
    with pytest.raises(TooComplexError, match=r"no guess from \(0, 0\): use fewer mines"):
        game.reveal((0, 0))
    assert (game.board, game.history) == (None, ())


@pytest.mark.parametrize("mines", [300, 480])
def test_a_hopeless_density_is_given_up(mines, impatient):
    rules = Rules(rows=16, cols=30, mines=mines, first_click=FirstClick.UNPROTECTED)
    with pytest.raises(TooComplexError):
        no_guess(rules, (0, 15), Random(0))

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    Action,
    Autopilot,
    FirstClick,
    Game,
    IllegalMoveError,
    Move,
    Position,
    Rules,
    Status,
    load_strategy,
    play,
)
from tests.oracle import position_from


@given(st.randoms(use_true_random=True))
def test_the_autopilot_passes_exactly_the_moves_that_change_the_game(rng):
    game = Game(Rules(rows=3, cols=4, mines=3, first_click=FirstClick.SAFE), seed=rng.randrange(99))
    for _ in range(25):
        move = Move(rng.choice(list(Action)), rng.choice(game.rules.cells()))
        passed = Autopilot(lambda position, rng, move=move: [move]).next_move(game.position)
        assert (passed is not None) == game.apply(move).changed
        if game.status is Status.LOST:
            game.undo()
        if game.status is Status.WON:
            break


def test_the_autopilot_repeats_the_game_that_play_gives():
    whole, stepped = Game(BEGINNER, seed=3), Game(BEGINNER, seed=3)
    play(whole, load_strategy("random"))
    autopilot = Autopilot(load_strategy("random"), seed=3)
    while move := autopilot.next_move(stepped.position):
        stepped.apply(move)
    assert stepped.history == whole.history


def test_the_autopilot_skips_harmless_moves_and_reports_abstaining():
    position, batch = position_from("1HH", 1), [Move.reveal((0, 0)), Move.flag((0, 1))]
    assert Autopilot(lambda position, rng: batch).next_move(position) == Move.flag((0, 1))
    assert Autopilot(lambda position, rng: []).next_move(position) is None


def test_the_autopilot_refuses_what_is_no_move():
    with pytest.raises(IllegalMoveError, match="not a Move"):
        Autopilot(lambda position, rng: [(0, 0)]).next_move(Position(BEGINNER))

from fractions import Fraction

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
    Stopwatch,
    TooComplexError,
    load_strategy,
    move_for_click,
    overlay,
    play,
)
from tests.oracle import board_from, layouts, position_from, positions


@pytest.mark.parametrize(
    ("col", "flag", "action"),
    [
        (0, False, Action.CHORD),
        (0, True, Action.CHORD),
        (1, False, Action.REVEAL),
        (1, True, Action.FLAG),
        (2, True, Action.UNFLAG),
    ],
)
def test_a_click_means_what_it_does_in_the_classic_game(col, flag, action):
    assert move_for_click(position_from("1HF", 1), (0, col), flag=flag) == Move(action, (0, col))


def test_a_click_off_the_board_is_refused():
    with pytest.raises(IllegalMoveError, match="off the board"):
        move_for_click(Position(BEGINNER), (-1, 0))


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


@given(positions(max_hidden=8).filter(lambda position: position.status is Status.PLAYING))
def test_the_overlay_has_the_odds_of_brute_force(position):
    fits = layouts(position)
    expected = {c: Fraction(sum(c in fit for fit in fits), len(fits)) for c in position.hidden}
    assert overlay(position).exact
    assert overlay(position).odds == pytest.approx(expected)


def test_the_overlay_is_empty_before_a_protected_click_and_after_the_end():
    assert overlay(Position(BEGINNER)).odds == {}
    assert overlay(position_from("1H", 1)).odds == {}


def test_the_overlay_falls_back_on_an_estimate_and_says_so(monkeypatch):
    def too_complex(position, budget):
        raise TooComplexError

    monkeypatch.setattr("minesweeper.analysis.odds.analyze", too_complex)
    shown = overlay(position_from("11/HH", 1))
    assert not shown.exact
    assert shown.odds == pytest.approx({(1, 0): 0.5, (1, 1): 0.5})


def test_the_stopwatch_counts_only_the_time_in_play():
    now = 0.0
    stopwatch = Stopwatch(lambda: now)
    game = Game.from_board(board_from(".*."), observers=[stopwatch])
    readings = []
    for step in (
        lambda: game.flag((0, 2)),
        lambda: game.reveal((0, 0)),
        lambda: game.reveal((0, 1)),
        game.undo,
        game.undo,
    ):
        step()
        now += 10
        readings.append((stopwatch.seconds, stopwatch.running))
    assert readings == [(0, False), (10, True), (10, False), (20, True), (0, False)]

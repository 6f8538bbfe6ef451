import io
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
    RulesError,
    Status,
    Stopwatch,
    TooComplexError,
    load_strategy,
    move_for_click,
    overlay,
    play,
    strategy_names,
)
from minesweeper.formats import format_game, read_replay
from tests.oracle import board_from, layouts, position_from, positions


@pytest.mark.parametrize(
    ("col", "flag", "action"),
    [
        (0, False, Action.CHORD),
        (1, False, Action.REVEAL),
        (1, True, Action.FLAG),
        (2, True, Action.UNFLAG),
    ],
)
def test_a_click_means_what_it_does_in_the_classic_game(col, flag, action):
    assert move_for_click(position_from("1HF", 1), (0, col), flag=flag) == Move(action, (0, col))


@given(positions(max_hidden=8))
def test_a_right_click_never_opens_a_cell(position):
    for cell in position.rules.cells():
        assert move_for_click(position, cell, flag=True).action in (Action.FLAG, Action.UNFLAG)


def test_a_tap_that_flags_chords_only_if_the_front_end_asks():
    game = Game.from_position(position_from("F1HH", 1), [(0, 2)])
    assert not game.apply(move_for_click(game.position, (0, 1), flag=True)).changed
    tap = move_for_click(game.position, (0, 1), flag=True, always_chord=True)
    assert game.apply(tap).status is Status.LOST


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


def test_the_autopilot_moves_on_from_a_flag_that_the_grid_cannot_show():
    position = Position.from_grid([[1, None, 1, None, None, None]], mines=2)
    autopilot = Autopilot(load_strategy("safest"))
    moves = [autopilot.next_move(position) for _ in range(3)]
    assert moves == [Move.flag((0, 1)), Move.reveal((0, 3)), Move.reveal((0, 3))]


@pytest.mark.parametrize("name", sorted(set(strategy_names()) - {"random"}))
def test_one_autopilot_plays_several_games_that_have_no_flags(name):
    autopilot = Autopilot(load_strategy(name), seed=0)
    for seed in range(3):
        game, flags = Game(BEGINNER, seed=seed), []
        while move := autopilot.next_move(Position.from_grid(game.position.to_grid(), mines=10)):
            if move.action is Action.FLAG:
                assert move.cell in game.board.mines - set(flags)
                flags.append(move.cell)
            elif game.apply(move).status is not Status.PLAYING:
                break
            else:
                assert game.history[-1] is move
        assert game.status is not Status.PLAYING


def test_a_chord_on_flags_that_the_game_lacks_becomes_a_reveal():
    batch = [Move.flag((0, 0)), Move.chord((0, 1), risk=0)]
    autopilot, position = Autopilot(lambda position, rng: batch), position_from("H1HH", 1)
    assert [autopilot.next_move(position) for _ in batch] == [batch[0], Move.reveal((0, 2))]


def test_the_autopilot_flags_again_where_a_person_took_its_flag_off():
    autopilot = Autopilot(load_strategy("safest"))
    for text in ["1H1HHH", "1F1HHH"]:
        autopilot.next_move(position_from(text, 2))
    assert autopilot.next_move(position_from("1H1HHH", 2)) == Move.flag((0, 1))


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


def saved_and_loaded(game, times):
    return read_replay(io.BytesIO(format_game(game, times=times).encode()))


def two_moves_in():
    game = Game.from_board(board_from(".*.*."))
    game.reveal((0, 0))
    game.flag((0, 1))
    return game


def test_a_resumed_stopwatch_goes_on_from_the_stored_times():
    now, saved = 1000.0, saved_and_loaded(two_moves_in(), [0, 40])
    stopwatch = Stopwatch.resume(saved.game, saved.times, lambda: now)
    now += 5
    saved.game.reveal((0, 2))
    assert saved_and_loaded(saved.game, stopwatch.times).times == (0, 40, 45)
    saved.game.undo()
    saved.game.undo()
    now += 5
    saved.game.reveal((0, 1))
    assert stopwatch.times == (0, 50)
    finished = Stopwatch.resume(saved.game, stopwatch.times, lambda: now)
    now += 5
    assert (finished.running, finished.seconds) == (False, 50)


def test_no_times_are_made_up_for_moves_that_were_not_timed():
    game = two_moves_in()
    stopwatch = Stopwatch.resume(game, None, lambda: 7.0)
    game.reveal((0, 2))
    assert stopwatch.running
    assert saved_and_loaded(game, stopwatch.times).times is None
    while game.history:
        game.undo()
    game.reveal((0, 4))
    assert stopwatch.times == (0,)


def test_the_times_of_another_game_are_refused():
    with pytest.raises(RulesError, match="2 moves but 1 time"):
        Stopwatch.resume(two_moves_in(), [0])


def test_a_stopwatch_starts_again_with_a_new_game():
    stopwatch = Stopwatch(iter(range(99)).__next__)
    for _ in range(2):
        Game.from_board(board_from(".*."), observers=[stopwatch]).reveal((0, 0))
    assert stopwatch.times == (0,)

"""Redealers and lives."""

import io
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minesweeper import (
    BEGINNER,
    Action,
    Board,
    BoardRedealt,
    Game,
    LifeLost,
    Move,
    MoveLogger,
    Rules,
    RulesError,
    Status,
    analyze,
)
from tests.oracle import board_from, position_from

START, BOARD, OTHER = (
    position_from("1HHH/HHHH", 2),
    board_from(".*../...*"),
    board_from("..../*..*"),
)
MOVES = st.builds(Move, st.sampled_from(Action), st.sampled_from([*product(range(3), range(4))]))


def state(game):
    return game.position, game.board, game.history, game.lives_left, game.status


def test_a_redealer_is_asked_before_each_cell_of_a_click_or_a_chord():
    asked = []

    def redealer(position, board, cell, rng):
        asked.append((position, board, cell))
        return board

    game = Game.from_position(START, BOARD, redealer=redealer)
    game.flag((0, 1)), game.reveal((0, 1)), game.reveal((0, 0))
    flagged = game.position
    game.chord((0, 0))
    chorded = game.position
    game.reveal((0, 3))
    assert asked == [(flagged, BOARD, (1, 0)), (flagged, BOARD, (1, 1)), (chorded, BOARD, (0, 3))]


def test_a_redeal_is_an_event_and_a_line_of_the_log_and_is_undone():
    events, log = [], io.StringIO()
    game = Game.from_position(START, BOARD, redealer=lambda *_: OTHER)
    game.subscribe(events.append), game.subscribe(MoveLogger(log))
    assert game.reveal((0, 1)).status is Status.PLAYING and game.board == OTHER
    assert [type(e).__name__ for e in events] == ["GameStarted", "BoardRedealt", "MoveMade"]
    assert (events[1].cell, events[1].spared, events[1].position) == ((0, 1), True, START)
    assert "redealt, which spared the next move\nreveal (0, 1)" in log.getvalue()
    game.copy().undo()
    assert game.board == OTHER
    game.undo()
    assert game.board == BOARD
    game.reveal((1, 0))
    assert [e.spared for e in events if isinstance(e, BoardRedealt)] == [True, False]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "returns a Board, not NoneType"),
        (board_from(".*../...."), "with 1 mines"),
        (board_from(".*./..*"), "3 columns"),
        (board_from("*.../*..."), r"\(0, 0\) is open"),
        (board_from("..**/...."), r"the 1 at \(0, 0\) would touch 0 mines"),
    ],
)
def test_a_board_that_does_not_fit_is_refused_and_nothing_changes(answer, cause):
    answers, events = iter([OTHER, answer]), []
    game = Game.from_position(START, BOARD, redealer=lambda *_: next(answers))
    game.flag((0, 1))
    before, _ = state(game), game.subscribe(events.append)
    with pytest.raises(RulesError, match=cause):
        game.chord((0, 0))
    assert (state(game), events) == (before, [])


def test_a_redealer_may_not_mine_the_first_click_or_move_a_known_mine():
    mined = Board(rows=9, cols=9, mines=BEGINNER.cells()[:10])
    game = Game(BEGINNER, seed=1, redealer=lambda *_: mined)
    with pytest.raises(RulesError, match="first click protects"):
        game.reveal((0, 0))
    assert game.board is None
    game = Game.from_position(position_from("1*HH/HHHH", 2), BOARD, redealer=lambda *_: OTHER)
    with pytest.raises(RulesError, match=r"\(0, 1\) shows a mine"):
        game.reveal((0, 3))


def test_a_mine_that_is_hit_costs_a_life_and_is_known_from_then_on():
    events, log = [], io.StringIO()
    game = Game.from_position(START, BOARD, lives=2, observers=[events.append, MoveLogger(log)])
    assert game.reveal((0, 1)).status is Status.PLAYING
    position = game.position
    assert (str(position), position.known_mines, position.flags) == ("1KHH\nHHHH", {(0, 1)}, set())
    assert (game.lives_left, position.mines_left) == (1, 1)
    assert analyze(position).safes == {(1, 0), (1, 1)}
    assert not any(game.apply(Move(action, (0, 1))).changed for action in Action)
    assert game.chord((0, 0)).opened == ((1, 0), (1, 1))
    assert game.reveal((1, 3)).status is Status.LOST
    lost = [(e.cell, e.lives_left) for e in events if isinstance(e, LifeLost)]
    assert lost == [((0, 1), 1), ((1, 3), 0)]
    assert ", 2 lives," in log.getvalue() and "(0, 1) cost a life: 1 left" in log.getvalue()


@pytest.mark.parametrize(("lives", "left"), [(1, []), (2, [1, 0]), (3, [2, 1])])
def test_each_mine_that_a_chord_hits_costs_a_life(lives, left):
    events = []
    game = Game.from_position(position_from("F2F/HHH", 2), [(1, 0), (1, 2)], lives=lives)
    game.subscribe(events.append)
    game.chord((0, 1))
    assert [event.lives_left for event in events if isinstance(event, LifeLost)] == left
    assert game.lives_left == max(lives - 2, 0)


@given(st.integers(0, 99), st.integers(1, 4), st.lists(MOVES, max_size=25))
def test_the_lives_follow_the_mines_hit_and_come_back_with_undo(seed, lives, moves):
    rules = Rules(rows=3, cols=4, mines=4, first_click="unprotected")
    game, earlier = Game(rules, seed=seed, lives=lives), []
    for move in moves:
        before = state(game)
        if game.status is Status.PLAYING and game.apply(move).changed:
            earlier.append(before)
            shown = position_from(str(game).replace("\n", "/"), 4)
            hit = shown.known_mines | shown.exploded
            assert (shown.status, game.lives_left) == (game.status, max(lives - len(hit), 0))
            assert not hit or hit <= game.board.mines
            assert (game.status is Status.LOST) == (not game.lives_left)
    while earlier:
        game.undo()
        assert state(game) == earlier.pop()


@pytest.mark.parametrize("lives", [0, -1, 1.5, "3", None, True])
def test_lives_are_a_whole_number_from_one(lives):
    with pytest.raises(RulesError, match="lives must be a whole number from 1"):
        Game(BEGINNER, lives=lives)

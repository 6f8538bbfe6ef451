import pytest

from minesweeper import Game, GameEnded, GameStarted, MoveMade, MoveUndone, Status
from tests.oracle import board_from


def test_observers_hear_each_change_in_order_after_it_took_effect():
    events, seen = [], []
    game = Game.from_board(board_from(".*."), observers=[events.append])
    game.subscribe(lambda event: seen.append((len(events), str(game))))
    game.reveal((0, 0))
    game.reveal((0, 0))
    game.reveal((0, 1))
    game.undo()
    assert list(map(type, events)) == [GameStarted, MoveMade, MoveMade, GameEnded, MoveUndone]
    assert [str(event.position) for event in events] == ["HHH", "1HH", "1XH", "1XH", "1HH"]
    assert seen == [(1, "1HH"), (2, "1HH"), (3, "1XH"), (4, "1XH"), (5, "1HH")]
    assert (events[1].opened, events[2].opened) == (((0, 0),), ())
    assert (events[3].status, events[3].board) == (Status.LOST, game.board)


def test_a_game_starts_once_even_if_every_move_is_undone():
    events = []
    game = Game.from_board(board_from(".*."), observers=[events.append])
    game.flag((0, 0))
    game.undo()
    game.flag((0, 0))
    assert list(map(type, events)) == [GameStarted, MoveMade, MoveUndone, MoveMade]


def test_unsubscribing_removes_just_that_subscription():
    events = []
    game = Game.from_board(board_from(".*."))
    game.flag((0, 1))
    stop = game.subscribe(events.append)
    game.subscribe(events.append)
    stop()
    stop()
    game.reveal((0, 0))
    assert list(map(type, events)) == [MoveMade]


def test_a_move_made_by_an_observer_is_heard_after_the_one_that_caused_it():
    moves = []
    game = Game.from_board(board_from(".*."))
    game.subscribe(lambda event: game.flag((0, 1)))
    game.subscribe(lambda event: isinstance(event, MoveMade) and moves.append(event.move))
    game.reveal((0, 0))
    assert tuple(moves) == game.history
    assert len(moves) == 2


def test_an_observer_that_raises_does_not_spoil_the_game():
    game = Game.from_board(board_from(".*."))
    stop = game.subscribe(lambda event: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.reveal((0, 0))
    stop()
    assert game.reveal((0, 2)).status is Status.WON


def test_every_observer_hears_the_end_although_one_raises_and_only_then_is_it_raised():
    def faulty(event):
        if event.status is Status.LOST:
            raise KeyError(type(event).__name__)

    events = []
    game = Game.from_board(board_from(".*."), observers=[faulty, events.append])
    game.reveal((0, 0))
    with pytest.raises(KeyError, match="MoveMade"):
        game.reveal((0, 1))
    assert list(map(type, events)) == [GameStarted, MoveMade, MoveMade, GameEnded]
    game.undo()
    assert list(map(type, events[4:])) == [MoveUndone]


def test_events_that_ctrl_c_cut_off_never_arrive_out_of_place():
    def interrupt(event):
        raise KeyboardInterrupt

    events = []
    game = Game.from_board(board_from(".*."), observers=[events.append])
    stop = game.subscribe(interrupt)
    with pytest.raises(KeyboardInterrupt):
        game.reveal((0, 1))
    stop()
    game.undo()
    assert list(map(type, events)) == [GameStarted, MoveUndone]

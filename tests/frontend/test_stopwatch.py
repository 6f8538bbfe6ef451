from minesweeper import (
    Game,
    Stopwatch,
)
from tests.oracle import board_from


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

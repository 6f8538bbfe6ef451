"""A strategy, one move at a time."""

from random import Random

from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import whole_number
from minesweeper.playing.loop import PATIENCE, check_batch, strategy_rng
from minesweeper.strategies.protocol import Strategy, check_callable, fresh


class Autopilot:
    """A strategy taken one move at a time, so that a person can watch or play in between.

    It sees positions only, so it can think in another thread while the game stays in yours.

    >>> from minesweeper import BEGINNER, Game, Safest
    >>> game, pilot = Game(BEGINNER, seed=1), Autopilot(Safest())
    >>> while move := pilot.next_move(game.position):
    ...     _ = game.apply(move)
    >>> game.status
    <Status.WON: 'won'>

    Args:
        strategy: The player. If it has ``fresh()``, what that returns plays.
        seed: Seeds the strategy's ``rng``, as in :func:`play`. If there is none, one is drawn.
    """

    def __init__(self, strategy: Strategy, *, seed: int | None = None) -> None:
        check_callable(strategy)
        self._strategy = fresh(strategy)
        self._rng = Random() if seed is None else strategy_rng(whole_number(seed))

    def next_move(self, position: Position) -> Move | None:
        """Return the first of the strategy's moves that would change the position.

        The rest of its batch is dropped, since the position may be another by the next call.

        Returns:
            None if the game is over, or the strategy abstains or stalls.
        """
        if position.status is not Status.PLAYING:
            return None
        for _ in range(PATIENCE):
            moves = self._strategy(position, self._rng)
            check_batch(moves)
            move = next((move for move in moves if position.targets(move)), None)
            if move or not moves:
                return move
        return None

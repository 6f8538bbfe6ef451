"""The clock of a game."""

from collections.abc import Callable
from time import monotonic

from minesweeper.core.events import Event, MoveMade, MoveUndone
from minesweeper.core.position import Status


class Stopwatch:
    """An observer that times one game, from its first reveal to its end.

    It runs on when the last move is undone, and goes back to zero when the first reveal is.

    >>> from minesweeper import EXPERT, Game
    >>> watch = Stopwatch()
    >>> _ = Game(EXPERT, seed=1, observers=[watch]).reveal((3, 3))
    >>> watch.running, watch.times
    (True, (0.0,))

    Args:
        clock: Returns the time in seconds.
    """

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._banked = 0.0
        self._since: float | None = None
        self._times: list[float] = []

    @property
    def running(self) -> bool:
        """Whether time is being counted."""
        return self._since is not None

    @property
    def seconds(self) -> float:
        """The time played so far."""
        return self._banked + (0.0 if self._since is None else self._clock() - self._since)

    @property
    def times(self) -> tuple[float, ...]:
        """The time at each move that it saw and that still stands, for ``formats.save_game``."""
        return tuple(self._times)

    def __call__(self, event: Event, /) -> None:
        """Start, stop or reset, as the event's position asks."""
        started = event.position.started
        self._banked = self.seconds if started else 0.0
        self._since = self._clock() if started and event.status is Status.PLAYING else None
        if isinstance(event, MoveMade):
            self._times.append(self._banked)
        elif isinstance(event, MoveUndone):
            del self._times[-1:]

"""Getting a game's events to its observers, all in one order."""

from collections import deque
from collections.abc import Callable

from minesweeper.core.events import Event, Observer


class Outbox:
    """A game's observers, and the events that they have not been told of yet."""

    def __init__(self) -> None:
        self.observers: dict[object, Observer] = {}
        self._waiting: deque[Event] = deque()
        self._delivering = False

    def subscribe(self, observer: Observer) -> Callable[[], None]:
        """Add an observer, and return a function that removes it."""
        if not callable(observer):
            raise TypeError(f"an observer is called with each event, and {observer!r} cannot be")
        key = object()
        self.observers[key] = observer

        def unsubscribe() -> None:
            self.observers.pop(key, None)

        return unsubscribe

    def send(self, events: list[Event]) -> None:
        """Tell every observer of each event, and only then raise the first error of any."""
        self._waiting += events
        # If an observer makes a move, its events wait their turn, so all see the same order.
        if self._delivering:
            return
        self._delivering = True
        errors = []
        try:
            while self._waiting:
                event = self._waiting.popleft()
                for observer in list(self.observers.values()):
                    try:
                        observer(event)
                    except Exception as error:
                        errors.append(error)
        finally:
            self._delivering = False
            self._waiting.clear()  # After Ctrl-C, they would come out of place at a later move.
        if errors:
            raise errors[0]

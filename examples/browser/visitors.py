"""Each visitor's game, and what of it their page may know."""

import secrets
from collections import OrderedDict
from threading import Lock

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Autopilot,
    Game,
    Status,
    Stopwatch,
    load_strategy,
    no_guess,
    overlay,
    uniform,
)
from minesweeper.render import tiles

LEVELS = {"beginner": BEGINNER, "intermediate": INTERMEDIATE, "expert": EXPERT}


class Visitor:
    """One person's game. Hold ``lock`` while using it, since requests can overlap."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.start("beginner", guess_free=False)

    def start(self, level: str, *, guess_free: bool) -> None:
        """Begin a new game."""
        self.level, self.guess_free, self.stopwatch = level, guess_free, Stopwatch()
        self.autopilot = Autopilot(load_strategy("lookahead"))
        self.game = Game(
            LEVELS[level],
            seed=secrets.randbits(128),  # Too many seeds to find the board by trying them.
            dealer=no_guess if guess_free else uniform,
            observers=[self.stopwatch],
        )

    def view(self, *, with_odds: bool) -> dict[str, object]:
        """Return all that the page is told. The mines are in it only once the game is over."""
        position = self.game.position
        board = None if position.status is Status.PLAYING else self.game.board
        shown = overlay(position) if with_odds else None
        rows = tiles(position, board=board, odds=shown.odds if shown else None)
        return {
            "level": self.level,
            "no_guess": self.guess_free,
            "status": position.status.value,
            "mines_left": position.mines_left,
            "seconds": self.stopwatch.seconds,
            "running": self.stopwatch.running,
            "estimated": bool(shown and not shown.exact),
            "tiles": [
                [
                    {"face": t.face, "label": t.label, "fill": t.fill, "ink": t.ink, "name": str(t)}
                    for t in row
                ]
                for row in rows
            ],
        }


class Visitors:
    """Visitors by their secret tokens. Past the capacity, the one longest away is forgotten."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._lock = Lock()
        self._by_token: OrderedDict[str, Visitor] = OrderedDict()

    def find(self, token: str) -> Visitor | None:
        """Return the visitor with this token, if they are still remembered."""
        with self._lock:
            if token in self._by_token:
                self._by_token.move_to_end(token)
            return self._by_token.get(token)

    def admit(self) -> tuple[str, Visitor]:
        """Return a new token and its visitor."""
        token, visitor = secrets.token_urlsafe(), Visitor()
        with self._lock:
            self._by_token[token] = visitor
            if len(self._by_token) > self._capacity:
                self._by_token.popitem(last=False)
        return token, visitor

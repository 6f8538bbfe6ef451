"""Each visitor's game, and what of it their page may know."""

import secrets
from collections import OrderedDict
from threading import Lock

from examples.browser.notes import Fields, note_on_ai_move, note_on_hint
from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Action,
    Autopilot,
    Dealer,
    Game,
    Hint,
    Move,
    Status,
    Stopwatch,
    hint,
    load_strategy,
    no_guess,
    overlay,
    uniform,
)
from minesweeper.puzzles import Difficulty, NoGuess
from minesweeper.render import tiles

LEVELS = {"beginner": BEGINNER, "intermediate": INTERMEDIATE, "expert": EXPERT}
GRADES = {grade.value: NoGuess(grade) for grade in Difficulty}


class Visitor:
    """One person's game. Hold ``lock`` while using it, since requests can overlap."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.start("beginner", guess_free=False)

    def start(self, level: str, *, guess_free: bool, difficulty: str = "any") -> None:
        """Begin a new game. Only one that is free of guesses has a difficulty."""
        dealer: Dealer = GRADES.get(difficulty, no_guess) if guess_free else uniform
        self.level, self.guess_free, self.difficulty = level, guess_free, difficulty
        self.game_id, self.stopwatch = secrets.token_hex(8), Stopwatch()
        self.autopilot = Autopilot(load_strategy("lookahead"))
        self.game = Game(
            LEVELS[level],
            seed=secrets.randbits(128),  # Too many seeds to find the board by trying them.
            dealer=dealer,
            observers=[self.stopwatch],
        )
        self._advice: Hint | None = None
        self._note: Fields = {}

    @property
    def revision(self) -> str:
        """A name for the game as it stands, which changes with every move."""
        return f"{self.game_id}-{len(self.game.history)}"

    def play(self, move: Move) -> None:
        """Make the person's move. A hint stands until it is followed or a cell opens."""
        changed = self.game.apply(move).changed
        opened = changed and move.action in (Action.REVEAL, Action.CHORD)
        if opened or self._advice is None or move == self._advice.move:
            self._advice, self._note = None, {}

    def play_for_ai(self, move: Move) -> None:
        """Make the agent's move, and tell of it."""
        self.game.apply(move)
        self._advice, self._note = None, note_on_ai_move(move, self.game.status)

    def advise(self) -> None:
        """Put up a hint."""
        self._advice = hint(self.game.position)
        self._note = note_on_hint(self._advice)

    def view(self, *, with_odds: bool) -> Fields:
        """Return all that the page is told. The mines are in it only once the game is over."""
        position = self.game.position
        board = None if position.status is Status.PLAYING else self.game.board
        shown = overlay(position) if with_odds else None
        rows = tiles(position, board=board, odds=shown.odds if shown else None)
        return self._note | {
            "game_id": self.game_id,
            "revision": self.revision,
            "level": self.level,
            "no_guess": self.guess_free,
            "difficulty": self.difficulty,
            "status": position.status.value,
            "mines_left": position.mines_left,
            "seconds": self.stopwatch.seconds,
            "running": self.stopwatch.running,
            "odds": shown is not None,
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

"""The game on the table, and what each control does to it. Nothing here draws."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Autopilot,
    Cell,
    Game,
    Hint,
    Move,
    Observer,
    Overlay,
    Position,
    Rules,
    Status,
    Stopwatch,
    hint,
    load_strategy,
    move_for_click,
    no_guess,
    overlay,
    uniform,
)

LEVELS = {
    "Beginner": BEGINNER,
    "Intermediate": INTERMEDIATE,
    "Expert": EXPERT,
    "8x8 / 10": Rules(rows=8, cols=8, mines=10),
    "12x12 / 22": Rules(rows=12, cols=12, mines=22),
    "16x16 / 40": Rules(rows=16, cols=16, mines=40),
}
AGENTS = ("random", "basic", "knowledge", "safest", "lookahead", "champion")
WELCOME = "Left click opens, right click flags, and a click on a satisfied number chords."
# Seconds that Automate waits after a move: longer after a guess, so that it can be read.
PAUSE, PAUSE_AFTER_GUESS = 0.12, 1.0

Answer = TypeVar("Answer")


class Thought(NamedTuple):
    """A question that the other thread is working on, and what to do with its answer."""

    future: Future[Any]
    use: Callable[[Any], None]


class Table:
    """One game at a time, with the settings around it."""

    def __init__(self, log: Observer, *, seed: int | None = None) -> None:
        self.level, self.agent = "Intermediate", "lookahead"
        self.guess_free = self.shows_odds = False
        self._log = log
        # All thinking happens here, so the window never waits for it.
        self._thinker = ThreadPoolExecutor(max_workers=1)
        self._thoughts: dict[str, Thought] = {}
        self.reset(seed)

    @property
    def playing(self) -> bool:
        """Whether the game goes on."""
        return self.game.status is Status.PLAYING

    @property
    def thinking(self) -> bool:
        """Whether an answer is awaited."""
        return bool(self._thoughts)

    def reset(self, seed: int | None = None) -> None:
        """Start a new game."""
        self.stopwatch = Stopwatch()
        dealer = no_guess if self.guess_free else uniform
        observers: list[Observer] = [self.stopwatch, self._log]
        self.game = Game(LEVELS[self.level], seed=seed, dealer=dealer, observers=observers)
        self.automating = False
        self._next_move_at = 0.0
        self.choose_agent(self.agent)
        self._changed(WELCOME)

    def choose_level(self, level: str) -> None:
        """Start a new game on another board."""
        self.level = level
        self.reset()

    def choose_agent(self, agent: str) -> None:
        """Change who makes the AI's moves, in the middle of a game too."""
        self.agent = agent
        self._autopilot = Autopilot(load_strategy(agent), seed=self.game.seed)
        self._forget("move")

    def toggle_no_guess(self) -> None:
        """Switch the dealer, and start a new game with it."""
        self.guess_free = not self.guess_free
        self.reset()

    def click(self, cell: Cell, *, flag: bool) -> None:
        """Make the person's move."""
        move = move_for_click(self.game.position, cell, flag=flag)
        if self.playing and self.game.apply(move).changed:
            self._changed("")

    def undo(self) -> None:
        """Take back the last move, whoever made it."""
        self.automating = False
        if self.game.history:
            self._changed(f"Undid {self.game.undo()}")

    def ai_move(self) -> None:
        """Have the agent make one move."""
        self._think("move", self._autopilot.next_move, self._make)

    def toggle_automate(self) -> None:
        """Have the agent play on by itself, or stop it."""
        self.automating = self.playing and not self.automating
        self._forget("move")

    def ask_hint(self) -> None:
        """Show the next move and the reason for it, without making it."""
        self._think("hint", hint, self._show_hint)

    def toggle_odds(self) -> None:
        """Show or hide each cell's chance of a mine."""
        self.shows_odds = not self.shows_odds
        self._refresh_odds()

    def tick(self) -> None:
        """Use the answers that are ready, and keep Automate going. Call it every frame."""
        for topic in list(self._thoughts):
            thought = self._thoughts.get(topic)  # Using one answer can drop the others.
            if thought and thought.future.done():
                del self._thoughts[topic]
                thought.use(thought.future.result())
        if self.automating and monotonic() >= self._next_move_at:
            self.ai_move()

    def close(self) -> None:
        """Start no more thinking."""
        self._thinker.shutdown(wait=False, cancel_futures=True)

    def _think(
        self, topic: str, ask: Callable[[Position], Answer], use: Callable[[Answer], None]
    ) -> None:
        if self.playing and topic not in self._thoughts:
            self._thoughts[topic] = Thought(self._thinker.submit(ask, self.game.position), use)

    def _forget(self, *topics: str) -> None:
        for topic in topics:
            if thought := self._thoughts.pop(topic, None):
                thought.future.cancel()

    def _changed(self, message: str) -> None:
        """Drop all that was worked out for the old position."""
        self._forget(*self._thoughts)
        self.message = message
        self.target: Cell | None = None
        self.clues: frozenset[Cell] = frozenset()
        self.automating &= self.playing
        self._refresh_odds()

    def _refresh_odds(self) -> None:
        self._forget("odds")
        if self.shows_odds and self.playing and self.game.position.started:
            self._think("odds", overlay, self._show_odds)  # The old odds stay up meanwhile.
        else:
            self.odds: Mapping[Cell, float] = {}

    def _make(self, move: Move | None) -> None:
        if move is None:
            self.automating, self.message = False, f"{self.agent} has no move to make."
            return
        self.game.apply(move)
        self._changed(f"{self.agent}: {move}")
        self.target = move.cell
        guessed = move.kind in ("calculated", "random")
        self._next_move_at = monotonic() + (PAUSE_AFTER_GUESS if guessed else PAUSE)

    def _show_hint(self, advice: Hint) -> None:
        self.message, self.target, self.clues = advice.text, advice.move.cell, advice.clues

    def _show_odds(self, answer: Overlay) -> None:
        self.odds = answer.odds
        if not answer.exact:
            self.message = "This position is too complex for exact odds, so these are estimates."

"""The game, its settings, and what each control does to them. Nothing here draws."""

import webbrowser
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from time import monotonic
from typing import Any, NamedTuple

import minesweeper
from minesweeper import Action, Move, MoveLogger, Review, Rules, hint, load_strategy, review
from minesweeper.formats import Replay
from minesweeper.frontend import MODES, Autopilot, Note, Overlay, Session, overlay

LEVELS = {
    **minesweeper.LEVELS,
    "8x8": Rules(rows=8, cols=8, mines=10),
    "12x12": Rules(rows=12, cols=12, mines=22),
}
AGENTS = ("random", "basic", "knowledge", "safest", "lookahead", "champion")
# The seconds that Automate waits after a move, and after a guess, whose note is worth reading.
SPEEDS = {"slow": (0.5, 1.5), "fast": (0.02, 0.5), "instant": (0, 0)}
# Automate makes moves for at most this many seconds before the window gets its turn.
TIME_SLICE = 0.03
NO_ODDS = Overlay({}, exact=True)
MOUSE_HELP = "Left click opens, and right click flags. A left or middle click on a number chords."


class Dialog(NamedTuple):
    """A question in place of the note: what yes does, and the labels for yes and no."""

    text: str
    accept: Callable[[], None]
    yes: str
    no: str
    summary: str = ""
    """A table of text, to show in place of the board."""


class BackgroundTasks:
    """Slow calls by name, made in other threads so that the window never waits for one."""

    def __init__(self) -> None:
        self.pending: dict[str, tuple[Future[Any], Callable[[Any], None]]] = {}
        # An agent keeps state, so it gets one thread. A dropped hint never holds that one up.
        self._agent_thread, self._threads = ThreadPoolExecutor(1), ThreadPoolExecutor(4)

    def start(self, name: str, call: Callable[[], Any], on_result: Callable[[Any], None]) -> None:
        """Start a call, unless one of this name is pending."""
        if name not in self.pending:
            executor = self._agent_thread if name == "move" else self._threads
            self.pending[name] = executor.submit(call), on_result

    def poll(self, timeout: float = 0) -> None:
        """Pass on, in this thread, the results that are ready within so many seconds."""
        wait([future for future, _ in self.pending.values()], timeout)
        for name in list(self.pending):
            if name in self.pending and self.pending[name][0].done():  # A result can drop others.
                future, on_result = self.pending.pop(name)
                on_result(future.result())

    def cancel(self, *names: str) -> None:
        """Drop the calls of these names."""
        for name in self.pending.keys() & names:
            self.pending.pop(name)[0].cancel()


class Controller:
    """One game at a time, all logged. With a seed, each game played takes the next number."""

    def __init__(self, log: MoveLogger, level: str, mode: str, seed: int | None) -> None:
        self.agent, self.speed = "lookahead", "fast"
        self.automating = self.shows_odds = False
        self.tasks = BackgroundTasks()
        self.dialog: Dialog | None = None
        self._log, self._seed = log, seed
        self._start(level, mode, seed)

    def new_game(self, level: str, mode: str) -> None:
        """Start a new game, but ask first if that would end one that is under way."""
        self._stop()
        seed = None if self._seed is None else self._seed + self.game.position.started
        start = partial(self._start, level, mode, seed)
        if self.session.stopwatch.running:
            question = "Give up this game and start a new one?"
            self.dialog = Dialog(question, start, "New game", "Keep playing")
        else:
            start()

    def close_dialog(self) -> None:
        """Answer no."""
        self.dialog = None

    def choose_agent(self, agent: str) -> None:
        """Change who makes the AI's moves, in the middle of a game too."""
        self.agent = agent
        self._autopilot = Autopilot(load_strategy(agent), seed=self.game.seed)
        self.tasks.cancel("move")

    def choose_speed(self, speed: str) -> None:
        """Change the pace of Automate, at once."""
        self.speed, self._next_move_at = speed, 0.0

    def play(self, move: Move, agent: str | None = None) -> None:
        """Make the player's move, or an agent's."""
        self._log.player = f"{agent or 'you'} (first move)"  # The log names only the first.
        if self.session.play(move, agent=agent):
            if move.action in (Action.REVEAL, Action.CHORD):  # A hint outlasts a change of flags.
                self.tasks.cancel("hint")
            self._changed()

    def undo(self) -> None:
        """Take back the last move, whoever made it."""
        self._stop()
        if self.game.history:
            self.game.undo()
            self._changed()

    def ai_move(self) -> None:
        """Have the agent make one move."""
        next_move = partial(self._autopilot.next_move, self.game.position)
        self.tasks.start("move", next_move, self._play_for_agent)

    def toggle_automate(self) -> None:
        """Have the agent play on by itself, or stop it."""
        was_on = self.automating
        self._stop()
        self.automating = not was_on

    def ask_hint(self) -> None:
        """Show the next move and the reason for it. Asked again, go through the proof."""
        if "hint" not in self.tasks.pending:
            self._stop()
        if not self.session.next_step():
            self.tasks.start("hint", partial(hint, self.game.position), self.session.show_hint)

    def toggle_odds(self) -> None:
        """Show or hide each cell's chance of a mine."""
        self.shows_odds = not self.shows_odds
        self._refresh_odds()

    def toggle_review(self) -> None:
        """Grade every move of the game and show the summary, or put it away."""
        if self.dialog:
            self.close_dialog()
            return
        replay = Replay(
            game=self.game.copy(),  # The other thread must not see an undo.
            clicks=len(self.game.history),
            times=self.session.stopwatch.times,
            player=" and ".join(dict.fromkeys(self.session.players)),
        )
        self.tasks.start("review", partial(review, replay), self._show_review)

    def tick(self) -> None:
        """Use the results that are ready, and keep Automate going. Call it every frame."""
        self.tasks.poll()
        deadline = monotonic() + TIME_SLICE
        while self.automating and self._next_move_at <= monotonic() < deadline:
            self.ai_move()
            self.tasks.poll(deadline - monotonic())

    def _start(self, level: str, mode: str, seed: int | None) -> None:
        self.game = MODES[mode].game(LEVELS[level], seed=seed)
        self.game.subscribe(self._log)
        self.level, self.mode, self._seed, self._next_move_at = level, mode, seed, 0.0
        self.session = Session(self.game)
        self.session.note = Note(f"{self.session.note.text}\n{MOUSE_HELP}")
        self.choose_agent(self.agent)
        self._stop()
        self._changed()

    def _stop(self) -> None:
        self.automating, self.dialog = False, None
        self.tasks.cancel("move", "hint")

    def _play_for_agent(self, move: Move | None) -> None:
        if move is None:
            self._stop()
            self.session.note = Note(f"The {self.agent} agent has no move to make.")
        else:
            self.play(move, self.agent)
            self._next_move_at = monotonic() + SPEEDS[self.speed][self.session.note.after_guess]

    def _changed(self) -> None:
        self.tasks.cancel("move", "review", "page")
        self.dialog = None
        self.automating &= self.session.playing
        self._refresh_odds()

    def _refresh_odds(self) -> None:
        self.tasks.cancel("odds")
        if self.shows_odds and self.session.stopwatch.running:  # The old odds stay up meanwhile.
            show = partial(setattr, self, "overlay")
            self.tasks.start("odds", partial(overlay, self.game.position), show)
        else:
            self.overlay = NO_ODDS

    def _show_review(self, graded: Review) -> None:
        make_page = partial(self.tasks.start, "page", graded.to_html, self._open_page)
        text = "The review's page goes through the game move by move, in your browser."
        self.dialog = Dialog(text, make_page, "Open page", "Close", summary=str(graded))

    def _open_page(self, html: str) -> None:
        try:
            with NamedTemporaryFile(prefix="review-", suffix=".html", delete=False) as page:
                page.write(html.encode())
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[Path(page.name).as_uri()], daemon=True).start()
            text = f"If no browser comes up, open {page.name}"
        except OSError as error:
            text = f"The page could not be saved: {error}"
        self.dialog, self.session.note = None, Note(text)

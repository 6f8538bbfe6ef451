"""The game on the table, and what each control does to it. Nothing here draws."""

import webbrowser
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from time import monotonic
from typing import NamedTuple

from examples.desktop import notes
from examples.desktop.notes import Note, Offer
from examples.desktop.thinker import Thinker
from minesweeper import (
    BEGINNER,
    EXPERT,
    INTERMEDIATE,
    Action,
    Autopilot,
    Cell,
    Game,
    Hint,
    Move,
    MoveLogger,
    Observer,
    Overlay,
    Review,
    Rules,
    Status,
    Stopwatch,
    hint,
    load_strategy,
    move_for_click,
    overlay,
    review,
    uniform,
)
from minesweeper.formats import Replay
from minesweeper.puzzles import Difficulty, NoGuess


class Speed(NamedTuple):
    """The seconds that Automate waits after a move. A guess gets longer, so it can be read."""

    pause: float
    pause_after_guess: float


LEVELS = {
    "8x8": Rules(rows=8, cols=8, mines=10),
    "beginner": BEGINNER,
    "12x12": Rules(rows=12, cols=12, mines=22),
    "intermediate": INTERMEDIATE,
    "expert": EXPERT,
}
AGENTS = ("random", "basic", "knowledge", "safest", "lookahead", "champion")
SPEEDS = {"slow": Speed(0.5, 1.5), "fast": Speed(0.02, 0.5), "instant": Speed(0, 0)}
PERSON = "you"
NO_ODDS = Overlay({}, exact=True)
# Automate makes moves for at most this many seconds before the window gets its turn.
TURN = 0.03


class Table:
    """One game at a time, with the settings around it.

    Args:
        log: Records every game.
        level: A key of ``LEVELS``.
        difficulty: The grade of board that needs no guess, or None for any board.
        seed: The seed of the first game played. Each later one takes the next number.
    """

    def __init__(
        self,
        log: MoveLogger,
        *,
        level: str = "intermediate",
        difficulty: Difficulty | None = None,
        seed: int | None = None,
    ) -> None:
        self.agent, self.speed = "lookahead", "fast"
        self.automating = self.shows_odds = False
        self.thinker = Thinker()
        self._log, self._seed = log, seed
        self._start(level, difficulty)

    @property
    def playing(self) -> bool:
        """Whether the game goes on."""
        return self.game.status is Status.PLAYING

    @property
    def outcome(self) -> str:
        """Who won or lost a finished game. A loss belongs to whoever hit the mine."""
        players = set(self._movers[-1:] if self.game.status is Status.LOST else self._movers)
        agents = "agent" if len(players - {PERSON}) == 1 else "agents"
        if PERSON not in players:
            return f"The {agents} {self.game.status.value}"
        return f"You and the {agents} won" if len(players) > 1 else f"You {self.game.status.value}"

    @property
    def caveat(self) -> str:
        """What to know before trusting the odds on show, if anything."""
        if not self.overlay.exact:
            return "Too complex: these odds are estimates."
        if self.overlay.odds and self.difficulty:
            return "No-guess board: only 0 and 100 are exact."
        return ""

    def new_game(self, level: str, difficulty: Difficulty | None) -> None:
        """Start a new game, but ask first if that would end one that is under way."""
        if self.playing and self.game.position.started:
            self._stop()
            offer = Offer(partial(self._move_on, level, difficulty), "New game", "Keep playing")
            self.note = Note("Give up this game and start a new one?", offer=offer)
        else:
            self._move_on(level, difficulty)

    def dismiss(self) -> None:
        """Put the note away, and with it any offer."""
        self.note = Note()

    def choose_agent(self, agent: str) -> None:
        """Change who makes the AI's moves, in the middle of a game too."""
        self.agent = agent
        self._autopilot = Autopilot(load_strategy(agent), seed=self.game.seed)
        self.thinker.forget("move")

    def choose_speed(self, speed: str) -> None:
        """Change the pace of Automate, at once."""
        self.speed, self._next_move_at = speed, 0.0

    def play(self, move: Move) -> None:
        """Make the person's move. A hint stays up while they flag the mines that it names."""
        advice = self.note.hint
        marking = move.action in (Action.FLAG, Action.UNFLAG)
        keep = advice and marking and move.cell != advice.move.cell
        self._make(move, PERSON, self.note if keep else Note())

    def toggle_flag(self, cell: Cell) -> None:
        """Put a flag on or take it off. On a number this does nothing, as a chord could lose."""
        if self.game.position.number(cell) is None:
            self.play(move_for_click(self.game.position, cell, flag=True))

    def undo(self) -> None:
        """Take back the last move, whoever made it."""
        self._stop()
        if self.game.history:
            move, mover = self.game.undo(), self._movers.pop()
            whose = "your" if mover == PERSON else "the agent's"
            self._changed(Note(f"Took back {whose} {move.action.value} at {move.cell}."))

    def ai_move(self) -> None:
        """Have the agent make one move."""
        if self.playing:
            question = partial(self._autopilot.next_move, self.game.position)
            self.thinker.ask("move", question, self._make_for_agent)

    def toggle_automate(self) -> None:
        """Have the agent play on by itself, or stop it."""
        if self.automating:
            self._stop()
        else:
            self.automating = self.playing

    def ask_hint(self) -> None:
        """Show the next move and the reason for it. Asked again, go through the proof."""
        if self.note.hint and self.note.has_steps:
            self.note = notes.about_step(self.note.hint, self.note.step + 1)
        elif self.playing:
            self._stop()
            self.thinker.ask("hint", partial(hint, self.game.position), self._show_hint)

    def toggle_odds(self) -> None:
        """Show or hide each cell's chance of a mine."""
        self.shows_odds = not self.shows_odds
        self._refresh_odds()

    def toggle_review(self) -> None:
        """Grade every move of the game and show the summary, or put it away."""
        if self.note.sheet:
            self.dismiss()
            return
        replay = Replay(
            game=self.game.copy(),  # The other thread must not see an undo.
            clicks=len(self.game.history),
            times=self.stopwatch.times,
            player=" and ".join(dict.fromkeys(self._movers)),
        )
        self.thinker.ask("review", partial(review, replay), self._show_review)

    def tick(self) -> None:
        """Use the answers that are ready, and keep Automate going. Call it every frame."""
        self.thinker.deliver()
        turn_ends = monotonic() + TURN
        while self.automating and self._next_move_at <= monotonic() < turn_ends:
            self.ai_move()
            self.thinker.deliver(within=turn_ends - monotonic())

    def close(self) -> None:
        """Start no more thinking."""
        self.thinker.close()

    def _move_on(self, level: str, difficulty: Difficulty | None) -> None:
        if self._seed is not None and self.game.position.started:
            self._seed += 1
        self._start(level, difficulty)

    def _start(self, level: str, difficulty: Difficulty | None) -> None:
        self.level, self.difficulty = level, difficulty
        self.stopwatch = Stopwatch()
        dealer = NoGuess(difficulty) if difficulty else uniform
        observers: list[Observer] = [self.stopwatch, self._log]
        self.game = Game(LEVELS[level], seed=self._seed, dealer=dealer, observers=observers)
        self._movers: list[str] = []  # Who made each move of the history.
        self.automating, self._next_move_at = False, 0.0
        self.choose_agent(self.agent)
        self._changed(notes.WELCOME)

    def _stop(self) -> None:
        self.automating = False
        self.thinker.forget("move", "hint")

    def _make(self, move: Move, mover: str, note: Note) -> None:
        if not (self.playing and self.game.position.targets(move)):
            return
        self._log.player = f"{mover} (first move)"  # The log names a player only as a game starts.
        self.game.apply(move)
        self._movers.append(mover)
        self._changed(note)

    def _make_for_agent(self, move: Move | None) -> None:
        if move is None:
            self._stop()
            self.note = Note(f"The {self.agent} agent has no move to make.")
            return
        self._make(move, self.agent, notes.about_move(self.agent, move))
        pause, pause_after_guess = SPEEDS[self.speed]
        self._next_move_at = monotonic() + (pause_after_guess if notes.is_guess(move) else pause)

    def _changed(self, note: Note) -> None:
        """Drop all that was being worked out for the old position."""
        self.thinker.forget_all()
        self.note = note
        self.automating &= self.playing
        self._refresh_odds()

    def _refresh_odds(self) -> None:
        self.thinker.forget("odds")
        if self.shows_odds and self.playing and self.game.position.started:
            # The old odds stay up meanwhile.
            self.thinker.ask("odds", partial(overlay, self.game.position), self._show_odds)
        else:
            self.overlay = NO_ODDS

    def _show_odds(self, odds: Overlay) -> None:
        self.overlay = odds

    def _show_hint(self, advice: Hint) -> None:
        self.note = notes.about_hint(advice)

    def _show_review(self, graded: Review) -> None:
        ask_for_page = partial(self.thinker.ask, "page", graded.to_html, self._open_page)
        text = "The review's page goes through the game move by move, in your browser."
        self.note = Note(text, offer=Offer(ask_for_page, "Open page", "Close"), sheet=str(graded))

    def _open_page(self, html: str) -> None:
        try:
            with NamedTemporaryFile("w", prefix="review-", suffix=".html", delete=False) as page:
                page.write(html)
        except OSError as error:
            self.note = Note(f"The page could not be saved: {error}", sheet=self.note.sheet)
            return
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[Path(page.name).as_uri()], daemon=True).start()
        self.note = Note(f"If no browser comes up, open {page.name}", sheet=self.note.sheet)

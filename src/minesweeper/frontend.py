"""What every front end needs: modes, notes to the player, clicks, agent moves, odds and a clock."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from random import Random
from time import monotonic
from typing import Literal

import attrs

from minesweeper.analysis.odds import analyze, estimate
from minesweeper.coach import Hint
from minesweeper.core.board import Board, Dealer, Redealer, uniform
from minesweeper.core.events import BoardRedealt, Event, GameStarted, LifeLost, MoveMade, MoveUndone
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status, check_position
from minesweeper.core.rules import FirstClick, Rules, whole_number
from minesweeper.errors import RulesError, TooComplexError
from minesweeper.playing import PATIENCE, check_batch, strategy_rng
from minesweeper.puzzles import NoGuess, cruel, forgiving, no_guess
from minesweeper.strategies.protocol import Strategy, check_callable, fresh
from minesweeper.wording import percent, plural

__all__ = ["MODES", "Mark", "Mode", "Note", "Session"]
__all__ += ["Autopilot", "Overlay", "Stopwatch", "move_for_click", "overlay"]  # Also at the root.

_PERSON = "you"
_PAST_TENSE = {
    Action.REVEAL: "opened",
    Action.FLAG: "flagged",
    Action.UNFLAG: "took the flag off",
    Action.CHORD: "chorded on",
}


@attrs.frozen
class Mode:
    """One way to deal a game, with the words to offer it. :data:`MODES` has the usual ones.

    >>> from minesweeper import EXPERT
    >>> from minesweeper.frontend import Mode
    >>> Mode("Nine lives", "The ninth mine loses.", lives=9).game(EXPERT).lives_left
    9
    """

    label: str
    """Its entry in a menu."""
    description: str
    """What it means for the player."""
    odds_caveat: str = ""
    """How it changes the odds, which are those of a classic game."""
    dealer: Dealer = attrs.field(default=uniform, kw_only=True)
    """Places the mines."""
    redealer: Redealer | None = attrs.field(default=None, kw_only=True)
    """May move the hidden mines before a cell is opened."""
    lives: int = attrs.field(default=1, kw_only=True)
    """How many mines it takes to lose."""

    def game(self, rules: Rules, *, seed: int | None = None) -> Game:
        """Return a new game in this mode. ``rules`` and ``seed`` are as for any game."""
        return Game(rules, seed=seed, dealer=self.dealer, redealer=self.redealer, lives=self.lives)


def _no_guess_mode(label: str, needs: str, dealer: Dealer) -> Mode:
    caveat = "No-guess board: only 0 and 100 are exact."
    return Mode(label, f"Logic alone can clear the board{needs}.", caveat, dealer=dealer)


MODES: Mapping[str, Mode] = {
    "classic": Mode("Classic", "The mines are dealt at random, so you may have to guess."),
    "lives": Mode("Three lives", "A mine costs a life, and stays on show.", lives=3),
    "forgiving": Mode(
        "Forgiving",
        "If no cell is provably safe, a guess that could be safe is safe.",
        "If no cell shows 0, all below 100 are safe.",
        redealer=forgiving,
    ),
    "cruel": Mode(
        "Cruel",
        "A forced guess is safe, but a guess loses while any cell is provably safe.",
        "A guess loses if a cell shows 0, and is safe if none does.",
        redealer=cruel,
    ),
    "no-guess": _no_guess_mode("No-guess", "", no_guess),
    "easy": _no_guess_mode("No-guess easy", ", one number at a time", NoGuess("easy")),
    "medium": _no_guess_mode("No-guess medium", ", by comparing two numbers", NoGuess("medium")),
    "hard": _no_guess_mode("No-guess hard", ", by many numbers or the mine count", NoGuess("hard")),
}
"""The modes by name, in the order for a menu."""

Mark = Literal["safe", "guess", "wrong flag", "clue", "mine", "undecided", "forgiven", "played"]
"""Why a note marks a cell, as a legend would say it."""


@attrs.frozen
class Note:
    """What to tell the player: words, and the cells that they are about."""

    text: str = ""
    """The words, which are empty if there is nothing to say."""
    marks: Mapping[Cell, Mark] = attrs.field(factory=dict, hash=False)
    """The cells to mark. The first is the one to bring into view."""
    title: str = ""
    """The heading of a hint or of a step."""
    after_guess: bool = False
    """Whether an agent took a chance, so that automatic play should pause for the note."""


class Session:
    """A game as a front end shows it: with its mode, its clock and a note to the player.

    >>> from minesweeper import BEGINNER, Move
    >>> from minesweeper.frontend import MODES, Session
    >>> session = Session(MODES["lives"].game(BEGINNER, seed=1))
    >>> session.play(Move.reveal((2, 2))), session.play(Move.reveal((0, 8)))
    (True, True)
    >>> session.note.text
    '(0, 8) was a mine, which cost a life. Lives left: 2.'

    Args:
        game: A new game, or a loaded one.
        times: The stored times of a loaded game, as for :meth:`.Stopwatch.resume`.

    Attributes:
        game: The game. The session observes it, so ``game.undo()`` takes a move back.
        mode: The entry of :data:`MODES` that the game is dealt by, or None if there is none.
        stopwatch: The game's clock.
        note: Tells of a hint, an agent's move, a forgiven guess, a lost life or an undo.
        players: Who made each move of the history: ``you``, or an agent's name.
    """

    def __init__(self, game: Game, times: Iterable[float] | None = None) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"a session needs a Game, not {type(game).__name__}")
        self.game, self.stopwatch = game, Stopwatch.resume(game, times)
        dealing = game.dealer or uniform, game.redealer, game.lives
        modes = (m for m in MODES.values() if (m.dealer, m.redealer, m.lives) == dealing)
        self.mode = next(modes, None)
        self.note = Note(f"{self.mode.label}: {self.mode.description}" if self.mode else "")
        self.players = [_PERSON] * len(game.history)
        self._hint: Hint | None = None
        self._step = 0  # The step of the hint that is shown, from 1. 0 is the whole hint.
        self._player, self._spared = _PERSON, False  # Of the move that is being made.
        self._forgives = game.redealer in (forgiving, cruel)
        game.subscribe(self._observe)

    @property
    def playing(self) -> bool:
        """Whether the game goes on."""
        return self.game.status is Status.PLAYING

    @property
    def shown_board(self) -> Board | None:
        """The board to draw, or None until the game is over, so that it gives no mine away."""
        return None if self.playing else self.game.board

    @property
    def outcome(self) -> str:
        """Who won or lost, such as ``You won``, or nothing yet. Whoever hit the last mine lost."""
        players = set(self.players[-1:] if self.game.status is Status.LOST else self.players)
        who = "You"
        if agents := players - {_PERSON}:
            who = "You and the" if _PERSON in players else "The"
            who += " agent" if len(agents) == 1 else " agents"
        return "" if self.playing else f"{who} {self.game.status.value}"

    def play(self, move: Move, *, agent: str | None = None) -> bool:
        """Make the player's move, or that of the named ``agent``. Return whether it had effect."""
        before, self._player = self.game.position, agent or _PERSON
        try:
            changed = self.playing and self.game.apply(move).changed
        finally:
            self._player = _PERSON
        if changed and self._forgives and self.game.status is Status.LOST:
            self._add_to_note("Not forgiven: that was no forced guess.", {})
            with suppress(TooComplexError):
                if safe := min(analyze(before).safes, default=None):
                    self._add_to_note(f"{safe} was provably safe.", {safe: "safe"})
        return changed

    def show_hint(self, advice: Hint) -> None:
        """Make ``advice`` the note. It stays while the player changes flags, until a cell opens.

        A hint can take seconds, so ask for it in another thread. One that comes late, after a cell
        has opened or closed, is dropped.
        """
        if self.playing and _evidence(advice.position) == _evidence(self.game.position):
            self._show_step(advice, 0)

    @property
    def has_next_step(self) -> bool:
        """Whether the note is a hint of several steps, and not at the last."""
        return self._hint is not None and len(self._hint.steps) > max(self._step, 1)

    def next_step(self) -> bool:
        """Show the next step of the hint's proof, and return whether there was one."""
        if (had_step := self.has_next_step) and self._hint:
            self._show_step(self._hint, self._step + 1)
        return had_step

    def odds_caveat(self, shown: "Overlay") -> str:
        """Return what the player should know about the odds that are ``shown``, if anything."""
        if not (shown.odds or self.game.position.started):
            return "The odds appear after the first click, which is safe."
        if not shown.exact:
            return "Too complex: these odds are estimates."
        return self.mode.odds_caveat if self.mode and shown.odds else ""

    def _show_step(self, advice: Hint, step: int) -> None:
        self._hint, self._step = advice, step
        self.note = _step_note(advice, step) if step else _hint_note(advice, self.game.position)
        if advice.risk and self._forgives:
            self._add_to_note("In this mode a forced guess is forgiven.", {})

    def _observe(self, event: Event) -> None:
        if isinstance(event, BoardRedealt):
            self._spared = event.spared
        elif isinstance(event, MoveMade):
            self.players.append(self._player)
            self._note_move(event.move)
        elif isinstance(event, LifeLost):
            text = f"{event.cell} was a mine, which cost a life. Lives left: {event.lives_left}."
            self._add_to_note(text, {event.cell: "mine"})
        elif isinstance(event, MoveUndone):
            whose = "your" if self.players.pop() == _PERSON else "the agent's"
            text = f"Took back {whose} {event.move.action.value} at {event.move.cell}."
            self._hint, self.note = None, Note(text)

    def _note_move(self, move: Move) -> None:
        if self._player != _PERSON:
            self._hint, self.note = None, _agent_note(self._player, move)
        elif self._hint and move.action in (Action.FLAG, Action.UNFLAG):
            self._show_step(self._hint, self._step)
        else:
            self._hint, self.note = None, Note()
        if self._spared:
            text = f"Forgiven: the move at {move.cell} would have hit a mine, so the mines moved."
            self._add_to_note(text, {move.cell: "forgiven"})
            self._spared = False

    def _add_to_note(self, text: str, marks: Mapping[Cell, Mark]) -> None:
        text, marks = f"{self.note.text} {text}".strip(), {**self.note.marks, **marks}
        self.note = attrs.evolve(self.note, text=text, marks=marks)


def _evidence(seen: object) -> object:
    """Return all of a position that a hint rests on, which leaves out the flags."""
    return isinstance(seen, Position) and (seen.rules, seen.numbers(), seen.known_mines)


def _hint_note(advice: Hint, position: Position) -> Note:
    cell, text, title = advice.move.cell, advice.text, f"Hint: {advice.kind}"
    mark: Mark = "guess" if advice.risk else "safe"
    if position.is_flagged(cell):
        mark = "wrong flag" if advice.steps else mark
    elif advice.move.action is Action.UNFLAG:  # The flag is off, and the cell is still to open.
        reason = advice.steps[-1].text if advice.steps else f"Its risk is {percent(advice.risk)}."
        text, title = f"Now open {cell}. {reason}", "Hint"
    marks = {cell: mark} | _marked(advice.clues, "clue") | _marked(advice.mines, "mine")
    return Note(text, marks, title)


def _step_note(advice: Hint, number: int) -> Note:
    step = advice.steps[number - 1]
    findings: dict[int, Mark] = {0: "safe", len(step.cells): "mine"}
    marks = _marked(step.cells, findings.get(step.count, "undecided")) | _marked(step.clues, "clue")
    return Note(step.text, marks, f"Step {number} of {len(advice.steps)}")


def _marked(cells: Iterable[Cell], mark: Mark) -> dict[Cell, Mark]:
    return dict.fromkeys(sorted(cells), mark)


def _agent_note(agent: str, move: Move) -> Note:
    is_guess = bool(move.risk) or (move.at_random and move.risk is None)
    text = f"The {agent} agent {_PAST_TENSE[move.action]} {move.cell}"
    if is_guess:
        text += " at random" if move.at_random else " as a guess"
    if move.risk:
        text += f", with a risk of {percent(move.risk)}"
    if move.reason:
        text += f": {move.reason.removesuffix('.')}"
    return Note(f"{text}.", {move.cell: "played"}, after_guess=is_guess)


def move_for_click(
    position: Position, cell: Cell, *, flag: bool = False, always_chord: bool = False
) -> Move:
    """Return the move that a click means.

    A click opens a hidden cell, and chords on a number. A right click never opens a cell: on a
    number, it gives a move that changes nothing.

    >>> from minesweeper import BEGINNER, Position, move_for_click
    >>> move_for_click(Position(BEGINNER, flags=[(0, 0)]), (0, 0), flag=True)
    Move.unflag((0, 0))

    Args:
        position: What the player saw when they clicked.
        cell: The cell that was clicked.
        flag: Whether it is a right click, which puts a flag on or takes it off.
        always_chord: Chord on a number even with ``flag``, as a touchscreen's flag mode does.

    Raises:
        IllegalMoveError: If the cell is off the board.
    """
    cell = as_cell(cell)
    if position.number(cell) is not None and (always_chord or not flag):
        return Move.chord(cell)
    if not flag:
        return Move.reveal(cell)
    return Move.unflag(cell) if position.is_flagged(cell) else Move.flag(cell)


class Autopilot:
    """A strategy taken one move at a time, so that a person can watch or play in between.

    It sees positions only, so it can think in another thread while the game stays in yours. Your
    game need not have flags: if a flag is missing from the next position, it moves on.

    >>> from minesweeper import BEGINNER, Autopilot, Game, Safest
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
        self._previous: Position | None = None
        self._missing_flags: set[Cell] = set()  # It gave these, and no position has shown them.

    def next_move(self, position: Position) -> Move | None:
        """Return the first of the strategy's moves that would change the position.

        There is none if the game is over, or the strategy abstains or stalls.
        """
        check_position(position)
        if position.status is not Status.PLAYING:
            return None
        flagged = self._with_missing_flags(position)
        for _ in range(PATIENCE):
            moves = self._strategy(flagged, self._rng)
            check_batch(moves)
            move = next(filter(flagged.targets, moves), None)
            if move or not moves:
                break
        if move is None:
            return None
        if move.action is Action.FLAG:
            self._missing_flags.add(move.cell)
        elif move.action is Action.UNFLAG:
            self._missing_flags.discard(move.cell)
        elif move.action is Action.CHORD and position.targets(move) != flagged.targets(move):
            # The chord relies on flags that the caller's game lacks.
            return attrs.evolve(move, action=Action.REVEAL, cell=flagged.targets(move)[0])
        return move

    def _with_missing_flags(self, position: Position) -> Position:
        """Return the position as the strategy expects it, with every flag that it has placed."""
        previous, self._previous = self._previous, position
        self._missing_flags -= position.flags
        if previous is None or not self._missing_flags:
            return position
        numbers = position.numbers()
        if previous.rules != position.rules or not previous.numbers().items() <= numbers.items():
            self._missing_flags.clear()  # This is another game, or a move was taken back.
        self._missing_flags &= position.hidden - position.known_mines
        flags = position.flags | self._missing_flags
        return Position(position.rules, numbers, flags=flags, known_mines=position.known_mines)


@attrs.frozen
class Overlay:
    """Odds to draw over a position."""

    odds: Mapping[Cell, float]
    """The chance of a mine under each hidden cell."""
    exact: bool
    """False if the position was too complex, so that the odds are an estimate."""


def overlay(position: Position) -> Overlay:
    """Return odds to show a player. Unlike :func:`analyze`, it never fails for complexity.

    There are no odds once the game is over, or while the first click is still protected.

    >>> from minesweeper import Position, overlay
    >>> overlay(Position.from_grid(["11", "??"], mines=1, hidden="?"))
    Overlay(odds={(1, 0): 0.5, (1, 1): 0.5}, exact=True)

    Raises:
        ContradictionError: If no layout fits the position.
    """
    check_position(position)
    is_protected = not position.started and position.rules.first_click is not FirstClick.UNPROTECTED
    if is_protected or position.status is not Status.PLAYING:
        return Overlay({}, exact=True)
    try:
        return Overlay(dict(analyze(position).probabilities), exact=True)
    except TooComplexError:
        return Overlay(estimate(position), exact=False)


class Stopwatch:
    """An observer that times a game, from its first reveal to its end.

    Undoing the first reveal puts it back to zero. For a game with moves, use :meth:`resume`.

    >>> from minesweeper import EXPERT, Game, Stopwatch
    >>> watch = Stopwatch()
    >>> _ = Game(EXPERT, seed=1, observers=[watch]).reveal((3, 3))
    >>> watch.running, watch.times
    (True, (0.0,))

    Args:
        clock: Returns the time in seconds.
    """

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._elapsed = 0.0
        self._running_since: float | None = None
        self._times: list[float | None] = []  # None stands for a move that nobody timed.

    @classmethod
    def resume(
        cls, game: Game, times: Iterable[float] | None, clock: Callable[[], float] = monotonic
    ) -> "Stopwatch":
        """Return a stopwatch that observes a game, and goes on from its stored times.

        Args:
            game: The game, which may be new, under way or over.
            times: The time at each move of its history, as ``formats.read_replay`` gives them, or
                None if those moves were not timed.
            clock: Returns the time in seconds.

        Raises:
            RulesError: If there is not one time for each move.
        """
        watch, moves = cls(clock), len(game.history)
        watch._times = [None] * moves if times is None else [float(time) for time in times]
        if len(watch._times) != moves:
            raise RulesError(
                f"the game has {plural(moves, 'move')} but {plural(len(watch._times), 'time')}: "
                "give the times that were stored with it, or None"
            )
        if moves:
            watch._elapsed = watch._times[-1] or 0.0
            watch._follow(game.position)
        game.subscribe(watch)
        return watch

    @property
    def running(self) -> bool:
        """Whether time is being counted."""
        return self._running_since is not None

    @property
    def seconds(self) -> float:
        """The time played so far."""
        since = self._running_since
        return self._elapsed + (0.0 if since is None else self._clock() - since)

    @property
    def times(self) -> tuple[float, ...] | None:
        """The time at each move that still stands, for ``formats.save_game``.

        It is None if the game was resumed from moves that were not timed.
        """
        known = tuple(time for time in self._times if time is not None)
        return known if len(known) == len(self._times) else None

    def __call__(self, event: Event, /) -> None:
        """Start, stop or reset, as the event's position asks."""
        if isinstance(event, GameStarted):
            self._elapsed, self._running_since, self._times = 0.0, None, []
        elif isinstance(event, MoveMade):
            self._follow(event.position)
            self._times.append(self._elapsed)
        elif isinstance(event, MoveUndone):
            self._follow(event.position)
            del self._times[-1:]

    def _follow(self, position: Position) -> None:
        self._elapsed = self.seconds if position.started else 0.0
        is_in_play = position.started and position.status is Status.PLAYING
        self._running_since = self._clock() if is_in_play else None

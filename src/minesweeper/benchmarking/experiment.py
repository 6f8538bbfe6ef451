"""What a benchmark is asked to do, and what it keeps of each game."""

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache
from random import Random
from typing import Any, Literal, NamedTuple
from zlib import crc32

import attrs

from minesweeper.analysis import analyze
from minesweeper.core import (
    Action,
    Board,
    Cell,
    Dealer,
    Game,
    Move,
    Observer,
    Position,
    Redealer,
    Rules,
)
from minesweeper.core.game import engine_of, recorded_game
from minesweeper.core.position import position_from_rows
from minesweeper.core.rules import MAX_SIDE
from minesweeper.errors import FormatError, StrategyError
from minesweeper.strategies import Strategy

MAX_GAMES = 1_000_000_000


def game_seed(seed: int, number: int) -> int:
    """Return the seed of a benchmark's game. Plain digits, so that a person can work it out."""
    return seed * MAX_GAMES + number


class GivenBoard(NamedTuple):
    """One of a fixed list of boards, with what the player sees of it at first."""

    start: Position
    board: Board


class Task(NamedTuple):
    """A game to play, and who is to play it."""

    number: int
    names: tuple[str, ...]
    given: GivenBoard | None


@attrs.frozen(kw_only=True)
class Setup:
    """All that decides how game *i* of a benchmark goes."""

    strategies: Mapping[str, Strategy]
    rules: Rules
    seed: int
    method: Literal["plain", "weighted"]
    dealer: Dealer
    start: Position | None = None
    boards: tuple[GivenBoard, ...] = ()
    """Workers are not sent these, since each task brings its own."""
    boards_digest: str | None = None
    """Stands for the boards in a results file."""
    patience: int
    retries: int
    time_limit: float | None = None
    record: bool

    def task(self, number: int, names: tuple[str, ...] = ()) -> Task:
        """Return a game for these strategies to play."""
        return Task(number, names, self.boards[number] if self.boards else None)


class Ending(Enum):
    """How a benchmark's game ended. Its value is the key used in JSON."""

    WON = "won"
    """Every safe cell was opened."""
    PROVABLE_MINE = "provable_mine"
    """The losing move opened a cell that was certain to be a mine."""
    NEEDLESS_GUESS = "needless_guess"
    """The losing move was a guess, made while another cell was certain to be safe."""
    WORSE_ODDS = "worse_odds"
    """A guess was due. The losing one was not the safest, and was rated well below the best."""
    BAD_LUCK = "bad_luck"
    """A guess was due. The losing one was the safest, or was rated about as high as the best."""
    UNJUDGED = "unjudged"
    """The position of the losing move was too complex for exact odds."""
    STALLED = "stalled"
    """The strategy kept moving but opened no cell. In 1.0.0, abstaining was counted here."""
    ILLEGAL_MOVE = "illegal_move"
    """The strategy moved off the board, or returned something other than moves."""
    RAISED = "raised"
    """The strategy raised an exception."""
    ABSTAINED = "abstained"
    """The strategy returned no moves."""
    TIMED_OUT = "timed_out"
    """The game was still going at the time limit."""


FAULTS = (Ending.RAISED, Ending.ILLEGAL_MOVE, Ending.STALLED, Ending.ABSTAINED, Ending.TIMED_OUT)


class Trace(NamedTuple):
    """A checksum of a game's moves and, in a recorded run, the moves themselves as plain data."""

    checksum: int
    recording: dict[str, Any] | None


@attrs.frozen
class Record:
    """One strategy's game. What a file from 1.0.0 does not hold is None.

    In a weighted game, only the score, the error and the weighted trace go past the first mine.
    """

    score: float
    ending: Ending
    guesses: int
    seconds: float
    error: str = ""
    moves: int | None = None
    wasted: int | None = None
    retries: int = 0
    cleared: float | None = None
    three_bv: int | None = None
    efficiency: float | None = None
    redone: int = 0
    """How many failed plays of this game it replaces."""
    trace: Trace | None = None
    weighted_trace: Trace | None = None
    """The whole of a game that went on past a mine."""
    stated_guesses: int | None = None
    """The guesses by the strategy's own account, as 1.0.0 stored them. No later file has these."""

    @property
    def whole_trace(self) -> Trace | None:
        """The trace of the game to its very end."""
        return self.weighted_trace or self.trace


# The records of one game, by strategy.
Round = dict[str, Record]
# The rounds of some games, by their numbers, in order.
Batch = dict[int, Round]


_FIGURES = ["score", "ending", "guesses", "moves", "wasted", "retries", "cleared", "three_bv"]
_FIGURES += ["efficiency", "seconds", "redone", "error"]


def figures_of(record: Record) -> dict[str, Any]:
    """Return a record, less its traces, as plain data."""
    figures = {name: getattr(record, name) for name in _FIGURES}
    return figures | {"ending": record.ending.value, "error": record.error or None}


def conditions_of(setup: Setup) -> dict[str, Any]:
    """Return as plain data the settings, other than rules, seed and method, that affect play."""
    return {
        "start": setup.start and str(setup.start).splitlines(),
        "boards": setup.boards_digest,
        "patience": setup.patience,
        "retries": setup.retries,
    }


# The games themselves would push the start out of the cache that `analyze` has.
_odds_at_start = lru_cache(maxsize=1)(analyze)


def new_game(setup: Setup, task: Task, redealer: Redealer | None = None) -> Game:
    """Return a game before the strategy's first move. It is the same for every strategy."""
    if task.given is not None:
        return Game.from_position(*task.given)
    start, seed = setup.start, game_seed(setup.seed, task.number)
    if start is not None and start.started:
        mines = _odds_at_start(start).sample(Random(seed))
        return Game.from_position(start, mines, redealer=redealer)
    # Any other start holds only flags, so the first click is still to be protected.
    return recorded_game(
        setup.rules, None, None, seed, start=start, dealer=setup.dealer, redealer=redealer
    )


class StandIn:
    """Has the name of a strategy or a dealer that is not at hand. It can deal a recorded board."""

    def __init__(self, name: str, board: Board | None = None) -> None:
        self.__name__, self._board = name, board

    def __call__(self, *_: object) -> Any:
        """Deal the board."""
        if self._board is None:
            raise StrategyError(
                "a report from a file has no strategies and no dealer: run with record=True to "
                "keep the games, or call benchmark with this file as out"
            )
        return self._board


def dealer_name(dealer: object) -> str:
    """Return what a person would call a dealer. It need not tell two dealers apart."""
    return str(getattr(dealer, "__name__", type(dealer).__name__))


_ACTIONS = {action.value[0]: action for action in Action}


def trace_of(game: Game, *, record: bool) -> Trace:
    """Return a game's checksum and, if asked for, its recording."""
    return Trace(_checksum(game), _recording(game) if record else None)


def same_play(stored: Record, again: Record) -> bool:
    """Return whether two plays of a game went alike up to the first mine, as far as is known."""
    if stored.trace is not None and again.trace is not None:
        return stored.trace.checksum == again.trace.checksum
    # The cause of a loss is left out: it is the judge's opinion, which a release may refine.
    won, won_again = stored.ending is Ending.WON, again.ending is Ending.WON
    return (won, stored.guesses) == (won_again, again.stated_guesses)


def played_alike(first: Record, second: Record) -> bool:
    """Return whether two plays of a game are known to have gone alike, to the very end."""
    one, other = first.whole_trace, second.whole_trace
    same_moves = one is not None and other is not None and one.checksum == other.checksum
    return same_moves and (first.score, first.ending) == (second.score, second.ending)


def rebuild(setup: Setup, number: int, trace: Trace, observers: Iterable[Observer] = ()) -> Game:
    """Make a recorded game's moves again, without its strategy or its dealer."""
    damaged = FormatError(f"the recording of game {number} is damaged")
    try:
        game, moves = _unpack(setup, number, trace.recording or {})
        trial = game.copy()  # Observers should not see a game that turns out to be damaged.
        for move in moves:
            trial.apply(move)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged from error
    if _checksum(trial) != trace.checksum:
        raise damaged
    for observer in observers:
        game.subscribe(observer)
    for move in moves:
        game.apply(move)
    return game


def _checksum(game: Game) -> int:
    """Digest the cells that were played and the last position. Results files hold these."""
    cells = [move.cell[0] * MAX_SIDE + move.cell[1] for move, _ in engine_of(game).steps]
    return crc32(f"{cells}{game.position}".encode())


def _recording(game: Game) -> dict[str, Any]:
    notes: dict[tuple[str, float | None, bool], int] = {}  # Most moves repeat a few.
    words = []
    for move in game.history:
        note = notes.setdefault((move.reason, move.risk, bool(move.at_random)), len(notes))
        words.append(f"{move.action.value[0]}{_word(move.cell)}:{note}")
    recording = {
        "mines": game.board and " ".join(map(_word, sorted(game.board.mines))),
        "moves": " ".join(words),
        "notes": list(notes),
    }
    return recording | ({"start": str(game.start).splitlines()} if game.seed is None else {})


def _unpack(setup: Setup, number: int, recording: dict[str, Any]) -> tuple[Game, list[Move]]:
    rules, moves = setup.rules, []
    for word in recording["moves"].split():
        cell, _, note = word[1:].partition(":")
        reason, risk, at_random = recording["notes"][int(note)]
        action = _ACTIONS[word[0]]
        moves.append(Move(action, _cell(cell), reason=reason, risk=risk, at_random=at_random))
    if recording["mines"] is not None:
        mines = map(_cell, recording["mines"].split())
        board = Board(rows=rules.rows, cols=rules.cols, mines=mines)
        if "start" in recording:
            return Game.from_position(position_from_rows(rules, recording["start"]), board), moves
        setup = attrs.evolve(setup, dealer=StandIn(dealer_name(setup.dealer), board))
    return new_game(setup, Task(number, (), None)), moves


def _word(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def _cell(word: str) -> Cell:
    row, col = word.split(",")
    return int(row), int(col)

"""What is kept of a game's moves: a checksum always, and in a recorded run the moves themselves.

A recording is plain data, the same in memory and in the results file.
"""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

import attrs

from minesweeper.benchmarking.deals import dealer_name, new_game
from minesweeper.benchmarking.experiment import Ending, Record, Setup, Task, Trace
from minesweeper.core.board import Board
from minesweeper.core.events import Observer
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import position_from_rows
from minesweeper.core.rules import MAX_SIDE
from minesweeper.errors import FormatError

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
    return (won, stored.guesses) == (won_again, again.guesses)


def rebuild(setup: Setup, number: int, trace: Trace, observers: Iterable[Observer]) -> Game:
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
        setup = attrs.evolve(setup, dealer=_Dealt(board, dealer_name(setup.dealer)))
    return new_game(setup, Task(number, (), None)), moves


class _Dealt:
    """Deals the recorded board, under the name of the dealer that first did."""

    def __init__(self, board: Board, name: str) -> None:
        self._board, self.__name__ = board, name

    def __call__(self, *_: object) -> Board:
        return self._board


def _word(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def _cell(word: str) -> Cell:
    row, col = word.split(",")
    return int(row), int(col)

"""A recorded game with its clicks and times, and how a recording is played to get one."""

import math
from collections import Counter
from collections.abc import Mapping

import attrs

from minesweeper.core.board import Board
from minesweeper.core.game import Game, engine_of
from minesweeper.core.move import Action
from minesweeper.core.position import Status
from minesweeper.core.rules import FirstClick
from minesweeper.errors import FormatError
from minesweeper.formats.recorded import first_reveal, recorded_game
from minesweeper.formats.replays.mouse import Mouse
from minesweeper.formats.replays.recording import Recording


@attrs.frozen(kw_only=True)
class Replay:
    """A recorded game, with what only a recording knows: the times, and the wasted clicks.

    :func:`read_replay` returns one. Build your own to review a game that you timed:

    >>> from minesweeper import review
    >>> game = Game.from_board(Board(rows=1, cols=3, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.reveal((0, 2))
    >>> review(Replay(game=game, clicks=3, times=(0.0, 0.8))).three_bv_per_second
    2.5
    """

    game: Game
    """The game as it stood when the recording ended."""
    clicks: int
    """Every left click, right click and chord on the board, whether or not it did anything."""
    times: tuple[float, ...] | None = None
    """The clock, in seconds, at each move of the game's history, or None for an untimed saved game.

    In another program's replay it starts at the first reveal.
    """
    player: str = ""
    """The player's name, just as the file has it. Escape it before you show it."""
    left_clicks: int | None = None
    """The clicks that asked for a reveal. Each reader gives this count and the next three."""
    right_clicks: int | None = None
    """The clicks that asked to set or clear a mark. One that began a chord is not counted."""
    chords: int | None = None
    """The clicks that asked for a chord. With the left and right ones, they make ``clicks``."""
    effective_clicks: int | None = None
    """The reveals of safe cells, the chords that opened something and each mine's first flag."""


def replay_of(
    game: Game,
    clicks: Mapping[Action, int] | None = None,
    *,
    times: tuple[float, ...] | None = None,
    player: str = "",
) -> Replay:
    """Return a game with its clicks counted. Unless they are given, each move was one click."""
    count = Counter(clicks or (move.action for move in game.history))
    return Replay(
        game=game,
        clicks=count.total(),
        times=times,
        player=player,
        left_clicks=count[Action.REVEAL],
        right_clicks=count[Action.FLAG] + count[Action.UNFLAG],
        chords=count[Action.CHORD],
        effective_clicks=_effective_clicks(game),
    )


def _effective_clicks(game: Game) -> int:
    """Count as ms-toollib does, which takes a fatal chord as effective but not a fatal reveal."""
    mines, moves = game.board.mines if game.board else frozenset(), game.history
    flagged = {move.cell for move in moves if move.action is Action.FLAG}
    opening = [move for move in moves if move.action in (Action.REVEAL, Action.CHORD)]
    return len(flagged & mines) + sum(move.cell not in mines for move in opening)


def played(recording: Recording) -> Replay:
    """Play a recording's buttons, and check that they lead to the result that it states."""
    mouse = _follow(recording, question_marks=recording.question_marks)
    if recording.marks_in_doubt and recording.status not in (None, mouse.game.status):
        mouse = _follow(recording, question_marks=not recording.question_marks)
    if recording.status and recording.status is not mouse.game.status:
        raise FormatError(
            f"the file says that the game was {recording.status.value}, but its clicks leave it "
            f"{mouse.game.status.value}: it is cut off, or was played by other rules"
        )
    return replay_of(
        _with_safe_start(mouse.game, recording.board),
        mouse.clicks,
        times=_from_first_reveal(mouse),
        player=recording.player,
    )


def _follow(recording: Recording, *, question_marks: bool) -> Mouse:
    mouse = Mouse(recording.board, question_marks=question_marks)
    for event in recording.events:
        if mouse.game.status is not Status.PLAYING:
            break
        mouse.handle(event)
    return mouse


def _from_first_reveal(mouse: Mouse) -> tuple[float, ...]:
    """Return the times on the game's own clock, which stands at 0 until a cell is opened."""
    timed = zip(mouse.game.history, mouse.times, strict=True)
    start = next((time for move, time in timed if move.action is Action.REVEAL), math.inf)
    return tuple(round(max(time - start, 0.0), 6) for time in mouse.times)


def _with_safe_start(unprotected: Game, board: Board) -> Game:
    """Give the game the rule of the programs that record, so that its first click is no gamble."""
    first = first_reveal(unprotected.history)
    if first is None or board.is_mine(first):
        return unprotected
    game = recorded_game(unprotected.rules.with_first_click(FirstClick.SAFE), board, first)
    for move in unprotected.history:
        engine_of(game).make(move)
    return game

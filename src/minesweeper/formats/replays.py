"""Games that people played in other programs."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import BinaryIO

import attrs

from minesweeper.core.board import Board
from minesweeper.core.game import Game
from minesweeper.core.move import Action
from minesweeper.core.position import Status
from minesweeper.core.rules import FirstClick
from minesweeper.errors import FormatError
from minesweeper.formats.files import decode, is_binary, read_bytes, suffix_of
from minesweeper.formats.mouse import Mouse, Recording
from minesweeper.formats.rawvf import parse_rawvf
from minesweeper.formats.recorded import first_reveal, recorded_game
from minesweeper.formats.saved.schema import parse_record
from minesweeper.formats.videos import kind_of, parse_video

_VIDEO_SUFFIXES = {".avf": "AVF", ".rmv": "RMV", ".evf": "EVF"}


@attrs.frozen(kw_only=True)
class Replay:
    """A recorded game, with what only a recording knows: the times, and the wasted clicks."""

    game: Game
    """The game as it stood when the recording ended."""
    clicks: int
    """Every left click, right click and chord on the board, whether or not it did anything."""
    times: tuple[float, ...] | None = None
    """The clock, in seconds, at each move of the game's history. A saved game may have none."""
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


def read_replay(source: str | os.PathLike[str] | BinaryIO) -> Replay:
    """Read RAWVF, AVF, RMV, EVF or a saved game, from a path or a binary stream.

    The content tells the format. AVF, RMV and EVF need the ``replays`` extra.

    Raises:
        FormatError: If the file is broken or too large, or its clicks do not lead to the result
            that it records.
        OSError: If it cannot be read.
    """
    data = read_bytes(source)
    text = decode(data)
    if is_binary(text):
        if kind := kind_of(data) or _VIDEO_SUFFIXES.get(suffix_of(source)):
            return _play(parse_video(data, kind))
    elif text.lstrip().startswith(("{", "[")):
        saved = parse_record(text)
        return replay_of(saved.game, times=saved.times, player=saved.player)
    return _play(parse_rawvf(text))


def _play(recording: Recording) -> Replay:
    mouse = Mouse(recording.board, question_marks=recording.question_marks)
    for event in recording.events:
        if mouse.game.status is Status.PLAYING:
            mouse.handle(event)
    if recording.status and recording.status is not mouse.game.status:
        raise FormatError(
            f"the file says that the game was {recording.status.value}, but its clicks leave it "
            f"{mouse.game.status.value}: it is cut off, or was played by other rules"
        )
    return replay_of(
        _with_safe_start(mouse.game, recording.board),
        mouse.clicks,
        times=tuple(mouse.times),
        player=recording.player,
    )


def _with_safe_start(played: Game, board: Board) -> Game:
    """Give the game the rule of the programs that record, so that its first click is no gamble."""
    first = first_reveal(played.history)
    if first is None or board.is_mine(first):
        return played
    game = recorded_game(played.rules.with_first_click(FirstClick.SAFE), board, first)
    for move in played.history:
        game.apply(move)
    return game

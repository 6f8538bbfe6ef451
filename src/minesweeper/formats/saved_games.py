"""Saving and loading games, as files or as text."""

import json
import os
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any, BinaryIO, NoReturn

import attrs

from minesweeper.core import Action, Board, Cell, Dealer, Move, Redealer, uniform
from minesweeper.core.game import Game, engine_of, first_reveal, given_start, recorded_game
from minesweeper.core.position import Position, Status, position_from_rows
from minesweeper.core.rules import MAX_CELLS, Rules, rules_json
from minesweeper.errors import (
    ContradictionError,
    FormatError,
    IllegalMoveError,
    RulesError,
    located,
)
from minesweeper.formats.boards import board_of
from minesweeper.formats.files import (
    MAX_BYTES,
    Target,
    check_length,
    decode,
    optional,
    parse_json,
    read_bytes,
    required,
    write_bytes,
)
from minesweeper.puzzles import Difficulty, NoGuess, cruel, forgiving, no_guess
from minesweeper.wording import plural, quote

FORMAT, VERSION = "minesweeper-kit game", 3
# The keys that came after version 1, with the version that added each.
_ADDED_IN = {"player": 2, "start": 2, "dealer": 3, "redealer": 3, "lives": 3}

MAX_MOVES = 2 * MAX_CELLS
"""Twice what a game on the largest board can need, since every useful move settles a cell."""
# A move opens two brackets and a mine one, which leaves plenty for those within reasons.
_MAX_BRACKETS = 6 * MAX_MOVES
_MAX_SECONDS = 1e9  # Any later time is a date, such as time.time() gives.
_ACTIONS = {action.value: action for action in Action}
# A user's own dealer is stored under its dotted name, which is shown but never imported.
_DEALERS: dict[str, Dealer] = {"uniform": uniform, "no_guess": no_guess}
_DEALERS |= {f"no_guess_{grade.value}": NoGuess(grade) for grade in Difficulty}
REDEALERS: dict[str, Redealer] = {"forgiving": forgiving, "cruel": cruel}


@attrs.frozen(repr=False)
class _NotGiven:
    """Stands for a user's own dealer or redealer, of which a record holds only the name."""

    keyword: str
    name: str

    def __call__(self, *arguments: object) -> NoReturn:
        raise FormatError(
            f"this game was saved with the {self.keyword} {quote(self.name, 80)}, and needs it to "
            f"go on: load it with {self.keyword}="
        )

    def __repr__(self) -> str:
        return self.name


def save_game(
    game: Game, path: Target, *, times: Iterable[float] | None = None, player: str = ""
) -> None:
    """Write a game, finished or not, as JSON. A failure leaves an earlier file whole.

    >>> from minesweeper import BEGINNER, Game
    >>> from minesweeper.formats import load_game, save_game
    >>> game = Game(BEGINNER, seed=1)
    >>> _ = game.reveal((4, 4))
    >>> save_game(game, "game.json")
    >>> load_game("game.json").position == game.position
    True

    Args:
        game: The game, with its lives and the names of its dealer and redealer.
        path: A file to replace, or a text or binary stream, which is left open.
        times: As for :func:`format_game`.
        player: As for :func:`format_game`.

    Raises:
        FormatError: If the times do not fit the moves, or the record is too large to read back.
        OSError: If the file cannot be written.
    """
    write_bytes(path, format_game(game, times=times, player=player).encode())


def format_game(game: Game, *, times: Iterable[float] | None = None, player: str = "") -> str:
    """Return a game, finished or not, as JSON in plain ASCII, for a database or a message.

    >>> from minesweeper import Board, Game
    >>> from minesweeper.formats import format_game
    >>> game = Game.from_board(Board(rows=1, cols=3, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.flag((0, 1))
    >>> print(format_game(game, times=[0, 1.5]))
    {
    ...
      "moves": [
        {"action": "reveal", "cell": [0, 0], "time": 0.0},
        {"action": "flag", "cell": [0, 1], "time": 1.5}
      ]
    }

    Args:
        game: The game, with its lives and the names of its dealer and redealer.
        times: The game's clock, in seconds, at each move of its history.
        player: Who played. :func:`read_replay` gives this and the times back.

    Raises:
        FormatError: If the times do not fit the moves, or the record is too large to read back.
    """
    if not isinstance(game, Game):
        hint = ": pass its .game" if hasattr(game, "game") else ""
        raise TypeError(f"only a Game can be saved, not {type(game).__name__}{hint}")
    if not isinstance(player, str):
        raise TypeError(f"a player is given by name, as a str, not {type(player).__name__}")
    board, start, history = game.board, given_start(game), game.history
    _check_move_count(len(history))
    clock = () if times is None else _checked_times(list(times), len(history))
    if_any = {"player": player, "start": start and str(start).splitlines()}
    record = {
        "format": FORMAT,
        "version": VERSION,
        "rules": rules_json(game.rules),
        "seed": game.seed,
        "dealer": _name_of(game.dealer, _DEALERS),
        "redealer": _name_of(game.redealer, REDEALERS),
        "lives": game.lives,
        "status": game.status.value,
        "mines": None if board is None else sorted(board.mines),
        **{key: value for key, value in if_any.items() if value},
    }
    fields = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in record.items())
    moves = ",".join(
        f"\n    {_format_move(move, time, step in engine_of(game).forgiven)}"
        for step, (move, time) in enumerate(zip_longest(history, clock))
    )
    text = f'{{\n{fields}  "moves": [{moves}\n  ]\n}}\n'
    if len(text) > MAX_BYTES:
        raise FormatError(f"the game takes over {MAX_BYTES // 2**20} MB, so it could not be loaded")
    _check_size(text)
    return text


def load_game(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    dealer: Dealer | None = None,
    redealer: Redealer | None = None,
) -> Game:
    """Restore a game that :func:`save_game` wrote.

    >>> from minesweeper import BEGINNER, Game, no_guess
    >>> from minesweeper.formats import load_game, save_game
    >>> save_game(Game(BEGINNER, seed=1, dealer=no_guess), "new.json")
    >>> load_game("new.json").dealer is no_guess
    True

    Args:
        source: A path or a binary stream.
        dealer: As for :func:`parse_game`.
        redealer: As for :func:`parse_game`.

    Raises:
        FormatError: If the record is broken, too large or from a newer version.
        OSError: If it cannot be read.
    """
    return parse_game(decode(read_bytes(source)), dealer=dealer, redealer=redealer)


def parse_game(
    text: str, *, dealer: Dealer | None = None, redealer: Redealer | None = None
) -> Game:
    """Restore a game from what :func:`format_game` returned, to be played on or undone.

    >>> from minesweeper import BEGINNER, Game
    >>> from minesweeper.formats import format_game, parse_game
    >>> game = Game(BEGINNER, seed=1)
    >>> _ = game.reveal((4, 4))
    >>> parse_game(format_game(game)).history
    (Move.reveal((4, 4)),)

    Args:
        text: The record. Its moves are made again, so the rules check all of it.
        dealer: The game's dealer, if it was your own: a built-in one is restored. It is needed if
            the game was saved before its first reveal, or that is undone and made elsewhere.
        redealer: The game's redealer, if it was your own. It is needed unless the game is over.

    Raises:
        FormatError: If the record is broken, too large or from a newer version, or a dealer or
            redealer is needed and not given.
    """
    if not isinstance(text, str):
        raise TypeError(f"expected the text that format_game returns, not {type(text).__name__}")
    game = parse_record(text, dealer, redealer)[0]
    if isinstance(game.dealer, _NotGiven) and game.board is None:
        game.dealer()
    if isinstance(game.redealer, _NotGiven) and game.status is Status.PLAYING:
        game.redealer()
    return game


def parse_record(
    text: str, dealer: Dealer | None = None, redealer: Redealer | None = None
) -> tuple[Game, tuple[float, ...] | None, str]:
    """Return a record's game, times and player. A user's own dealer fails only if it is called."""
    record = _record_of(text)
    items = required(record, "moves", list)
    _check_move_count(len(items))
    stored_times = [item["time"] for item in items if isinstance(item, dict) and "time" in item]
    is_timed = stored_times and record["version"] >= 2
    times = _checked_times(stored_times, len(items)) if is_timed else None
    forgiven = [isinstance(item, dict) and item.get("forgiven") is True for item in items]
    for step, item in enumerate(items):  # In place, so that both are never in memory together.
        items[step] = _move_from(item, f"move {step + 1}")
    game = _new_game(record, first_reveal(items), dealer, redealer)
    engine = engine_of(game)
    for step, move in enumerate(items):
        if game.redealer and forgiven[step]:
            engine.forgiven.add(step)
        try:
            if not engine.make(move, redeal=False):
                raise IllegalMoveError(f"{move.action.value} {move.cell} changes nothing")
        except (IllegalMoveError, RulesError) as error:
            raise FormatError(f"move {step + 1}: {error}") from None
    if (status := required(record, "status", str)) != game.status.value:
        raise FormatError(
            f"the status is {quote(status)}, but the moves give '{game.status.value}'"
        )
    return game, times, optional(record, "player", str) or ""


def _name_of(dealer: object, built_in: Mapping[str, object]) -> str | None:
    if dealer is None:
        return None
    if isinstance(dealer, _NotGiven):
        return dealer.name
    named: Any = dealer if hasattr(dealer, "__qualname__") else type(dealer)
    own = f"{getattr(named, '__module__', '')}.{named.__qualname__}"
    return next((name for name, other in built_in.items() if other == dealer), own)


def _check_size(text: str) -> None:
    """Refuse too large a record before parsing, which takes ten times its size in memory."""
    check_length(len(text))
    _check_move_count(text.count('"action"'))
    if text.count("[") + text.count("{") > _MAX_BRACKETS:
        raise FormatError(f"the JSON has over {_MAX_BRACKETS:,} brackets, too many for a game")


def _check_move_count(count: int) -> None:
    if count > MAX_MOVES:
        raise FormatError(f"the game has {count:,} moves, and a saved game may have {MAX_MOVES:,}")


def _checked_times(times: list[Any], move_count: int) -> tuple[float, ...]:
    if len(times) != move_count:
        raise FormatError(
            f"the game has {plural(move_count, 'move')} but {plural(len(times), 'time')}: "
            "give one for each move of its history, which holds no harmless or undone move. To "
            "time a loaded game, use Stopwatch.resume with the game and times of read_replay"
        )
    earlier = 0.0
    for number, time in enumerate(times, 1):
        is_number = hasattr(time, "__float__") and not isinstance(time, bool)
        if not (is_number and 0 <= time < _MAX_SECONDS):
            raise FormatError(
                f"move {number}: a time is the seconds since the game began, not {quote(time)}"
            )
        if time < earlier:
            raise FormatError(
                f"move {number}: the clock goes back from {earlier} to {time}: a time counts from "
                "the start of the game, not from the last move"
            )
        earlier = time
    return tuple(map(float, times))


def _format_move(move: Move, time: float | None, forgiven: bool) -> str:
    record = {
        "action": move.action.value,
        "cell": move.cell,
        "time": time,
        "reason": move.reason or None,
        "risk": move.risk,
        "at_random": bool(move.at_random) or None,
        "forgiven": forgiven or None,
    }
    return json.dumps({key: value for key, value in record.items() if value is not None})


def _record_of(text: str) -> dict[str, Any]:
    _check_size(text)
    record = parse_json(text.removeprefix("\N{BYTE ORDER MARK}"))
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise FormatError(f'this JSON is not a saved game: it lacks "format": "{FORMAT}"')
    if not 1 <= (version := required(record, "version", int)) <= VERSION:
        raise FormatError(
            f"the game was saved in format version {version}, and this release reads versions "
            f"1 to {VERSION}" + (": use a newer minesweeper-kit" if version > VERSION else "")
        )
    # Unknown keys are ignored, so a user's own "start" or "lives" means nothing in an old version.
    return {key: value for key, value in record.items() if _ADDED_IN.get(key, 1) <= version}


def _new_game(
    record: dict[str, Any], first: Cell | None, dealer: Dealer | None, redealer: Redealer | None
) -> Game:
    """Return the game before its moves. A given dealer or redealer replaces the record's."""
    if dealer is None:
        name = optional(record, "dealer", str) or "uniform"
        dealer = _DEALERS.get(name, _NotGiven("dealer", name))
    if redealer is None and (named := optional(record, "redealer", str)):
        redealer = REDEALERS.get(named, _NotGiven("redealer", named))
    lives = required(record, "lives", int) if record["version"] >= 3 else 1
    rules, seed = rules_from(required(record, "rules", dict)), optional(record, "seed", int)
    board, start = _board_from(record, rules), start_from(record, rules)
    under_way = first is not None or start is not None
    dealt_early = board is not None and seed is not None and not under_way
    if (board is None and under_way) or dealt_early:
        raise FormatError("the record must list its mines if, and only if, they have been dealt")
    try:
        with located("the record"):
            return recorded_game(
                rules,
                board,
                first,
                seed,
                start=start,
                dealer=dealer,
                redealer=redealer,
                lives=lives,
            )
    except ContradictionError as error:
        raise FormatError(f"the start does not fit the mines: {error}") from None


def _board_from(record: dict[str, Any], rules: Rules) -> Board | None:
    if (mines := optional(record, "mines", list)) is None:
        return None
    if len(mines) != rules.mines:
        raise FormatError(f"the rules say {rules.mines} mines, but {len(mines)} are listed")
    cells = [_cell_from(mine, "the mines") for mine in mines]
    return board_of(rules.rows, rules.cols, cells, "the mines")


def _move_from(item: object, place: str) -> Move:
    if not isinstance(item, dict):
        raise FormatError(f"{place} must be an object")
    name = required(item, "action", str, place)
    if name not in _ACTIONS:
        raise FormatError(f"{place}: {quote(name)} is not reveal, flag, unflag or chord")
    try:
        return Move(
            _ACTIONS[name],
            _cell_from(item.get("cell"), place),
            reason=optional(item, "reason", str, place) or "",
            risk=optional(item, "risk", float, place),
            at_random=optional(item, "at_random", bool, place) or False,
        )
    except IllegalMoveError as error:
        raise FormatError(f"{place}: {error}") from None


def _cell_from(value: object, place: str) -> Cell:
    if not (
        isinstance(value, list) and len(value) == 2 and type(value[0]) is type(value[1]) is int
    ):
        raise FormatError(f"{place}: a cell is [row, col], two whole numbers")
    return value[0], value[1]


def rules_from(record: dict[str, Any]) -> Rules:
    """Return the rules that these fields give."""
    with located("the rules"):
        return Rules(
            rows=required(record, "rows", int, "the rules"),
            cols=required(record, "cols", int, "the rules"),
            mines=required(record, "mines", int, "the rules"),
            first_click=required(record, "first_click", str, "the rules"),
        )


def start_from(record: dict[str, Any], rules: Rules) -> Position | None:
    """Return the position that a record starts from, if it has the rows of one."""
    if (rows := optional(record, "start", list)) is None:
        return None
    if len(rows) != rules.rows or not all(
        isinstance(row, str) and len(row) == rules.cols and set(row) <= set("012345678HFXK")
        for row in rows
    ):
        raise FormatError(
            f"the start must be {plural(rules.rows, 'row')} of {plural(rules.cols, 'symbol')}, "
            "each 0 to 8, H, F, X or K"
        )
    return position_from_rows(rules, rows)

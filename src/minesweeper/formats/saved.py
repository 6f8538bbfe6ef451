"""Saved games: a versioned JSON record of the rules, the mines and the moves."""

import json
import os
from typing import Any, BinaryIO, TypeVar

from minesweeper.core.board import Board
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.rules import Rules, rules_json
from minesweeper.errors import FormatError
from minesweeper.formats.boards import board_of
from minesweeper.formats.files import (
    MAX_BYTES,
    decode,
    located,
    quote,
    read_bytes,
)
from minesweeper.formats.recorded import first_reveal, recorded_game
from minesweeper.helpers.atomic import write_atomically

FORMAT, VERSION = "minesweeper-kit game", 1

_T = TypeVar("_T")
_KINDS = {
    int: "a whole number",
    float: "a number",
    str: "text",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def save_game(game: Game, path: str | os.PathLike[str]) -> None:
    """Write a game, finished or not, as JSON. A failure leaves an earlier file whole.

    Observers and the dealer are code, so they are not saved.

    Raises:
        FormatError: If the record would be too large to read back.
        OSError: If the file cannot be written.
    """
    write_atomically(path, format_game(game).encode())


def format_game(game: Game) -> str:
    """Return a game, finished or not, as the JSON text that :func:`save_game` writes."""
    rules, board = game.rules, game.board
    record = {
        "format": FORMAT,
        "version": VERSION,
        "rules": rules_json(rules),
        "seed": game.seed,
        "status": game.status.value,
        "mines": None if board is None else sorted(board.mines),
    }
    fields = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in record.items())
    moves = ",".join(f"\n    {json.dumps(_move_record(move))}" for move in game.history)
    data = f'{{\n{fields}  "moves": [{moves}\n  ]\n}}\n'
    if len(data) > MAX_BYTES:
        raise FormatError(f"the game takes over {MAX_BYTES // 2**20} MB, so it could not be loaded")
    return data


def load_game(source: str | os.PathLike[str] | BinaryIO) -> Game:
    """Restore a game that :func:`save_game` wrote, from a path or a binary stream.

    The mines come from the record, not from the seed. A game saved before its first reveal has
    none yet, and is dealt by :func:`~minesweeper.uniform`.

    Raises:
        FormatError: If the record is broken, too large or from a newer version.
        OSError: If it cannot be read.
    """
    return parse_game(decode(read_bytes(source)))


def parse_game(text: str) -> Game:
    """Rebuild a game by making its moves again, so that the rules check the whole record."""
    record = _record_of(text)
    items = enumerate(_field(record, "moves", list), 1)
    moves = [_move_from(item, f"move {count}") for count, item in items]
    game = _new_game(record, moves)
    for count, move in enumerate(moves, 1):
        with located(f"move {count}"):
            if not game.apply(move).changed:
                raise FormatError(f"move {count}: {move.action.value} {move.cell} changes nothing")
    if (status := _field(record, "status", str)) != game.status.value:
        raise FormatError(
            f"the status is {quote(status)}, but the moves give '{game.status.value}'"
        )
    return game


def _move_record(move: Move) -> dict[str, object]:
    record: dict[str, object] = {"action": move.action.value, "cell": move.cell}
    if move.reason:
        record["reason"] = move.reason
    if move.risk is not None:
        record["risk"] = move.risk
    if move.at_random:
        record["at_random"] = True
    return record


def _record_of(text: str) -> dict[str, Any]:
    try:
        record = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise FormatError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply to be a saved game") from None
    except FormatError:
        raise
    except ValueError:
        raise FormatError("the JSON holds a number too long for a saved game") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise FormatError(f'this JSON is not a saved game: it lacks "format": "{FORMAT}"')
    if (version := _field(record, "version", int)) != VERSION:
        raise FormatError(
            f"the game was saved in format version {version}, and this release reads version "
            f"{VERSION}" + (": use a newer minesweeper-kit" if version > VERSION else "")
        )
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise FormatError(f"the key {quote(key)} appears twice in one object")
        record[key] = value
    return record


def _new_game(record: dict[str, Any], moves: list[Move]) -> Game:
    given = _field(record, "rules", dict)
    with located("the rules"):
        rules = Rules(
            rows=_field(given, "rows", int, "the rules"),
            cols=_field(given, "cols", int, "the rules"),
            mines=_field(given, "mines", int, "the rules"),
            first_click=_field(given, "first_click", str, "the rules"),
        )
    mines = _optional(record, "mines", list)
    board = None if mines is None else _board_from(mines, rules)
    first = first_reveal(moves)
    if (board is None) != (first is None) and (board is None or record.get("seed") is not None):
        raise FormatError("the record must list its mines if, and only if, they have been dealt")
    with located("the seed"):
        return recorded_game(rules, board, first, _optional(record, "seed", int))


def _board_from(mines: list[Any], rules: Rules) -> Board:
    if len(mines) != rules.mines:
        raise FormatError(f"the rules say {rules.mines} mines, but {len(mines)} are listed")
    cells = [_cell_from(mine, "the mines") for mine in mines]
    return board_of(rules.rows, rules.cols, cells, "the mines")


def _move_from(item: object, place: str) -> Move:
    if not isinstance(item, dict):
        raise FormatError(f"{place} must be an object")
    name = _field(item, "action", str, place)
    if name not in [action.value for action in Action]:
        raise FormatError(f"{place}: {quote(name)} is not reveal, flag, unflag or chord")
    with located(place):
        return Move(
            Action(name),
            _cell_from(item.get("cell"), place),
            reason=_optional(item, "reason", str, place) or "",
            risk=_optional(item, "risk", float, place),
            at_random=_optional(item, "at_random", bool, place) or False,
        )


def _cell_from(value: object, place: str) -> Cell:
    if not isinstance(value, list) or list(map(type, value)) != [int, int]:
        raise FormatError(f"{place}: a cell is [row, col], two whole numbers")
    return value[0], value[1]


def _field(record: dict[str, Any], key: str, kind: type[_T], place: str = "the record") -> _T:
    value = _optional(record, key, kind, place)
    if value is None:
        raise FormatError(f'"{key}" is missing from {place}')
    return value


def _optional(
    record: dict[str, Any], key: str, kind: type[_T], place: str = "the record"
) -> _T | None:
    value: _T | None = record.get(key)
    if value is None or type(value) is kind or (kind is float and type(value) is int):
        return value
    raise FormatError(f'"{key}" in {place} must be {_KINDS[kind]}')

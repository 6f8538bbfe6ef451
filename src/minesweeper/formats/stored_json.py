"""Checking stored JSON: every fault in the text, or in a field's type, is a clear error."""

import json
from typing import Any, TypeVar

from minesweeper.core.position import Position, position_from_rows
from minesweeper.core.rules import Rules
from minesweeper.errors import FormatError, located
from minesweeper.wording import plural, quote

_T = TypeVar("_T")
_START_SYMBOLS = frozenset("012345678HFXK")
_KINDS = {
    int: "a whole number",
    float: "a number",
    str: "text",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def parse_json(text: str) -> object:
    """Return the value of a JSON text in which no object repeats a key."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise FormatError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply to be a saved game") from None
    except FormatError:
        raise
    except ValueError:
        raise FormatError("the JSON holds a number too long for a saved game") from None


def required(record: dict[str, Any], key: str, kind: type[_T], place: str = "the record") -> _T:
    """Return a field that must be there, and of this type."""
    value = optional(record, key, kind, place)
    if value is None:
        raise FormatError(f'"{key}" is missing from {place}')
    return value


def optional(
    record: dict[str, Any], key: str, kind: type[_T], place: str = "the record"
) -> _T | None:
    """Return a field of this type, or None if it is absent or null."""
    value: _T | None = record.get(key)
    if value is None or type(value) is kind or (kind is float and type(value) is int):
        return value
    raise FormatError(f'"{key}" in {place} must be {_KINDS[kind]}')


def rules_from(record: dict[str, Any]) -> Rules:
    """Return the rules that these fields give."""
    with located("the rules"):
        return Rules(
            rows=required(record, "rows", int, "the rules"),
            cols=required(record, "cols", int, "the rules"),
            mines=required(record, "mines", int, "the rules"),
            first_click=required(record, "first_click", str, "the rules"),
        )


def start_from(rows: list[Any], rules: Rules) -> Position:
    """Return the starting position that prints as these rows."""
    if len(rows) != rules.rows or not all(
        isinstance(row, str) and len(row) == rules.cols and _START_SYMBOLS.issuperset(row)
        for row in rows
    ):
        raise FormatError(
            f"the start must be {plural(rules.rows, 'row')} of {plural(rules.cols, 'symbol')}, "
            "each 0 to 8, H, F, X or *"
        )
    return position_from_rows(rules, rows)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise FormatError(f"the key {quote(key)} appears twice in one object")
        record[key] = value
    return record

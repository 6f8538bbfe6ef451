"""A row for each game and one for the totals, as a table or as CSV."""

import csv
import io
import re
import sys
from collections.abc import Sequence

from minesweeper.cli.review.fields import Fields
from minesweeper.helpers.wording import printable

# Each column's heading, its key and its format.
_COLUMNS = (
    ("time", "seconds", ".2f"),
    ("3BV", "solved_three_bv", ","),
    ("3BV/s", "three_bv_per_second", ".2f"),
    ("clicks", "clicks", ","),
    ("eff.", "efficiency", ".0%"),
    ("guesses", "guesses", ","),
    ("mistakes", "mistakes", ","),
)
# Where a spreadsheet would begin a formula. In many countries, a semicolon also begins a cell.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")
_NUMBER_OR_DATE = re.compile(r"[\s.($]*\d[\d\s.,:/%)eE+-]*|true|false", re.IGNORECASE)


def print_table(games: Sequence[Fields], totals: Fields) -> None:
    """Print the main figures. The names come last, where their widths disturb nothing."""
    results = ["unfinished" if game["status"] == "playing" else game["status"] for game in games]
    rows = [
        ["result", *(heading for heading, _, _ in _COLUMNS), "file"],
        *([result, *_figures(g), _name(g)] for result, g in zip(results, games, strict=True)),
        [f"{totals['won']:,} of {totals['games']:,} won", *_figures(totals), "total"],
    ]
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    for result, *figures, name in rows:
        print(result.ljust(first), *map(str.rjust, figures, widths), name, sep="  ")


def _figures(fields: Fields) -> list[str]:
    return ["-" if fields[key] is None else format(fields[key], form) for _, key, form in _COLUMNS]


def _name(game: Fields) -> str:
    return printable(f"{game['file']} ({game['player']})" if game["player"] else game["file"])


def print_csv(games: Sequence[Fields], totals: Fields) -> None:
    """Print every figure, in UTF-8."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    rows = list(map(_flat, games))
    writer = csv.DictWriter(sys.stdout, rows[0], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows([*rows, {"file": "total"} | totals])


def _flat(game: Fields) -> Fields:
    row: Fields = {}
    for key, value in game.items():
        row |= value if key == "rules" else {key: value}
    return row | {key: _as_text(game[key]) for key in ("file", "player")}


def _as_text(name: str) -> str:
    """Put an apostrophe where a spreadsheet would take a name for a formula, a number or a date."""
    name = printable(name)
    return f"'{name}" if _NUMBER_OR_DATE.fullmatch(name) else _FORMULA.sub(r"\1'", name)

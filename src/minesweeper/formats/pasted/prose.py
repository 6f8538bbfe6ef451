"""Telling rows of cells from the titles, notes and headers around them."""

import re

from minesweeper.formats.pasted.labels import is_heading
from minesweeper.formats.pasted.parts import BETWEEN_CELLS, characters_of
from minesweeper.formats.pasted.symbols import Legend

_BY = r" *[xX*\N{MULTIPLICATION SIGN}] *"
_HEADER = re.compile(rf"(\d+){_BY}(\d+)(?:(?:{_BY}| */ *)(\d+))?", re.ASCII)
_CELL_LETTERS, _LIKE_DIGITS = frozenset("hfmx"), frozenset("olizsb")
_WORDS_FOR_CELLS = re.compile(r"(?i)flag(ged)?|mine|bomb|hidden|unknown|empty|blank|safe|zero")
_NOT_PROSE = re.compile(r"\b(?:None|null|nan|NaN)\b|^\W*(?i:row)[ _]?(?=\d)")


def match_header(text: str) -> re.Match[str] | None:
    """Match a line such as ``30x16x99``. The groups are the width, the height and any total."""
    return _HEADER.fullmatch(text.strip(" \t,;\"'`"))


def is_prose(text: str, legend: Legend) -> bool:
    """Tell words from cells. A slip or two, such as the letter O for zero, is still a row."""
    if text.lstrip().startswith("3BV"):  # A line of a review, with too few letters for prose.
        return True
    rest = _NOT_PROSE.sub("", text)
    for symbol in sorted(legend.given, key=len, reverse=True):
        rest = rest.replace(symbol, "")
    foreign = {char for char in set(rest.lower()) if char.isalpha()} - _CELL_LETTERS
    enough = 3 if "".join(foreign).isascii() else 2
    return len(foreign) >= enough and not foreign <= _LIKE_DIGITS and not is_heading(text)


def is_row_with_a_remark(text: str, rows: list[str]) -> bool:
    """Return whether a line of prose starts or ends with a full row of the grid's symbols."""
    grid = [characters_of(row) for row in rows]
    cell = "[0-8" + re.escape("".join(set().union(*grid))) + "]"
    more = max(*map(len, grid), 1) - 1
    row = re.compile(rf"{cell}(?:{BETWEEN_CELLS}*{cell}){{{more},}}(?!\w)")
    return bool(row.match(text.strip()) or row.match(text.strip()[::-1]))


def is_row_with_a_word(text: str, neighbor: str, rows: list[str]) -> bool:
    """Return whether a line of prose is laid out like the row beside it: ``0,1,H,H,flag``."""
    delimiter = re.search(r"[,;|\t]", neighbor.strip())
    spaced = not delimiter and " " in neighbor.strip()
    undelimited = r"\S+" if spaced else r"^[A-Z][a-z]+|[a-gi-z][a-z]+|."
    piece = rf"[^{delimiter[0]}]+" if delimiter else undelimited
    cells, model = (re.findall(piece, line.strip()) for line in (text, neighbor))
    symbols = set("012345678").union(*map(characters_of, rows))
    is_cell = [
        (symbol := cell.strip(" \"'")) in symbols or bool(_WORDS_FOR_CELLS.fullmatch(symbol))
        for cell in cells
    ]
    if len(cells) == len(model) > 1 and " " not in cells:
        # Among words, one is often a digit: Level 2.
        half = sum(is_cell) >= len(cells) / 2 and (is_cell[0] or len(cells) > 2)
        return half if spaced else any(is_cell)
    return any(is_cell[:1]) and sum(is_cell) > max(len(cells), len(model) - 1) / 2

"""Boards and positions that travel as one line: Tatham's game ids, share codes and links."""

import re
from itertools import groupby
from string import ascii_letters, digits
from urllib.parse import parse_qs

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules, check_size
from minesweeper.errors import FormatError, located
from minesweeper.formats.grid_text import Table, is_prose
from minesweeper.puzzles.puzzle import is_game_id, parse_game_id
from minesweeper.wording import plural, quote

_PTTACG_SIZES = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}

_BASE_62 = ascii_letters + digits
# In an analysis link, each symbol has digits of its own, in which the length of a run is written.
# I is a hidden cell that is known to be a mine, and O a flag that may be wrong.
_RUN_DIGITS = {
    "0": "abcdefghij",
    "1": "klmnopq",
    "2": "rstuv",
    "3": "wxyzA",
    "4": "BCDE",
    "5": "FGH",
    "6": "IJK",
    "7": "L",
    "8": "M",
    "I": "NOPQ",
    "H": "RSTUVWXYZ0",
    "F": "12345678",
    "O": "9",
}
_SYMBOL_OF = {digit: symbol for symbol, own in _RUN_DIGITS.items() for digit in own}


def is_code(text: str) -> bool:
    """Return whether a text is meant as a code or a link, sound or not."""
    return is_game_id(text) or is_analysis_link(text) or {"b", "m"} <= _query(text).keys()


def is_analysis_link(text: str) -> bool:
    """Return whether a text is meant as one of JSMinesweeper's links to a position."""
    return "analysis" in _query(text)


def code_in(table: Table) -> str | None:
    """Return the code or link in a text that has no grid.

    Raises:
        FormatError: If it has several, or only a link of another kind.
    """
    text = "\n".join(line.text for line in table.lines)
    if is_code(text):
        return text
    lines = (line.text.strip("`> ") for line in table.written)
    if not all(not line or is_prose(line, table) or is_code(line) for line in lines):
        return None
    words = [word.strip(".,;:!") for word in re.findall(r"""[^\s<>()\[\]"'`*]+""", text)]
    codes = [word for word in dict.fromkeys(words) if re.search("[:=#%]", word) and is_code(word)]
    if len(codes) > 1:
        raise FormatError(f"there are {len(codes):,} codes or links: give one at a time")
    if not codes and (link := next(filter(is_address, words), None)):
        raise FormatError(
            f"the link {quote(link)} holds no board, and nothing is downloaded: save the file, or "
            "use a PTTACG link, an analysis link of JSMinesweeper or a game id of Tatham's Mines"
        )
    return codes[0] if codes else None


def is_address(text: str) -> bool:
    """Return whether a text is a web address."""
    return re.match(r"(?i)https?://", text) is not None


def parse_layout_code(code: str) -> tuple[Board, Cell | None]:
    """Return the layout of a PTTACG link or a Tatham game id, and its start if it has one."""
    if is_game_id(code):
        return parse_game_id(code)
    query = _query(code)
    if not {"b", "m"} <= query.keys():
        raise FormatError("an analysis link holds a position, not a layout: read it as a position")
    cols, rows = _pttacg_size(query["b"])
    if stranger := re.search("[^0-9a-v]", query["m"]):
        raise FormatError(f"{quote(stranger[0])} has no place among the mines of a PTTACG link")
    cells = rows * cols
    if len(query["m"]) != (expected := (cells + 4) // 5):
        raise FormatError(
            f"a {cols}x{rows} PTTACG link has {plural(expected, 'character')} after m=, "
            f"but this has {len(query['m']):,}: copy it again"
        )
    bits = "".join(f"{int(digit, 32):05b}" for digit in query["m"])
    if "1" in bits[cells:]:
        raise FormatError("the PTTACG link's last character runs past the board: copy it again")
    mines = [divmod(index, cols) for index in range(cells) if bits[index] == "1"]
    return Board(rows=rows, cols=cols, mines=mines), None


def parse_analysis_link(link: str) -> Position:
    """Return the position in one of JSMinesweeper's analysis links."""
    code = _query(link)["analysis"]
    if stranger := re.search("[^a-zA-Z0-9]", code):
        raise FormatError(f"{quote(stranger[0])} has no place in an analysis link: copy it again")
    if len(code) <= 8:
        raise FormatError("the analysis link is cut short: copy it again")
    cols, rows, mines = (_number(part, _BASE_62) for part in (code[:2], code[2:4], code[4:8]))
    with located("the analysis link"):
        rules = Rules(rows=rows, cols=cols, mines=mines, first_click=FirstClick.UNPROTECTED)
    symbols = dict(zip(rules.cells(), _expanded(code[8:], rules), strict=True))
    numbers = {cell: int(symbol) for cell, symbol in symbols.items() if symbol.isdigit()}
    for mine in (cell for cell, symbol in symbols.items() if symbol in "FI"):
        for cell in numbers.keys() & rules.neighbors(mine):
            numbers[cell] += 1  # The link has each number less these mines, for longer runs.
    with located("the analysis link"):
        return Position(rules, numbers, flags=[cell for cell in symbols if symbols[cell] in "FO"])


def _query(text: str) -> dict[str, str]:
    """Return the parameters of a text that is one link, or the part of one after its ``?``."""
    link = text.strip().replace("&amp;", "&")
    if not re.fullmatch(r"[-\w.:/?#=&%~+]*", link):
        return {}
    query = link.rpartition("?")[2].partition("#")[0]
    return {key: values[0] for key, values in parse_qs(query).items()}


def _pttacg_size(size: str) -> tuple[int, int]:
    if size in _PTTACG_SIZES:
        return _PTTACG_SIZES[size]
    if not re.fullmatch("[0-9]{2,8}", size):
        raise FormatError(
            f"b={quote(size)} is not the size of a PTTACG link: expected 1, 2, 3, or the width "
            "and then the height, such as 3020"
        )
    # Of an odd number of digits, the width has the shorter half.
    cols, rows = int(size[: len(size) // 2]), int(size[len(size) // 2 :])
    with located("the PTTACG link"):
        check_size(rows, cols)
    return cols, rows


def _number(text: str, alphabet: str) -> int:
    """Read a number whose digits are the alphabet's characters, the high one first."""
    return sum(alphabet.index(digit) * len(alphabet) ** i for i, digit in enumerate(reversed(text)))


def _expanded(code: str, rules: Rules) -> str:
    """Return a symbol for each cell, from the runs of an analysis link."""
    runs = []
    for symbol, group in groupby(code, key=_SYMBOL_OF.__getitem__):
        written, own = "".join(group), _RUN_DIGITS[symbol]
        # Twenty digits are more than any board in any base, so the rest need no arithmetic.
        runs.append((symbol, len(written) if len(own) == 1 else _number(written[:20], own)))
    if sum(length for _, length in runs) != rules.rows * rules.cols:
        raise FormatError(
            f"the analysis link's cells do not fill its {rules.cols}x{rules.rows} board: "
            "copy it again"
        )
    return "".join(symbol * length for symbol, length in runs)

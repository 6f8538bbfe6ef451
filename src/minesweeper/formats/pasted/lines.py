"""Stage 1: plain numbered lines, without what a terminal, a chat or a program wrapped them in."""

import re
import unicodedata

from minesweeper.core.rules import MAX_SIDE
from minesweeper.errors import FormatError
from minesweeper.formats.files import Line, check_length, is_binary, tidy

# Room for the largest board, with its cells quoted and its rows spaced out.
_MAX_LINES = _MAX_LINE_LENGTH = 10 * MAX_SIDE
_MAX_CHARACTERS = 3_000_000

_COLOR = re.compile(r"\x1b\[[0-9;]*m")
_EMOJI_STYLE = re.compile("[\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}\u20e3]")
_FENCE_OR_NOTE = re.compile(r"(```|~~~\w|MSG:|sep=).*|~~~")

_ROW_OF_LIST = re.compile(r"""\[([^\[\]]*)\]|["']([^"'\n]*)["']""")
_LIST_OF_ROWS = re.compile(
    r"""(?mx)
    ^\ {0,80}(?:[a-zA-Z_][\w. ]{0,40}[=:]\ ?)?(?:[\w.]{1,20}\()?        # board = np.array(
    \[\s*(?P<rows>
        (?:\[[^\[\]]*\][\s,]*)+                                         # [0, 1], [0, 1]
        | (?:["'](?!None|null)[^"'\n]{2,}["'][\s,]*)+                   # "01", "01"
    )\]
    (?:,\s*dtype=[^)\n]*)?\)?;?\ *$
    """
)
_ONE_LIST = re.compile(r"\[([^\[\]]*)\],?")


def plain(text: str) -> str:
    """Return a text with emoji digits and full-width characters as their ordinary twins."""
    return unicodedata.normalize("NFKC", _EMOJI_STYLE.sub("", text))


def lines_of(text: str) -> list[Line]:
    """Return the lines of a checked text."""
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    if all(line.text.startswith(">") for line in lines if line.text.strip()):
        lines = [Line(number, line[1:].removeprefix(" ")) for number, line in lines]  # A quotation.
    for line in (lines := _unpacked(lines)):
        if len(line.text) > _MAX_LINE_LENGTH:
            raise FormatError(f"line {line.number} is too long for a row of {MAX_SIDE:,} cells")
    return [line for line in lines if not _FENCE_OR_NOTE.fullmatch(line.text.strip())]


def checked(text: str) -> str:
    """Return a text in plain characters, and refuse one that is too large or is something else."""
    if not isinstance(text, str):
        raise TypeError(
            f"a grid is parsed from text, not {type(text).__name__}"
            + ": for rows of numbers, use Position.from_grid" * isinstance(text, list)
        )
    check_length(len(text))
    text = _COLOR.sub("", tidy(text))
    if is_binary(text):
        raise FormatError("this is binary data, not a grid of text")
    if re.match(r'\s*\{\s*"', text):
        raise FormatError("this is JSON, such as a saved game, not a grid of text")
    if len(text) > _MAX_CHARACTERS or text.count("\n") > _MAX_LINES:
        raise FormatError(f"the text is too long to be a board of up to {MAX_SIDE:,} cells a side")
    return plain(text)


def _unpacked(lines: list[Line]) -> list[Line]:
    """Give each row of a list, as Python, NumPy or JSON writes it, a line of its own."""
    text = "\n".join(line.text for line in lines)
    found = _LIST_OF_ROWS.search(text)
    if found is None:
        lists = [(line, _ONE_LIST.fullmatch(line.text.strip())) for line in lines]
        return [Line(line.number, _items(row[1])) if row else line for line, row in lists]
    first, last = (text.count("\n", 0, end) for end in found.span())
    rows, number, seen = [], 1, 0
    for row in _ROW_OF_LIST.finditer(text, *found.span("rows")):
        number, seen = number + text.count("\n", seen, row.start()), row.start()
        rows.append(Line(number, _items(row[1]) if row[2] is None else row[2]))
    return lines[:first] + rows + lines[last + 1 :]


def _items(row: str) -> str:
    """Return the items of a list between bars, with whole floats such as ``1.0`` as integers."""
    items = row.strip().removesuffix(",").split(",") if "," in row else _words(row)
    bare = (re.sub(r"(?<=\d)\.0*$", "", item.strip().strip("'\"")) for item in items)
    return f"|{'|'.join(bare)}|"


def _words(row: str) -> list[str]:
    return re.findall(r"""'[^']*'|"[^"]*"|\S+""", row)

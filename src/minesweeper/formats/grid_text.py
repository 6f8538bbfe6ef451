"""Reading a grid from text as people save and paste it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise, product
from math import gcd
from string import ascii_lowercase, digits
from typing import TypeVar

import attrs

from minesweeper.analysis.odds import analyze
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules, check_size
from minesweeper.errors import ContradictionError, FormatError, TooComplexError, located
from minesweeper.formats.codes import code_among_words, is_code
from minesweeper.formats.files import Line
from minesweeper.formats.symbols import (
    BETWEEN_CELLS,
    BLANK,
    EXPLODED,
    FLAG,
    HIDDEN,
    MINE,
    OWN_DIALECT,
    ZERO,
    Block,
    Header,
    Key,
    Legend,
    Row,
    Table,
    characters_of,
    checked,
    has_zero_and_hidden,
    how_to_say,
    keys_for,
    lines_of,
)
from minesweeper.wording import listed, plural, quote

# A corner has three neighbours, and one is on its own edge, so the clues along an edge never count
# up to 3. People do paste a pattern such as 1 2 3, but none that counts up to 5.
_PAST_CLUES, _PAST_PATTERNS = 3, 5

_OTHER_COUNTS = (
    [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))],  # As in a spreadsheet.
    [*ascii_lowercase * 2],
    [*digits, *ascii_lowercase],
    [*digits[1:], *ascii_lowercase],
    [*digits * 100],  # Only the last digit of each number.
    [*(digits[1:] + "0") * 100],
)
_NAME = r"(?i:\b(?:(?:column|col|row)[ _]?|c|r)(?=\d))"
_ROW_LABEL = re.compile(
    rf'[\s|"]*(?P<name>{_NAME})?(?P<label>\d{{1,4}}|[a-zA-Z]{{1,2}})"?'
    r"(?P<mark>[.)] | *:\t?| *[|,;\t]| +|(?=[(\[])|$)"
)


def strip_labels(block: Block) -> Iterator[Block]:
    """Yield the block without each set of labels that it may have, and then as it is."""
    for heading, labels, rest in _headings(block):
        rest = attrs.evolve(rest, column_labels=len(labels))
        rows, indent = _row_labels(rest), len(heading) - len(heading.lstrip())
        clear = bool(rows) and indent > rows[0].end("label")
        if rows and (firsts := {labels[0], rows[0]["label"]}) != {"0", "1"}:
            bare = not (block.bordered or re.search(r"[^\d ]", heading + rows[0]["mark"]))
            as_we_print = bare and firsts == {"0"}
            own, first_column = block.own or as_we_print, indent if clear else None
            yield _without(rows, attrs.evolve(rest, own=own, first_column=first_column))
        if not clear and (_reach(labels) >= _PAST_PATTERNS or re.search(_NAME, heading)):
            yield rest
    if (rows := _row_labels(block)) and _stand_apart(rows):
        yield _without(rows, block)
    if len(block.written) > 1 and _is_cropped(block.written):
        raise only_a_part(block.written[0].number)
    yield block


def is_heading(text: str) -> bool:
    """Return whether a line can only be the labels of columns, be they of a whole board or not."""
    words = _words(text)
    runs = _column_labels(text) + [words] * (len(words) > 1 and _are_consecutive(words))
    return any(_reach(run) >= _PAST_CLUES for run in runs)


def only_a_part(number: int) -> FormatError:
    """Return the error for a picture that was cut from a larger board."""
    return FormatError(
        f"line {number}: this is only part of a board, so its odds cannot be known: give the "
        "whole board, which minesweeper review --json has for each mistake"
    )


def refuse_leftover_labels(table: Table) -> None:
    """Refuse an edge that counts, as labels do, unless the text gives the grid's size."""
    block, rows = table.block, table.rows
    if (block.header and block.header.cols) or (block.column_labels and block.row_labels):
        return
    edges = {f"line {rows[end].number}": rows[end].cells for end in (0, -1)}
    edges["the first column"] = [row.cells[0] for row in rows]
    edges["the last column"] = [row.cells[-1] for row in rows]
    for place, cells in edges.items():
        counts = all(map(str.isdecimal, cells)) and any(map(_are_consecutive, (cells, cells[::-1])))
        if counts and len(cells) > 2:
            raise FormatError(
                f"{place} may be labels or cells: remove the labels, or start with a header that "
                f"gives the size, such as {len(rows[0].cells)}x{len(rows)}"
            )


def _words(text: str) -> list[str]:
    return re.findall(r'[^\s|,;"]+', re.sub(_NAME, "", text))


def _count_from_the_start(labels: Sequence[str]) -> bool:
    labels = [label.lower().lstrip("0") or "0" for label in labels]
    return bool(labels) and (
        (labels[0] in ("0", "1") and _are_consecutive(labels))
        or any(labels == run[: len(labels)] for run in _OTHER_COUNTS)
    )


def _are_consecutive(labels: Sequence[str]) -> bool:
    if all(re.fullmatch(r"\d{1,4}", label) for label in labels):
        return all(after - before == 1 for before, after in pairwise(map(int, labels)))
    return all(len(label) == 1 for label in labels) and "".join(labels).lower() in ascii_lowercase


def _reach(labels: Sequence[str]) -> int:
    """Return the highest label. A letter is as clear a sign as a high number."""
    return max(int(label[-4:]) if label.isdecimal() else _PAST_PATTERNS for label in labels)


def _column_labels(text: str) -> list[list[str]]:
    """Return the labels that a line may hold: its words, its characters, or all but a corner."""
    words = _words(text)
    if len(words) == 1 and (len(words[0]) > 1 or text.strip() == text):
        return [run for run in [list(words[0])] if len(run) > 1 and _count_from_the_start(run)]
    found = [words] * _count_from_the_start(words)
    after_corner = words[1:]
    if len(after_corner) > 2 and _count_from_the_start(after_corner):
        found += [after_corner] * (_reach(after_corner) >= _PAST_CLUES)
    return found


def _headings(block: Block) -> Iterator[tuple[str, list[str], Block]]:
    """Yield each line that may label the columns, with its labels and the rest of the block."""
    written = block.written
    found = [
        (labels, line, written[:above])
        for above, line in enumerate(written[:3])
        for labels in _column_labels(line.text)
        if all(_has_digits(written[above - place], place, labels) for place in range(1, above + 1))
    ]
    if not found and written and is_heading(written[-1].text):
        found = [(labels, written[-1], []) for labels in _column_labels(written[-1].text)]
    for labels, line, higher in found:
        repeated_below = written[-1:] if _words(written[-1].text) == _words(line.text) else []
        heading = {line, *higher, *repeated_below}
        rest = attrs.evolve(block, lines=[other for other in block.lines if other not in heading])
        if rest.written:
            yield line.text, labels, rest


def _has_digits(line: Line, place: int, units: list[str]) -> bool:
    """Return whether a line holds the tens (place 1) or hundreds of numbers written downwards."""
    first = int(units[0] == "1")
    columns = range(first, first + len(units))
    expected = "".join(str(col // 10**place % 10) for col in columns).lstrip("0")
    written = "".join(_words(line.text)).lstrip("0")
    return bool(expected) and written in (expected, "".join(dict.fromkeys(expected)))


def _starts(lines: list[Line]) -> list[re.Match[str]]:
    found = [match for line in lines if (match := _ROW_LABEL.match(line.text))]
    return found if len(found) == len(lines) else []


def _row_labels(block: Block) -> list[re.Match[str]]:
    """Return the label that starts each row, if they count the rows, upwards or downwards."""
    found = _starts(block.written)
    labels = [match["label"] for match in found]
    return found if _count_from_the_start(labels) or _count_from_the_start(labels[::-1]) else []


def _stand_apart(labels: list[re.Match[str]]) -> bool:
    """Tell row labels from a first column of clues, when no heading vouches for them."""
    if len(labels) < 2:
        return False
    if labels[0]["name"] or _reach([match["label"] for match in labels]) >= _PAST_PATTERNS:
        return True
    mark = min((match["mark"].strip(" ") or match["mark"] for match in labels), key=len)
    rests = [match.string[match.end() :].strip(" |") for match in labels]
    return all(mark not in rest and len(rest) > 1 for rest in rests)


def _without(labels: list[re.Match[str]], block: Block) -> Block:
    """Blank out the row labels, at both ends, so that the cells stay in their columns."""
    names = [match["label"] for match in labels]
    rests = [match.string[match.end() :] for match in labels]
    ends = [
        re.search(rf"(?<=[ |]){name} *$", rest) for name, rest in zip(names, rests, strict=True)
    ]
    if all(ends) and _reach(names) >= _PAST_CLUES:
        rests = [end.string[: end.start()] for end in ends if end]
        rests = [rest.rstrip().removesuffix("|") for rest in rests] if block.bordered else rests
    barred = not block.bordered and all(match["mark"].endswith("|") for match in labels)
    border = "|" * (barred and all(rest.rstrip().endswith("|") for rest in rests))
    lines = [
        Line(line.number, border.rjust(match.end()) + rest)
        for line, match, rest in zip(block.written, labels, rests, strict=True)
    ]
    return attrs.evolve(block, lines=lines, row_labels=len(labels))


def _is_cropped(lines: list[Line]) -> bool:
    """Return whether the rows and the columns are labelled, but not both from the start."""
    columns, rows = _words(lines[0].text), [match["label"] for match in _starts(lines[1:])]
    return (
        bool(rows and columns)
        and _are_consecutive(columns)
        and _are_consecutive(rows)
        and not (_count_from_the_start(columns) and _count_from_the_start(rows))
        and all(len(_words(line.text)) > len(columns) > 1 for line in lines[1:])
    )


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


# Stage 2: which lines are the grid, and which is its header.
# Titles and notes are left out. A line that might be a mistyped row never is.

_COUNT = r"(\d{1,3}(?:,\d{3})?)"
_PRINTED_RULES = re.compile(rf"\b{_COUNT} rows? x {_COUNT} columns?, {_COUNT} mines?, \w+ first")
_TOTAL = re.compile(r'"?([1-9]\d{0,5})"?[\s,;]*')


class NoGridError(FormatError):
    """A text that holds nothing but prose."""


@attrs.frozen
class Sheet:
    """A text's lines, sorted into prose and the rest."""

    lines: list[Line]
    """All but the prose."""
    rows: list[Line]
    """Those of the lines that have something on them."""
    prose: list[Line]
    header: Line | None = None
    """The one of the rows that is taken for a ``WIDTHxHEIGHT`` line."""


def sheets_of(lines: list[Line], legend: Legend) -> list[Sheet]:
    """Sort the lines: in two ways if one may be either a header or a row, the likelier first."""
    for number, text in lines:
        if re.search(r"\d +\(cropped\)\s*$", text):
            raise only_a_part(number)
    prose = [line for line in lines if is_prose(line.text, legend)]
    numbers = {line.number for line in prose}
    lines = [line for line in lines if line.number not in numbers]
    rows = [line for line in lines if characters_of(line.text)]
    if not rows:
        raise NoGridError("there is no grid: expected rows of cells, such as 01HH")
    headless = Sheet(lines, rows, prose)
    sized = next((line for line in rows if match_header(line.text)), None)
    if sized is None:
        return [headless]
    headed = Sheet(lines, rows, prose, header=sized)
    if not _may_be_a_row(sized, rows):
        return [headed]
    as_wide = len({len(row.text.strip()) for row in rows}) == 1
    return [headed, headless] if sized == rows[0] and not as_wide else [headless, headed]


def find_blocks(sheet: Sheet) -> Iterator[Block]:
    """Yield the grid's lines, and then those below its first, if that may be the mine total."""
    if sheet.header:
        yield _under_header(sheet.header, sheet)
        return
    _refuse_prose_between(sheet.rows, sheet.prose)
    first, *rest = sheet.rows
    above = [line for line in sheet.prose if line.number < first.number]
    if (header := _printed_rules(above)) is None:
        for line in above[-1:] + sheet.prose[len(above) :][:1]:
            _refuse_lookalike(line, sheet.rows)
    yield _unfolded(Block(lines=sheet.lines, header=header, own=header is not None))
    total = _TOTAL.fullmatch(first.text.strip())
    if total and rest and len(rest[0].text.strip()) != len(total[1]):  # Or else it is a row.
        lines = sheet.lines[sheet.lines.index(first) + 1 :]
        header = Header(first.number, None, None, int(total[1]))
        yield _unfolded(Block(lines=lines, header=header, last_resort=True))


def _under_header(line: Line, sheet: Sheet) -> Block:
    header, place = _header_on(line), sheet.rows.index(line)
    grid = sheet.rows[place + 1 :]
    if not grid:
        raise FormatError(f"line {line.number} is a header, but no rows follow it")
    second = next((row for row in grid if match_header(row.text)), None)
    if second and not _may_be_a_row(second, grid):
        raise FormatError(f"line {second.number} starts a second grid: give one at a time")
    symbols = set("012345678HhFf").union(*(row.text for row in grid))
    among_rows = _may_be_a_row(line, sheet.rows)
    for number, text in sheet.rows[:place]:
        cells = characters_of(text)
        like_the_grid = set(cells) <= symbols and not re.fullmatch(r"-+|\d+", cells)
        if len(cells) == header.cols and (like_the_grid or (among_rows and not is_heading(text))):
            raise FormatError(f"line {number} is a row, but the header is on line {line.number}")
    _refuse_prose_between(grid, sheet.prose)
    return _unfolded(Block(lines=sheet.lines[sheet.lines.index(line) + 1 :], header=header))


def _header_on(line: Line) -> Header:
    match = match_header(line.text)
    assert match is not None
    if any(len(digits or "") > 9 for digits in match.groups()):
        raise FormatError(f"line {line.number}: {quote(line.text)} is far too large a board")
    cols, rows = int(match[1]), int(match[2])
    with located(f"line {line.number}"):
        check_size(rows, cols)
    return Header(line.number, cols, rows, int(match[3]) if match[3] else None)


def _may_be_a_row(line: Line, rows: list[Line]) -> bool:
    """Return whether a line such as ``3*2`` or ``1x2x1`` may be cells, and not only a header."""
    cells = characters_of(line.text)
    if line != rows[0] and re.match(r" *\d+ +[X*] ", line.text):
        return True  # It may start with its label.
    if not re.fullmatch(r"[0-8xX*/]+", cells):
        return False
    if len(rows) == 1:
        return not re.search("[3-8]", cells)  # In a single row, a cell has two neighbours.
    if line == rows[0] and max(cells[0], cells[-1]) > "3":
        return False  # A corner has three.
    others = "".join(row.text for row in rows if row != line)
    return "x" not in cells or "x" in others.lower() or not re.search("[Hh?#]", others)


def _printed_rules(lines: list[Line]) -> Header | None:
    """Return the rules that a command or the move log printed, if all mention of them agrees."""
    found = {
        tuple(int(count.replace(",", "")) for count in match.groups()): number
        for number, text in lines
        if (match := _PRINTED_RULES.search(text))
    }
    if len(found) != 1:
        return None
    (rows, cols, mines), number = found.popitem()
    return Header(number, cols, rows, mines)


def _refuse_prose_between(rows: list[Line], prose: list[Line]) -> None:
    for number, text in prose:
        if rows[0].number < number < rows[-1].number:
            raise FormatError(
                f"line {number} is not a row of cells, but stands between rows: {quote(text)}: "
                "give one grid, with any words above or below it"
            )


def _refuse_lookalike(line: Line, rows: list[Line]) -> None:
    """Keep a first or last row that has words in it from passing for a title or a note."""
    texts = [row.text for row in rows]
    if is_row_with_a_remark(line.text, texts):
        raise FormatError(
            f"line {line.number} may be a row with a remark on it: keep only one of the two"
        )
    if is_row_with_a_word(line.text, texts[0 if line.number < rows[0].number else -1], texts):
        raise FormatError(
            f"line {line.number} may be a row with a word in it, {quote(line.text.strip())}: "
            "write one symbol for each cell, or remove the line"
        )


def _unfolded(block: Block) -> Block:
    """Give a line to each row of a grid that is written on one, with ``/`` between its rows."""
    number, text = block.filled[0]
    slash = " / " if text.count(" / ") == text.count("/") else "/"
    if len(block.filled) > 1 or not re.search(rf"[^/\s]{slash}", text):
        return block
    return attrs.evolve(block, lines=[Line(number, part) for part in text.split(slash)])


_BOX = "\u2500-\u257f"
_UPRIGHT = re.compile("[\u2502\u2503\u2506\u2507\u250a\u250b\u2551\N{BROKEN BAR}]")
_STROKES = re.compile(rf"[-_=~+|:\s{_BOX}]+")
_CORNERED = re.compile(r"[^\w\s|]?[-_\N{EM DASH}]{2,}[^\w\s|]?")  # Such as .----.
_ENCLOSED = re.compile(r'\|.*\||"[^"]*"')
_BOXED_CELLS = re.compile(r"([^\[]*)((?:\[[^\[\]]{1,3}\] ?){2,})\s*")


def strip_rules(lines: list[Line], legend: Legend) -> list[Line]:
    """Drop the horizontal lines of a frame or a table, and write its upright ones as ``|``.

    Dashes are cells in some notations, so a line of them stays if it might be a row.
    """
    lines = [Line(number, _barred(text)) for number, text in lines]
    texts = [text.strip() for _, text in lines if text.strip()]
    drawn = {text for text in texts if _STROKES.fullmatch(text)}
    cornered = set(filter(_CORNERED.fullmatch, texts))
    if not drawn and not cornered:
        return lines
    rows = [text for text in texts if text not in drawn and _is_surely_a_row(text, legend)]
    style = _Style(rows, set("".join(legend.given)))
    rules = set(filter(style.is_rule, drawn)) | (cornered if style.barred else set())
    return [line for line in lines if line.text.strip() not in rules]


def strip_borders(block: Block) -> Block:
    """Take off the bars or the quotes at the two ends of the rows, if every row has both.

    A bar with blanks beyond it at both ends may only set off blank cells, so it stays.
    """
    texts = [line.text for line in block.filled]
    enclosed = all(_ENCLOSED.fullmatch(text.strip()) for text in texts)
    if block.bordered or not enclosed or all(re.fullmatch(r" +\|.*\| +", text) for text in texts):
        return block
    lines = [Line(number, text.strip()[1:-1]) for number, text in block.filled]
    return attrs.evolve(block, lines=lines, bordered=True, first_column=None)


class _Style:
    """How the rows are written, which tells what cannot be one of them."""

    def __init__(self, rows: list[str], named: set[str]) -> None:
        text = "\n".join(rows)
        words = re.findall(r'[^\s|,;"]+', text)
        self.named = named
        self.characters = set(text)
        self.barred = 2 * sum("|" in row for row in rows) >= max(len(rows), 1)
        single = sum(len(word) == 1 for word in words)
        tabled = bool(rows) and all("|" in row.strip("|") for row in rows)
        self.separated = (tabled or 2 * single > len(words)) and not re.search("--|__", text)

    def is_rule(self, text: str) -> bool:
        """Return whether a line of nothing but dashes and the like cannot be a row."""
        strokes = set(text) - set("| \t")
        if strokes - self.named - set("-_+~") or (self.barred and "|" not in text):
            return True
        if self.separated and re.search("[-_~]{2}", text):
            return True
        if not self.characters or not strokes.isdisjoint(self.characters | self.named):
            return False
        spare = has_zero_and_hidden(self.characters) and (self.barred or " " not in text)
        return spare or {"+", "-"} <= strokes


def _is_surely_a_row(text: str, legend: Legend) -> bool:
    total = text.isdecimal() and not text.startswith("0")
    return not (total or match_header(text) or is_heading(text) or is_prose(text, legend))


def _barred(text: str) -> str:
    """Write the walls of a row as bars, be they box-drawing lines or brackets: ``[1][ ][2]``."""
    if boxed := _BOXED_CELLS.fullmatch(text):
        return boxed[1] + re.sub(r"\] ?\[|[\[\]]", "|", boxed[2])
    return _UPRIGHT.sub("|", text)


# Stage 4, for a grid in which a zero is a space, as minesolve and many console games print it.
# Editors add and trim spaces too. A zero opens all its neighbours, so blank space that touches a
# covered cell is only a margin.


def with_blank_zeros(block: Block, separated: bool, legend: Legend) -> Iterator[Table]:
    """Yield the grid with its spaces as cells, if it may have any such."""
    lines = [Line(number, text.rstrip("\t").replace("\t", "    ")) for number, text in block.lines]
    start, pitch = _spacing(lines) if separated else (0, 1)
    lines = [Line(number, text[start::pitch]) for number, text in lines]
    left, right = _columns(lines, block, pitch)
    lines = [Line(number, text[left:right]) for number, text in lines]
    if not (block.bordered or block.row_labels):
        lines = _without_blank_lines(lines, right - left)
    rows = [_padded(lines, index, right - left) for index in range(len(lines))]
    table = Table(block, rows, gaps=separated, spaces_as_zeros=True)
    margin = not block.width and any(all(row.cells[e] == BLANK for row in rows) for e in (0, -1))
    if legend.has_blank_zeros and not (separated or block.bordered):
        yield table
    elif ZERO in table.symbols:  # A grid that writes its zeros seldom leaves some blank.
        if not margin:
            yield attrs.evolve(table, block=attrs.evolve(block, last_resort=True))
    elif margin and (block.bordered or not legend.has_blank_zeros):
        doubt = (
            f"line {rows[0].number}: ' ' at the edge of every row may be a margin or zeros: "
            "remove it, write 0s, or start with a header that gives the size"
        )
        yield attrs.evolve(table, doubt=doubt)
    else:
        yield table


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _any_covered(cells: str) -> bool:
    """Return whether there is anything but numbers, blanks and flags, which can stop an opening."""
    return re.search(r"[^0-8 F*!]", cells) is not None


def _spacing(lines: list[Line]) -> tuple[int, int]:
    """Return the first place at which a cell may stand, and the step from one to the next."""
    places = {found.start() for line in lines for found in re.finditer(r"\S", line.text)}
    first = min(places)
    pitch = gcd(*(place - first for place in places))
    if pitch < 2:
        raise FormatError(f"line {lines[0].number}: the columns do not line up")
    return first % pitch, pitch


def _columns(lines: list[Line], block: Block, pitch: int) -> tuple[int, int]:
    """Return where the grid starts and ends within its lines."""
    texts = [line.text for line in lines if line.text.strip()]
    left, right = min(map(_indent, texts)), max(len(text.rstrip()) for text in texts)
    if (width := block.width) and width <= right - left:
        return left, right
    walled_left = any(_any_covered(text[left : left + 1]) for text in texts)
    walled_right = any(_any_covered(text[right - 1 : right]) for text in texts)
    if not walled_left:
        if width and walled_right:
            return max(right - width, 0), right
        if width and block.first_column and right - width <= block.first_column // pitch <= left:
            return block.first_column // pitch, block.first_column // pitch + width
        if block.row_labels or (width and block.bordered and len(texts[0]) != width):
            raise FormatError(f"line {lines[0].number}: the rows may start with zeros: write 0s")
        left = 0
    if not walled_right:
        right = max(right, left + width if width else min(map(len, texts)))
    return left, right


def _without_blank_lines(lines: list[Line], width: int) -> list[Line]:
    """Drop the blank lines, but keep the rows of zeros."""
    runs = [list(run) for _, run in groupby(lines, key=lambda line: not line.text.strip())]
    kept: list[Line] = []
    for index, run in enumerate(runs):
        above = runs[index - 1][-1].text if index else ""
        below = runs[index + 1][0].text if index + 1 < len(runs) else ""
        if run[0].text.strip():
            kept += run
        elif not _any_covered(above + below):
            if above and below and (short := [line for line in run if len(line.text) < width]):
                raise FormatError(
                    f"line {short[0].number} may be blank or a row of zeros: drop it, or write 0s"
                )
            kept += [line for line in run if len(line.text) == width]
    return kept


def _padded(lines: list[Line], index: int, width: int) -> Row:
    """Give back the zeros that were trimmed from the end of a row."""
    number, text = lines[index]
    near = lines[max(index - 1, 0) : index + 2]
    if len(text) < width and any(_any_covered(line.text[max(len(text) - 1, 0) :]) for line in near):
        raise FormatError(f"line {number} has {plural(len(text), 'cell')}, but others have {width}")
    return Row(number, list(text.ljust(width)))


_PADDING = " \t,;\"'`"
_MINESWEEPR = re.compile(r"[0-8.\s]*[x*][0-8.x*\s]*")  # There, any white space ends a row.
# pandas writes 1 as 1.0.
_WHOLE_FLOAT = re.compile(r"(?:(?<=[\s,;|-]\d)|(?<=^\d))\.0(?=[\s,;|]|$)")
_BRACKETS = str.maketrans("()[]", "    ")  # They point at a cell, as in 1 (2)[#].


def split_cells(block: Block, legend: Legend) -> Iterator[Table]:
    """Yield each way to split the lines into cells, the most natural first."""
    lines = block.written
    text = "\n".join(line.text.strip() for line in lines)
    if not lines:
        raise FormatError("there is no grid: expected rows of cells, such as 01HH")
    if delimiter := re.search(r"[,;|\t]", text):
        yield from _delimited(block, delimiter[0], legend)
        return
    words = [Row(number, _cells(row.translate(_BRACKETS), None)) for number, row in lines]
    spaced = any(len(row.cells) > 1 for row in words)
    separated = spaced and all(len(word) == 1 for row in words for word in row.cells)
    if legend.has_blank_zeros:
        if separated:
            last_resort = block.last_resort or ZERO not in text
            yield Table(attrs.evolve(block, last_resort=last_resort), words)
        yield from with_blank_zeros(block, separated, legend)
        return
    if spaced or block.column_labels == 1:
        yield Table(block, words)
    if not spaced:
        bare = [(number, row.strip().strip('"`')) for number, row in lines]
        yield Table(block, [Row(number, _characters(row, legend)) for number, row in bare])
    elif not separated and _MINESWEEPR.fullmatch(text):
        yield Table(block, [Row(row.number, list(word)) for row in words for word in row.cells])
    if BLANK in legend.given:
        yield Table(block, [Row(number, list(row)) for number, row in block.lines if row])
    elif "h" not in text.lower():  # With H for hidden, a zero is written, and space is a margin.
        tables = with_blank_zeros(block, separated, legend)
        yield from (table for table in tables if BLANK in table.symbols)


def _cells(text: str, delimiter: str | None) -> list[str]:
    """Split a row at a delimiter, or at white space."""
    return [cell.strip(_PADDING) or BLANK for cell in _WHOLE_FLOAT.sub("", text).split(delimiter)]


def _characters(text: str, legend: Legend) -> list[str]:
    """Split a row whose cells touch, unless it is one cell with a long name, such as ``None``."""
    return [text] if legend.is_long_symbol(text) else list(text)


def _delimited(block: Block, delimiter: str, legend: Legend) -> Iterator[Table]:
    """Split at a delimiter. Empty cells around the grid may be its margin, or cells of it."""
    lines = [line for line in block.lines if delimiter in line.text or characters_of(line.text)]
    rows = [Row(number, _cells(text, delimiter)) for number, text in lines]
    inner = _without_margin(rows, block)
    if all(len(row.cells) == 1 for row in inner) and block.width != 1:
        # Each row is in one cell of a spreadsheet.
        yield Table(block, [Row(n, _characters(cells[0], legend)) for n, cells in inner])
        return
    symbols = {cell for row in inner for cell in row.cells}
    whole = Table(block, rows, gaps=True)
    if BLANK in legend.given or (block.bordered and not has_zero_and_hidden(symbols)):
        yield whole
        return
    if BLANK not in symbols:
        yield Table(block, inner)
    indented = delimiter == "\t" and not symbols.isdisjoint("Hh")
    if BLANK in whole.symbols and not (indented and BLANK not in symbols):
        yield whole if block.width or not _has_blank_edge(rows) else _doubted(whole)


def _without_margin(rows: list[Row], block: Block) -> list[Row]:
    rows = [row for row in rows if set(row.cells) != {BLANK}]
    written = [[i for i, cell in enumerate(row.cells) if cell != BLANK] for row in rows]
    left = 0 if block.row_labels else min((places[0] for places in written), default=0)
    pairs = zip(rows, written, strict=True)
    return [Row(row.number, row.cells[left : places[-1] + 1]) for row, places in pairs]


def _has_blank_edge(rows: list[Row]) -> bool:
    edges = [rows[end].cells for end in (0, -1)]
    edges += [[row.cells[end] for row in rows] for end in (0, -1)]
    return any(set(edge) == {BLANK} for edge in edges)


def _doubted(table: Table) -> Table:
    size = f"{len(table.rows[0].cells)}x{len(table.rows)}"
    return attrs.evolve(
        table,
        doubt=f"line {table.rows[0].number}: the empty cells along an edge may be a margin or "
        f"cells: remove them, or start with a header that gives the size, such as {size}",
    )


def check_shape(table: Table) -> None:
    """Refuse a grid that is ragged, too large, or at odds with its header or its labels."""
    block, rows, header = table.block, table.rows, table.block.header
    widths = [len(row.cells) for row in rows]
    if header and header.cols and len(set(widths)) == 1:
        stated, found = (header.cols, header.rows), (widths[0], len(rows))
        if found != stated:
            raise FormatError(
                f"line {header.number}: the header says {header.cols}x{header.rows}, but the grid "
                f"is {widths[0]}x{len(rows)}" + ": the width comes first" * (found[::-1] == stated)
            )
    usual = max(dict.fromkeys(widths), key=widths.count)
    width = block.width or usual
    if odd := next((row for row in rows if len(row.cells) != width), None):
        witness = f"line {rows[widths.index(usual)].number} has"
        if block.width:
            witness = "the labels count" if block.column_labels else "the header says"
        raise FormatError(
            f"line {odd.number} has {plural(len(odd.cells), 'cell')}, but {witness} {width}"
        )
    if block.row_labels not in (None, len(rows)):
        raise FormatError(f"line {rows[0].number}: a labelled row is blank: write its cells")
    with located(f"line {rows[-1].number}"):
        check_size(len(rows), width)
    refuse_leftover_labels(table)


# A wrong reading nearly always fails at once. One that is too hard to count is taken as possible.
_BUDGET = 300_000


@attrs.frozen(slots=False)
class Reading:
    """One way to read a text: its cells, what their symbols mean, and the rules that result."""

    table: Table
    key: Key
    rules: Rules

    @cached_property
    def _symbols(self) -> dict[Cell, str]:
        rows = enumerate(self.table.rows)
        return {(row, col): symbol for row, (_, cells) in rows for col, symbol in enumerate(cells)}

    def _cells(self, meaning: str) -> list[Cell]:
        meanings = self.key.meanings
        return [cell for cell, symbol in self._symbols.items() if meanings[symbol] == meaning]

    @cached_property
    def position(self) -> Position:
        """The position that it gives."""
        values = {s: int(meaning) for s, meaning in self.key.meanings.items() if meaning.isdigit()}
        numbers = {cell: values[s] for cell, s in self._symbols.items() if s in values}
        return Position(
            self.rules, numbers, flags=self._cells(FLAG), exploded=self._cells(EXPLODED)
        )

    def breaks_an_opening(self, symbol: str) -> bool:
        """Return whether a symbol's meaning puts a covered cell beside a zero, which opens it."""
        opposite = {ZERO: HIDDEN, HIDDEN: ZERO, FLAG: ZERO}.get(self.key.meanings.get(symbol, ""))
        others = set(self._cells(opposite)) if opposite else set()
        return bool(others) and any(
            shown == symbol and not others.isdisjoint(self.rules.neighbors(cell))
            for cell, shown in self._symbols.items()
        )

    @cached_property
    def objection(self) -> str | None:
        """Why this is not a possible position, or None if it is one."""
        if self.breaks_an_opening(BLANK):
            return "a zero would touch a hidden cell"
        if self.key.meanings.get("*") == MINE and not self._shows_every_mine():
            return "the mines that it shows do not add up to the total"
        try:
            safes = analyze(self.position, budget=_BUDGET).safes
        except ContradictionError as error:
            return str(error)
        except TooComplexError:
            safes = frozenset()
        return "no move could have set off those mines" if self._is_a_false_loss(safes) else None

    @property
    def is_plausible(self) -> bool:
        """Whether it is possible, or might be if some blanks within its frame are padding."""
        return not (self.breaks_an_opening(BLANK) if self.table.block.bordered else self.objection)

    def _shows_every_mine(self) -> bool:
        return sum(symbol in "*FX" for symbol in self._symbols.values()) == self.rules.mines

    def _is_a_false_loss(self, safes: frozenset[Cell]) -> bool:
        """A game is lost on mines, within the reach of one chord, while a safe cell is hidden."""
        exploded = self.position.exploded
        return bool(exploded) and not (
            safes.isdisjoint(exploded)
            and all(max(axis) - min(axis) <= 2 for axis in zip(*exploded, strict=True))
            and len(exploded) <= self.rules.mines < len(self.position.hidden)
        )

    @property
    def rank(self) -> tuple[bool, bool]:
        """Of two readings that both hold, one with a lower rank wins."""
        table = self.table
        as_printed = table.own and self.key.dialect == OWN_DIALECT
        # Where dots alone are hidden, a blank is a zero: minesolve has no other way to write one.
        keeps_blanks = table.symbols - set("12345678") == {".", BLANK} and not table.gaps
        return table.block.last_resort, not (as_printed or keeps_blanks)


def readings_of(table: Table, legend: Legend, mines: int | None) -> Iterator[Reading]:
    """Yield a table with each set of meanings that its symbols may have."""
    if table.symbols == {"*", "."} and legend == Legend() and not table.own:
        raise FormatError(
            "a grid of * and . is a layout of mines, not a position: read it as a board"
        )
    keys = keys_for(table, legend)
    check_shape(table)
    header = table.block.header
    with located(f"line {header.number}" if header else "the mine total"):
        rules = Rules(
            rows=len(table.rows),
            cols=len(table.rows[0].cells),
            mines=_mine_total(header, mines),
            first_click=FirstClick.UNPROTECTED,
        )
    readings = [Reading(table, key, rules) for key in keys]
    for symbol in _only_in_outer_lines(table, legend):
        if all(reading.breaks_an_opening(symbol) for reading in readings):
            raise FormatError(
                f"line {table.place_of(symbol)[0]}: {quote(symbol)} may be a frame or cells: "
                "remove it, or start with a header that gives the size"
            )
    yield from readings


def _mine_total(header: Header | None, given: int | None) -> int:
    """Return the total that the header or the caller gives. They must agree."""
    if header is None or header.mines is None:
        if given is None:
            raise FormatError(
                "the mine total is missing: start with a header such as 30x16x99, "
                "or give it apart (--mines)"
            )
        return given
    if given not in (None, header.mines):
        raise FormatError(
            f"line {header.number}: the header gives a mine total of {header.mines}, not {given}"
        )
    return header.mines


def _only_in_outer_lines(table: Table, legend: Legend) -> Iterator[str]:
    """Yield each symbol that may be a frame: it fills some outer rows or columns, and no more."""
    if legend.dialect or table.block.width or table.block.row_labels:
        return
    for symbol in sorted(table.symbols & set("-_*#.") - legend.given.keys()):
        rows = [row.cells for row in table.rows]
        inner_rows = _inside(rows, symbol)
        inner_columns = _inside(list(zip(*inner_rows, strict=True)), symbol)
        if not any(symbol in column for column in inner_columns):
            yield symbol


def _inside(lines: Sequence[Sequence[str]], symbol: str) -> list[Sequence[str]]:
    """Return the lines without the first and the last, where those are nothing but a symbol."""
    ends = (0, len(lines) - 1)
    return [line for i, line in enumerate(lines) if i not in ends or set(line) != {symbol}]


def only_position(readings: list[Reading]) -> Position:
    """Return the one position that the text can be.

    If no reading is a possible position, one that needed no guess is taken as it stands.
    """
    first = readings[0]
    plain = all(r.position == first.position and not r.table.doubt for r in readings)
    if plain and any(reading.key.certain for reading in readings):
        return first.position  # Most texts need no analysis.
    held = [reading for reading in readings if reading.objection is None] or [
        reading for reading in readings if reading.key.certain and not reading.table.doubt
    ]
    if not held:
        raise _impossible(first)
    for reading in readings:
        if reading.table.doubt and reading.is_plausible:
            raise FormatError(reading.table.doubt)
    best = min(reading.rank for reading in held)
    held = [reading for reading in held if reading.rank == best]
    if rival := next((r for r in held if r.position != held[0].position), None):
        raise _ambiguous(held[0], rival, held)
    return held[0].position


def _impossible(reading: Reading) -> FormatError:
    table, meanings = reading.table, reading.key.meanings
    if table.doubt:
        return FormatError(table.doubt)
    guessed = (s for s in sorted(meanings) if not s.isdigit())
    symbol = max(guessed, key=lambda s: (meanings[s] == ZERO, meanings[s] == HIDDEN))
    line, cell = table.place_of(symbol)
    place = f"cell {cell} is empty" if symbol == BLANK else f"{quote(symbol)} may be zero or hidden"
    return FormatError(
        f"line {line}: {place}, and no reading is a possible position ({reading.objection}): "
        f"correct the grid or the total, or {how_to_say(symbol, meanings[symbol])}"
    )


def _ambiguous(one: Reading, other: Reading, all_held: list[Reading]) -> FormatError:
    meanings = one.key.meanings
    differing = [
        s for s in sorted(meanings) if other.key.meanings.get(s, meanings[s]) != meanings[s]
    ]
    if one.table.rows != other.table.rows or not differing:
        sizes = [f"{reading.rules.cols}x{reading.rules.rows}" for reading in (one, other)]
        return FormatError(
            f"line {min(one.table.rows[0].number, other.table.rows[0].number)}: the grid may be "
            f"{sizes[0]} or {sizes[1]}: start with a header that gives the size and the total, "
            f"such as {sizes[0]}x{one.rules.mines}"
        )
    symbol = min(differing, key=one.table.place_of)
    both = [r.key.meanings[symbol].replace(ZERO, "zero") for r in (one, other)]
    dialects = list(dict.fromkeys(r.key.dialect for r in all_held if r.key.dialect))
    return FormatError(
        f"line {one.table.place_of(symbol)[0]}: {quote(symbol)} can be read as {both[0]} or as "
        f"{both[1]}: {how_to_say(symbol, ZERO if 'zero' in both else HIDDEN)}"
        + (f", or name the dialect, {listed(dialects, 'or')}" if dialects else "")
    )


# Reading a grid from text as people save and paste it.
# The stages, each in its own module:
# 1. `lines`: clean the text, and number its lines.
# 2. `block` and `prose`: find the lines of the grid, and its header.
# 3. `frames` and `labels`: strip what is drawn and written around the cells.
# 4. `cells` and `blanks`: split the lines into cells, and check the grid's shape.
# 5. `symbols`: say what each symbol may mean.
# 6. `readings`: choose the one position that the text can be.
# A stage that cannot tell two ways apart does not guess: `3*2` may be a header or a row, so it
# passes on both. Later stages drop those that do not work. The one exception to the order is that
# ruled lines go first, since they would hide where the block ends.

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def read_grid_or_code(
    text: str, legend: Legend, finish: Callable[[Table], Iterable[_Out]]
) -> list[_Out] | str:
    """Return what ``finish`` makes of each table that the text may hold, or else its code or link.

    Raises:
        FormatError: If there is neither. The fault is that of the most natural way to read it.
    """
    text = checked(text)
    if is_code(text):
        return text
    try:
        return _read_grid(text, legend, finish)
    except NoGridError:
        if code := code_among_words(text):
            return code
        raise


def _read_grid(text: str, legend: Legend, finish: Callable[[Table], Iterable[_Out]]) -> list[_Out]:
    faults: list[FormatError] = []
    sheets = sheets_of(strip_rules(lines_of(text), legend), legend)
    blocks = _attempt(find_blocks, sheets, faults)
    # A frame may be drawn around the labels, or within them.
    blocks = map(strip_borders, _attempt(strip_labels, map(strip_borders, blocks), faults))
    tables = _attempt(lambda block: split_cells(block, legend), blocks, faults)
    if results := list(_attempt(finish, tables, faults)):
        return results
    raise faults[0]


def _attempt(
    stage: Callable[[_In], Iterable[_Out]], inputs: Iterable[_In], faults: list[FormatError]
) -> Iterator[_Out]:
    """Run a stage on each input, and note its faults. Being lazy keeps them in order."""
    for each in inputs:
        try:
            yield from stage(each)
        except FormatError as fault:
            faults.append(fault)

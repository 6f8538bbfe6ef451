"""The ways in which a pasted text can be cut into rows of symbols.

A text passes the :data:`STAGES` in turn, and no stage guesses. ``3*2`` may be a header or a row, so
both tables go on, and a later stage drops the one that does not work. ``symbols.py`` then gives the
symbols their meanings, and chooses among what is left. A position is *possible* if some layout of
mines fits it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, product
from math import gcd
from string import ascii_lowercase, digits
from typing import Literal, NamedTuple

import attrs
from attrs import evolve

from minesweeper.core.rules import MAX_SIDE, check_size
from minesweeper.errors import FormatError, located
from minesweeper.formats.files import Line
from minesweeper.wording import plural, quote

Kind = Literal["position", "fragment", "board"]
BLANK = " "
"""The symbol of a cell in which nothing is written."""
TOO_LONG = f"the text is too long to be a board of up to {MAX_SIDE:,} cells a side"
_MAX_LINES = _MAX_LINE_LENGTH = 10 * MAX_SIDE
_BETWEEN_CELLS = ' \t,;|"'
_NO_GRID = "there is no grid: expected rows of cells, such as 01HH"
_PART = (
    "this is only part of a board: give the whole board, or read it as a fragment, with no total"
)


class Header(NamedTuple):
    """What the line with this number says of the size and the mine total."""

    number: int = 0
    cols: int | None = None
    rows: int | None = None
    mines: int | None = None


@attrs.frozen(slots=False, kw_only=True)
class Table:
    """One way to cut up a text. Each stage fills in more of it."""

    kind: Kind
    dialect: str | None
    given: Mapping[str, str]  # The meanings that the caller or a dialect has settled.
    lines: Sequence[Line]
    cells: Sequence[Sequence[str]] = ()  # The symbols on each of the lines.
    header: Header = attrs.field(factory=Header)
    listed: bool = False  # The rows come from a list, so they have no labels.
    ruled: bool = False  # Horizontal lines were drawn.
    framed: bool = False  # Each row stood between two bars, so its ends are known.
    labelled_rows: bool = False
    labelled_cols: int | None = None
    first_column: int = 0  # Where in a line the first column's label stands, if that is known.
    own: bool = False  # It is laid out as the library prints a position.
    blank: str | None = None  # Set if blanks are cells: to "0" if they are zeros, or else to BLANK.
    guessed: bool = False  # Drop it unless it is a possible position.
    doubt: str | None = None  # Refuse the text with this message, if it is a possible position.
    refusal: str | None = None  # Refuse the text with this message, if its symbols make sense.

    @property
    def written(self) -> list[Line]:
        """The lines that have more on them than delimiters."""
        return [line for line in self.lines if line.text.strip(_BETWEEN_CELLS)]

    @property
    def size(self) -> str:
        """The width and height of its cells, as in a header."""
        return f"{len(self.cells[0])}x{len(self.cells)}"

    @property
    def width(self) -> int | None:
        """The number of columns, if a header or labels give it."""
        return self.header.cols or self.labelled_cols

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Every symbol that it uses, or would use."""
        return frozenset([BLANK] if self.blank else []).union(*self.cells)

    def only(self, rows: Iterable[int]) -> "Table":
        """Return the table with only the rows that have these indexes."""
        lines, cells = zip(*((self.lines[row], self.cells[row]) for row in rows), strict=True)
        return evolve(self, lines=lines, cells=cells)

    def is_written_in(self, characters: str) -> bool:
        """Return whether its lines have no other characters, apart from their margins."""
        return set(characters).issuperset("".join(line.text.strip() for line in self.lines))

    def place_of(self, symbol: str) -> tuple[int, int]:
        """Return the line on which a symbol first appears, and its cell's number from 1."""
        pairs = zip(self.lines, self.cells, strict=True)
        places = ((line.number, row.index(symbol) + 1) for line, row in pairs if symbol in row)
        return next(places, (self.lines[0].number, 1))  # A blank may have been trimmed.


# Stage 1: quotations, lists, and the horizontal lines of frames.

_VERTICAL_LINE = re.compile("[\u2502\u2503\u2506\u2507\u250a\u250b\u2551\N{BROKEN BAR}]")
_HORIZONTAL_LINE = re.compile(r"[-_=~+|:\s\u2014\u2500-\u257f]+|[.'`][-_]{2,}[.'`]")
_FENCE_OR_NOTE = re.compile(r"(```|~~~\w|MSG:|sep=).*|~~~")
_BOXED_CELLS = re.compile(r"([^\[]*)((?:\[[^\[\],]{1,3}\] ?){2,})\s*")  # [1][ ][2]
_ROW = r"\[[^\[\]]*\]|\{[^{}:]*\}|\([^(),]*,[^(),]*,[^()]*\)"  # A pair is more often a cell.
_STRING = r"""["'](?!None|null)[^"'\n]{2,}["']"""
_LIST_OF_ROWS = re.compile(
    rf"""(?mx)^\ {{0,80}}(?:[a-zA-Z_][\w.\[\] ]{{0,40}}[=:]\ ?)?(?:[\w.]{{1,20}}\()?  # a = array(
    [\[{{(]\s*(?P<rows>(?:(?:{_ROW})[\s,]*)+|(?:{_STRING}[\s,]*)+)[\]}})]
    (?:,\s*dtype=[^)\n]*)?\)?;?[ \t]*$"""
)
_ONE_LIST = re.compile(r"\[([^\[\]]*)\],?")


def _unpack(table: Table) -> Iterator[Table]:
    """Undo a quotation, and give each row of a list a line of its own, with bars for commas."""
    lines = table.lines
    if all(text.startswith(">") for _, text in lines if text.strip()):
        lines = [Line(number, text[1:].removeprefix(" ")) for number, text in lines]
    text = "\n".join(line.text for line in lines)
    if found := _LIST_OF_ROWS.search(text):
        first, last = (text.count("\n", 0, end) for end in found.span())
        rows, number, seen = [], 1, 0
        for row in re.compile(f"({_ROW})|{_STRING}").finditer(text, *found.span("rows")):
            number, seen = number + text.count("\n", seen, row.start()), row.start()
            rows.append(Line(number, _items(row[0][1:-1]) if row[1] else f"|{row[0][1:-1]}|"))
        lines, listed = [*lines[:first], *rows, *lines[last + 1 :]], True
    else:
        lists = {n: _items(one[1]) for n, t in lines if (one := _ONE_LIST.fullmatch(t.strip()))}
        lines = [Line(number, lists.get(number, text)) for number, text in lines]
        listed = bool(lists)
    if len(lines) > _MAX_LINES or any(len(line.text) > _MAX_LINE_LENGTH for line in lines):
        raise FormatError(TOO_LONG)
    lines = [Line(n, _barred(t)) for n, t in lines if not _FENCE_OR_NOTE.fullmatch(t.strip())]
    if "(cropped)" in text and table.kind != "fragment":
        raise FormatError(_PART)
    yield evolve(table, lines=lines, listed=listed)


def _items(row: str) -> str:
    words = r"""'[^']*'|"[^"]*"|\S+"""
    items = row.strip().removesuffix(",").split(",") if "," in row else re.findall(words, row)
    bare = (re.sub(r"(?<=\d)\.0*$", "", item.strip().strip("'\"")) or BLANK for item in items)
    return f"|{'|'.join(bare)}|"


def _barred(text: str) -> str:
    """Write the walls of a row as bars, be they box-drawing lines or brackets."""
    if boxed := _BOXED_CELLS.fullmatch(text):
        return boxed[1] + re.sub(r"\] ?\[|[\[\]]", "|", boxed[2])
    return _VERTICAL_LINE.sub("|", text.replace("(cropped)", ""))


def _drop_horizontal_lines(table: Table) -> Iterator[Table]:
    """Drop the lines of a frame. Dashes that may also be a row of cells are tried both ways."""
    texts = [line.text.strip() for line in table.written if not table.listed]
    drawn = set(filter(_HORIZONTAL_LINE.fullmatch, texts))
    others = (text for text in texts if drawn and text not in drawn and not is_prose(text, table))
    rows = [text for text in others if not (_size_on(text) or _is_heading(text))]
    cells = set(table.given).union(*rows)
    rules = _unlike_rows(drawn, rows, cells)
    unsure = {text for text in drawn - rules if text.strip(_BETWEEN_CELLS)[0] not in cells}
    kept = [line for line in table.lines if line.text.strip() not in rules]
    yield evolve(table, lines=kept, ruled=bool(rules))
    if unsure:
        yield evolve(table, lines=[x for x in kept if x.text.strip() not in unsure], ruled=True)
    tabled = [line for line in table.lines if "|" in line.text]
    if len(tabled) > 2 and not _words(tabled[0].text) and tabled[1].text.strip() in drawn:
        # In Markdown, an empty first row may be there only because a table needs a heading.
        yield evolve(table, lines=[line for line in kept if line not in tabled[:2]], ruled=True)


def _unlike_rows(drawn: set[str], rows: list[str], cells: set[str]) -> set[str]:
    """Return the drawn lines that have other strokes, bars or spacing than the rows have."""
    barred = [re.sub(r"[^|]", " ", row) for row in rows if "|" in row]
    shapes = set(barred) if 2 * len(barred) >= len(rows) else set()
    words = [_words(re.sub(_WORD_SYMBOL, "0", row)) for row in rows]
    spaced = bool(rows) and not any(len(w) > 2 or w in ("--", "__") for row in words for w in row)
    return {
        text
        for text in drawn
        if set(text) - set("-_| \t") - cells
        or (shapes and re.sub(r"[^|]", " ", text) not in shapes)
        or (spaced and max(map(len, words)) > 2 and re.search("--|__", text))
    }


def _words(text: str) -> list[str]:
    return re.findall(r'[^\s|,;"]+', _LABEL_PREFIX.sub("", text))


# Stage 2: the grid and its header. Titles and notes go, but not a line that may be a mistyped row.

_BY = r" *[xX*\N{MULTIPLICATION SIGN}] *"
_SIZE = re.compile(rf"(\d+){_BY}(\d+)(?:(?:{_BY}| */ *)(\d+))?", re.ASCII)
_TOTAL = re.compile(r'"?([1-9]\d{0,5})"?[\s,;]*')
_COUNT = r"(\d{1,3}(?:,\d{3})?)"
_PRINTED_RULES = re.compile(rf"\b{_COUNT} rows? x {_COUNT} columns?, {_COUNT} mines?, \w+ first")
_NOT_PROSE = re.compile(r"\b(?:None|null|nan|NaN|[Tt]rue|[Ff]alse)\b|^\W*(?i:row)[ _]?(?=\d)")


def is_prose(text: str, table: Table) -> bool:
    """Tell words from cells. A slip or two, such as the letter O for zero, is still a row."""
    rest = _NOT_PROSE.sub("", text)
    for symbol in sorted(table.given, key=len, reverse=True):
        rest = rest.replace(symbol, "")
    foreign = set().union(*re.findall(r"[^\W\d_]{2,}", rest.lower())) - set("hfmx")
    if len(foreign) < (3 if "".join(foreign).isascii() else 2) or foreign <= set("olizsb"):
        return text.lstrip().startswith("3BV")  # A line of a review.
    return not (_is_heading(text) or (table.listed and text.startswith("|")))


def _find_grid(table: Table) -> Iterator[Table]:
    """Yield the grid's lines, under each header that they may have."""
    prose = {line for line in table.lines if is_prose(line.text, table)}
    table = evolve(table, lines=[line for line in table.lines if line not in prose])
    if not (rows := table.written):
        raise FormatError(_NO_GRID)
    sized = next((line for line in rows if _size_on(line.text)), None)
    as_cells = r"\s*[0-3][0-8\sxX*]*" if len(rows) > 1 else r"[0-2\sxX*]*"  # By their neighbours.
    if sized != rows[0] or re.fullmatch(as_cells, rows[0].text):
        header = _printed_rules([line for line in prose if line.number < rows[0].number])
        whole = evolve(table, header=header, own=bool(header.cols), guessed=bool(sized))
        if not (sized and _prose_fault(whole, prose)):
            yield _without_prose(whole, prose)
    if sized:
        yield _without_prose(_below(_header_on(sized, rows), table), prose)
    total = _TOTAL.fullmatch(rows[0].text.strip())
    if total and not sized and len(rows) > 1 and len(rows[1].text.strip()) != len(total[1]):
        yield _without_prose(_below(Header(rows[0].number, mines=int(total[1])), table), prose)
    size = re.fullmatch(r"([1-9]\d{0,3}) ([1-9]\d{0,3})", rows[0].text.strip())
    if size and table.kind == "board" and len(rows) > 1:  # As in the programming exercise.
        header = Header(rows[0].number, rows=int(size[1]), cols=int(size[2]))
        yield _without_prose(_below(header, table), prose)


def _size_on(text: str) -> re.Match[str] | None:
    return _SIZE.fullmatch(text.strip(" \t,;\"'`"))


def _header_on(line: Line, rows: list[Line]) -> Header:
    size, place = _size_on(line.text), rows.index(line)
    assert size is not None
    if any(len(part or "") > 9 for part in size.groups()):
        raise FormatError(f"line {line.number}: {quote(line.text)} is far too large a board")
    header = Header(line.number, int(size[1]), int(size[2]), int(size[3]) if size[3] else None)
    with located(f"line {line.number}"):
        check_size(int(size[2]), int(size[1]))
    if line == rows[-1]:
        raise FormatError(f"line {line.number} is a header, but no rows follow it")
    for number, text in rows[place + 1 + int(size[2]) :]:  # Within the grid, 2x3x4 may be a row.
        if re.fullmatch(r"\d+x\d+x(?:[4-9]|\d\d+)", text.strip()):
            raise FormatError(f"line {number} starts a second grid: give one at a time")
    symbols = set("012345678HF").union(*(row.text for row in rows[place + 1 :]))
    for number, text in rows[:place]:
        if len(cells := "".join(_words(text))) == header.cols and not symbols.isdisjoint(cells):
            raise FormatError(f"line {number} is a row, but the header is on line {line.number}")
    return header


def _printed_rules(lines: list[Line]) -> Header:
    """Return the rules that a command or the move log printed, if all mention of them agrees."""
    found = {match.groups(): n for n, text in lines if (match := _PRINTED_RULES.search(text))}
    if len(found) != 1:
        return Header()
    counts, number = found.popitem()
    rows, cols, mines = (int(count.replace(",", "")) for count in counts)
    return Header(number, cols, rows, mines)


def _below(header: Header, table: Table) -> Table:
    return evolve(table, header=header, lines=[x for x in table.lines if x.number > header.number])


def _without_prose(table: Table, prose: set[Line]) -> Table:
    """Check that no row was taken for prose, and unfold a grid written as ``01H/01H``."""
    if fault := _prose_fault(table, prose):
        raise FormatError(fault)
    (number, text), *others = table.written
    if others or not re.search(r"[^/\s] ?/", text):
        return table
    slash = " / " if text.count(" / ") == text.count("/") else "/"
    return evolve(table, lines=[Line(number, part) for part in text.split(slash)])


def _prose_fault(table: Table, prose: set[Line]) -> str | None:
    rows = table.written
    above = sorted(line for line in prose if line.number < rows[0].number)
    below = sorted(line for line in prose if line.number > rows[-1].number)
    if between := sorted(prose.difference(above, below)):
        return (
            f"line {between[0].number} is not a row of cells, but stands between rows: "
            f"{quote(between[0].text)}: give one grid, with any words above or below it"
        )
    symbols = set("012345678").union(*("".join(_words(row.text)) for row in rows))
    nearest = [(line, rows[0]) for line in above[-1:]] + [(line, rows[-1]) for line in below[:1]]
    for (number, text), row in [] if table.header.rows else nearest:
        words, model = _words(text), _words(row.text)
        marks = "".join("c" * len(word) if set(word) <= symbols else "w" for word in words)
        full = "c" * max(len("".join(model)), 2)
        if marks.startswith(full) or marks.endswith(full):
            return f"line {number} may be a row with a remark on it: keep only one of the two"
        if len(words) == 1:  # The word touches the cells.
            alike = set(words[0][:2]) <= symbols or set(words[0][-2:]) <= symbols
        elif re.search("[,;|\t]", row.text.strip()) and " " not in text.strip().replace(", ", ","):
            alike = len(words) == len(model)
        else:
            cells = sum(set(word) <= symbols for word in words)
            alike = abs(len(words) - len(model)) < 2 and cells >= max(len(words) / 2, 2)
        if alike:
            return (
                f"line {number} may be a row with a word in it, {quote(text.strip())}: "
                "write one symbol for each cell, or remove the line"
            )
    return None


# Stage 3: labels, and the sides of a frame.

# Clues along an edge of a whole board never count 0 1 or 1 2 from a corner. A fragment's may, and
# so may a typing slip, but not as far as this.
_SURELY_A_LABEL = 5
_LABEL_PREFIX = re.compile(r"(?i:\b(?:(?:column|col|row)[ _]?|c|r)(?=\d))")
_ROW_LABEL = re.compile(
    rf'[\s|"]*(?:{_LABEL_PREFIX.pattern})?(?P<label>\d{{1,4}}|[a-zA-Z]{{1,2}})"?'
    r"(?P<mark>[.)] | *:\t?| *[|,;\t]| +|(?=[(\[])|$)"
)
_AS_PRINTED = "012345678HFKX"
_LABEL_SERIES = (
    [*map(str, range(MAX_SIDE + 1))],
    [*digits * 101],  # Only the last digit of each number.
    ["", *ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))],  # A spreadsheet's.
    [*digits, *ascii_lowercase],
)


def _counts_from(labels: Sequence[str]) -> int | None:
    """Return the number from which labels count, where A is 1, or None if they do not count."""
    labels = [label.lower().lstrip("0") or "0" for label in labels[: MAX_SIDE + 1]]
    for count in _LABEL_SERIES if labels else ():
        start = count.index(labels[0]) if labels[0] in count else 0
        if count[start : start + len(labels)] == labels:
            return start
    return None


def _highest(labels: Sequence[str]) -> int:
    """Return the highest label. A letter is as clear a sign as a high number."""
    return max(int(label[-4:]) if label.isdecimal() else _SURELY_A_LABEL for label in labels)


def _column_labels(text: str) -> list[list[str]]:
    """Return the labels that a line may hold: its words, its characters, or all but a corner."""
    words = _words(text)
    runs = [list(words[0])] if len(words) == 1 else [words]
    runs += [words[1:]] if len(words) > 3 and _counts_from(words[1:]) in (0, 1) else []
    return [run for run in runs if _counts_from(run) is not None]


def _is_heading(text: str) -> bool:
    return any(len(run) > 1 and _highest(run) > 2 for run in _column_labels(text))


def _strip_labels(table: Table) -> Iterator[Table]:
    """Yield the table without each set of labels that it may have, and then as it is."""
    table = _inside_bars(table)
    if table.listed:
        yield table
        return
    least = 0  # How far labels along only one side must count. Plain texts seldom have any.
    if not table.header.cols and table.kind == "board":
        least = 2 if table.is_written_in("01 \t,;|") else 0
    elif not table.header.cols and table.is_written_in(_AS_PRINTED):
        least = _SURELY_A_LABEL
    for heading, labels, rest in _headings(table):
        has_corner = "".join(labels) != "".join(_words(heading))
        if rows := _row_labels(rest):
            yield from _strip_both(heading, labels, has_corner, rows, rest)
        if (
            _counts_from(labels) in (0, 1)
            and len(labels) > 1
            and _highest(labels) >= least
            and not has_corner
        ):
            yield _inside_bars(rest)
    rows = _row_labels(table)
    if len(rows) > 1 and _lowest(rows) < 2 and _highest([row["label"] for row in rows]) >= least:
        yield _without_row_labels(rows, table)
    yield table


def _strip_both(
    heading: str, labels: list[str], has_corner: bool, rows: list[re.Match[str]], table: Table
) -> Iterator[Table]:
    """Yield a table with labelled rows and columns. Unless both start alike, it is a crop."""
    starts = {_counts_from(labels) or 0, _lowest(rows)}
    is_whole = max(starts) < 2 and (
        len(starts) == 1 or not (labels[0] + rows[0]["label"]).isdecimal()
    )
    if is_whole or (len(rows) > 1 and len(labels) > 1 and not has_corner):
        is_bare = not (table.framed or re.search(r"[^\d ]", heading + rows[0][0]))
        own = table.own or (is_bare and starts != {1} and _words(heading) == labels)
        column = heading.index(labels[0]) + len(labels[0]) - 1
        column = column if column > rows[0].end("label") else 0
        doubt = None if is_whole or table.kind == "fragment" else _PART
        yield _without_row_labels(rows, evolve(table, first_column=column, own=own, doubt=doubt))


def _lowest(rows: list[re.Match[str]]) -> int:
    return min(_counts_from([rows[end]["label"]]) or 0 for end in (0, -1))


def _headings(table: Table) -> Iterator[tuple[str, list[str], Table]]:
    """Yield each line that may label the columns, with its labels and the rest of the table."""
    written = table.written
    for index in dict.fromkeys([*range(min(3, len(written) - 1)), len(written) - 1]):
        line, is_last = written[index], index == len(written) - 1
        higher = [] if is_last else written[:index]  # The tens and hundreds, written downwards.
        if not all(re.fullmatch(r"[\d\s]+", text) for _, text in higher):
            continue
        repeated = [other for other in written[-1:] if _words(other.text) == _words(line.text)]
        heading = {line, *higher, *repeated}
        rest = evolve(table, lines=[other for other in table.lines if other not in heading])
        for labels in _column_labels(line.text) if rest.written else ():
            if not higher or ("0" in labels[1:] and "9" in labels) or _row_labels(rest):
                yield line.text, labels, evolve(rest, labelled_cols=len(labels))


def _row_labels(table: Table) -> list[re.Match[str]]:
    """Return the label that starts each row, if they count the rows, upwards or downwards."""
    found = [match for line in table.written if (match := _ROW_LABEL.match(line.text))]
    names = [match["label"] for match in found]
    counts = _counts_from(names) is not None or _counts_from(names[::-1]) is not None
    return found if counts and len(found) == len(table.written) else []


def _without_row_labels(labels: list[re.Match[str]], table: Table) -> Table:
    """Blank out the row labels, at both ends, so that the cells stay in their columns."""
    rests = [match.string[match.end() :] for match in labels]
    names = [match["label"] for match in labels]
    ends = [re.search(rf"[ |,;\t]{n} *$", rest) for n, rest in zip(names, rests, strict=True)]
    if all(ends) and _highest(names) > 2:
        keep_bar = not table.framed and "|" in labels[0]["mark"]
        rests = [end.string[: end.start() + keep_bar] for end in ends if end]
    barred = all("|" in match["mark"] for match in labels)
    bar = "|" * (barred and not table.framed and all(r.rstrip().endswith("|") for r in rests))
    lines = [
        Line(line.number, bar.rjust(match.end()) + rest)
        for line, match, rest in zip(table.written, labels, rests, strict=True)
    ]
    if table.framed:  # The labels were within it, so it still shows where only barred rows start.
        return evolve(table, lines=lines, labelled_rows=True, framed=all("|" in r for r in rests))
    return _inside_bars(evolve(table, lines=lines, labelled_rows=True))


def _inside_bars(table: Table) -> Table:
    """Take off the bars or the quotes at the two ends of the rows, if every row has both."""
    lines = [Line(number, text.strip()) for number, text in table.lines if text.strip()]
    if table.framed or not all(re.fullmatch(r'\|.*\||"[^"]*"', text) for _, text in lines):
        return table
    is_indented = all(text.startswith(" ") and text.count("|") > 2 for _, text in table.written)
    if is_indented and not (table.ruled or table.labelled_rows):
        return table  # The outer bars may only set off blank cells.
    return evolve(table, lines=[Line(n, t[1:-1]) for n, t in lines], framed=True, first_column=0)


# Stage 4: cells, which are simple to find unless a blank is one of them.

_WHOLE_FLOAT = re.compile(r"(?<![^\s,;|-])(\d)(?:\.0+|(?:\.0+)?[eE]\+00)(?![^\s,;|])")  # As 1.0.
_BRACKETS = str.maketrans("()[]", "    ")  # They point at a cell, as in 1 (2)[#].
_WORD_SYMBOL = r"None|null|nan|NaN|[Tt]rue|[Ff]alse|\d\d?%"
_LONG_SYMBOL = re.compile(rf"{_WORD_SYMBOL}|(?:^|\s)(?:-1|1[12])(?:\s|$)")


def _split(table: Table) -> Iterator[Table]:
    """Yield each way to split the lines into cells, the most natural first."""
    text = "\n".join(line.text.strip() for line in table.written)
    if not text:
        raise FormatError(_NO_GRID)
    if delimiter := re.search(r"[,;|\t]", text):
        yield from _split_at(delimiter[0], table)
        return
    indents = [len(line.text) - len(line.text.lstrip(" \t([")) for line in table.written]
    if not _needs_its_spaces(table, text, indents):
        yield from _split_into_words(table, text)
    if "0" not in text or table.framed or BLANK in table.given:
        yield from _split_by_column(table)
        if table.written[0].number == 1 and indents[0] == 0 < min(indents[1:], default=0):
            # str.strip may have taken the first line's indent.
            restored = Line(1, " " * min(indents[1:]) + table.written[0].text)
            yield from _split_by_column(evolve(table, lines=[restored, *table.lines[1:]]))


def _needs_its_spaces(table: Table, text: str, indents: list[int]) -> bool:
    """Return whether spaces must be cells: they have a meaning, fill a frame or stagger rows."""
    if BLANK in table.given and not (table.given[BLANK] == "0" and "0" in text):
        return True
    if "0" in text or _LONG_SYMBOL.search(text):
        return False
    fills_a_frame = table.framed and len({len(line.text) for line in table.lines}) == 1
    is_staggered = len(set(indents[1:])) > 1 and "h" not in text.lower()
    return fills_a_frame or is_staggered


def _split_into_words(table: Table, text: str) -> Iterator[Table]:
    """Take each word for a cell or, if each row is one word, each character."""
    lines = table.written
    words = [_cells(line.text.translate(_BRACKETS), None) for line in lines]
    cells_touch = max(map(len, words)) == 1
    if not cells_touch or table.labelled_cols == 1:
        yield evolve(table, lines=lines, cells=words)
    if cells_touch:
        yield evolve(table, lines=lines, cells=_characters(words, table))
    elif re.fullmatch(r"[0-8.x*]{2,}( [0-8.x*]{2,})+", text):  # minesweepr's rows, on one line.
        yield evolve(table, lines=lines * len(words[0]), cells=[*map(list, words[0])])


def _cells(text: str, delimiter: str | None) -> list[str]:
    cells = _WHOLE_FLOAT.sub(r"\1", text).split(delimiter)
    return [cell.strip(" \t,;\"'`") or BLANK for cell in cells]


def _characters(rows: list[list[str]], table: Table) -> list[list[str]]:
    """Split rows whose cells touch, unless one is a cell with a long name, such as ``None``."""
    return [[w] if w in table.given or re.fullmatch(_WORD_SYMBOL, w) else list(w) for [w] in rows]


def _filled(row: Sequence[str]) -> list[int]:
    """Return the indexes of the cells that are not blank."""
    return [index for index, cell in enumerate(row) if cell != BLANK]


def _split_at(delimiter: str, table: Table) -> Iterator[Table]:
    """Split at a delimiter. Empty cells around the grid may be its margin, or cells of it."""
    rows = [_cells(line.text, delimiter) for line in table.lines]
    if table.framed:
        yield evolve(table, cells=rows)
        return
    left = min((index for row in rows for index in _filled(row)), default=0)
    inner = [row[left : filled[-1] + 1] for row in rows if (filled := _filled(row))]
    if len(inner) != len(table.written):
        raise FormatError(_NO_GRID)
    if max(map(len, inner)) == 1 and table.width != 1:  # A row in each cell of a spreadsheet.
        yield evolve(table, lines=table.written, cells=_characters(inner, table))
    elif BLANK not in table.given and not any(BLANK in row for row in inner):
        yield evolve(table, lines=table.written, cells=inner)

    rows_with_cells = [row for row in rows if row != [BLANK]]
    intact = len(set(map(len, rows_with_cells))) == 1
    if delimiter == "\t":  # Editors trim tabs, so only one that is left shows that none was.
        intact &= any(row[-1] == BLANK for row in rows_with_cells)
    writes_zeros = any("0" in row for row in rows) and BLANK not in table.given
    for blank in [BLANK] if table.kind == "board" or writes_zeros else ["0", BLANK]:
        if intact or (delimiter == "\t" and (blank == "0" or table.kind == "board")):
            yield from _with_blanks(evolve(table, cells=rows, blank=blank), intact, delimiter)


def _split_by_column(table: Table) -> Iterator[Table]:
    """Take every first, second, third or fourth character for a cell, even if it is a space."""
    texts = [text.rstrip("\t").expandtabs(4) for _, text in table.lines]
    places = {found.start() for text in texts for found in re.finditer(r"\S", text)}
    first, last = min(places), max(places)
    equally_long = len({len(text) for text in texts if text}) == 1
    blank = "0" if table.kind != "board" and table.given.get(BLANK, "0") == "0" else BLANK
    spacing = gcd(*(place - first for place in places))
    steps = [step for step in (4, 3, 2, 1) if spacing % step == 0]
    if blank == "0" and spacing and "0" not in "".join(texts):
        steps = steps[:1]  # A number touches a covered cell, so the closest symbols show the step.
    for step in steps:
        if not table.framed:
            start, padded = first % step, texts
            intact = equally_long and any(text.endswith(" ") for text in texts)
            if table.width and 0 < table.first_column <= first:  # The labels show the columns.
                start, intact = table.first_column + (first - table.first_column) % step, True
                length = start + (table.width - 1) * step + 1
                padded = [text.rstrip().ljust(length) for text in texts]
            cells = [list(text[start::step]) for text in padded]
            yield from _with_blanks(evolve(table, cells=cells, blank=blank), intact, " ")
        elif equally_long:  # Spaces within the bars may be padding, or cells.
            most_padding = 0 if table.listed else min(first, len(texts[0]) - last - 1, 3)
            for padding in range(most_padding + 1):
                start, end = padding + (first - padding) % step, len(texts[0]) - padding
                yield evolve(table, cells=[list(text[start:end:step]) for text in texts])


# Stage 4, continued: how far a grid with blank cells reaches.
#
# Editors trim blanks and add them, so the text shows only the *core* of such a grid for sure: the
# smallest rectangle that holds every symbol. Each size that the grid may have is yielded. Most fail
# later, since a zero cannot touch a hidden cell. The lines are *intact* if they are equally long
# and some end in a blank, which shows that nothing was trimmed there.


class Sides(NamedTuple):
    """A count or a truth value for each side of the core."""

    top: int
    bottom: int
    left: int
    right: int


def _with_blanks(table: Table, intact: bool, delimiter: str) -> Iterator[Table]:
    """Cut a table down to its core, and yield each grid that the core may be part of."""
    can_be_trimmed = delimiter in " \t"
    if not can_be_trimmed:  # A row of blanks would have kept its delimiters.
        table = table.only(i for i, line in enumerate(table.lines) if line.text.strip())
    rows, lines = table.cells, table.lines
    filled = [index for index, row in enumerate(rows) if _filled(row)]
    columns = {index for row in rows for index in _filled(row)}
    top, bottom = (0, len(rows)) if table.labelled_rows else (filled[0], filled[-1] + 1)
    left, right = min(columns), max(columns) + 1
    above, below, after = top, len(rows) - bottom, max(map(len, rows)) - right
    cells = [[*row[left:right], *[BLANK] * (right - max(len(row), left))] for row in rows]

    # The sides on which the grid may have more blanks than the text shows.
    is_named = BLANK in table.given
    ends_in_blank = is_named and intact and lines[bottom - 1].text.endswith(" ")
    lost_rows = can_be_trimmed and not ends_in_blank
    unsure = Sides(lost_rows, lost_rows, can_be_trimmed and not is_named, not intact)
    if not is_named and not any(BLANK in cells[index] for index in filled):  # The core has none.
        if not _may_have_outer_blanks(table, has_margin=left > 0 or after > 0):
            return
        if table.kind == "board":  # The text's last line end is no sign of a row.
            unsure = Sides(above > 0, below > 1, False, False)
        elif "." not in table.symbols:  # Only dots suggest blank zeros, as minesolve writes them.
            is_tall = len(filled) > 1
            unsure = Sides(above > 0, below > 0, unsure.left and is_tall, unsure.right and is_tall)

    is_ragged = len(set(map(len, rows))) > 1
    table = evolve(table, cells=cells, guessed=table.guessed or is_ragged or not is_named)
    if not intact and _may_have_shifted(table.only(filled)):
        table = _doubting_blanks(table)
    above, below = (sum(bool(text) for _, text in end) for end in (lines[:top], lines[bottom:]))
    for core in _cores(table, range(top, bottom), filled, intact):
        yield from _extents(core, Sides(above, below, left, after), unsure, intact)


def _may_have_outer_blanks(table: Table, has_margin: bool) -> bool:
    """Return whether blank cells may lie around a core that has none within it."""
    symbols = table.symbols - {BLANK}
    if table.kind == "board":
        return len(symbols) == 1
    if table.given or not symbols.isdisjoint("HhU"):  # Programs that write these write zeros too.
        return False
    # What is written of a fragment is a true piece in any case, and a won game prints with no H.
    is_whole = table.kind == "fragment" or (symbols <= set("012345678FfK") and not has_margin)
    return bool(table.width) or not is_whole


def _may_have_shifted(table: Table) -> bool:
    """Return whether a row may have lost blank zeros at its start, as with ``str.strip``."""
    rows, first_line, starts = table.cells, table.lines[0], [row[0] for row in table.cells]
    suspects = range(len(rows))
    if BLANK in starts:  # The lines were not stripped one by one, but the whole text may have been.
        suspects = range(1 if first_line.number == 1 else 0)
    is_narrow = len(rows[0]) < (table.width or 0) and not first_line.text.startswith(" ")
    short = [i for i in suspects if starts[i] != BLANK and (is_narrow or rows[i][-1] == BLANK)]
    # A lost zero would touch these three cells, so all must be open.
    return any(set(starts[max(i - 1, 0) : i + 2]) <= set("12345678 ") for i in short)


def _cores(table: Table, span: range, filled: list[int], intact: bool) -> Iterator[Table]:
    """Yield the core with any empty lines as rows of blanks, and then with them as mere gaps."""
    steps = {later - row for row, later in pairwise(filled)}
    is_solid = table.labelled_rows or (intact and all(table.lines[row].text for row in span))
    if is_solid or steps <= {1}:
        yield table.only(span)
        return
    height = table.header.rows
    yield table.only(span) if height else _doubting_blanks(table.only(span))
    if height in (None, len(filled)) or 1 not in steps:
        is_sure = max(steps) == 2 or height == len(filled)
        yield table.only(filled) if is_sure else _doubting_blanks(table.only(filled))


def _extents(core: Table, margins: Sides, unsure: Sides, intact: bool) -> Iterator[Table]:
    """Yield a core with blanks around it. ``margins`` counts the blanks that the text shows."""
    rows = core.cells
    edges = rows[0], rows[-1], [row[0] for row in rows], [row[-1] for row in rows]
    is_closed = [core.blank == "0" and "H" in map(core.given.get, edge) for edge in edges]
    is_named = BLANK in core.given and not core.labelled_rows
    height = len(rows) if core.labelled_rows else core.header.rows
    paddings, open_sides = [], []
    for sides, size, written in ((0, 1), height, len(rows)), ((2, 3), core.width, len(rows[0])):
        shown = [margins[side] for side in sides]
        if size is None:  # A margin is cells only if the caller says what a blank means.
            paddings.append([[margins[s] if is_named and not is_closed[s] else 0 for s in sides]])
            open_sides += [s for s in sides if unsure[s] or (margins[s] and not is_named)]
        elif intact and sum(shown) <= size - written:
            paddings.append([shown])
        else:  # If the missing cells fit on either side, the text is ambiguous.
            missing = size - written
            paddings.append([[0, missing], [missing, 0]] if missing > 0 else [[0, 0]])
    for down, across in product(*paddings):
        yield _padded(core, *down, *across)
        for side in open_sides:  # If one more line of blanks is possible there, so is any number.
            wider = [*down, *across]
            wider[side] += 1
            yield _padded(_doubting_blanks(core), *wider)


def _padded(table: Table, above: int, below: int, before: int, after: int) -> Table:
    rows = [[BLANK] * before + [*row] + [BLANK] * after for row in table.cells]
    blanks, lines = [BLANK] * len(rows[0]), table.lines
    lines = [*[lines[0]] * above, *lines, *[lines[-1]] * below]
    return evolve(table, lines=lines, cells=[blanks] * above + rows + [blanks] * below)


def _doubting_blanks(table: Table) -> Table:
    header = f", or start with a header that gives the size, such as {table.size}"
    doubt = (
        f"line {table.lines[0].number}: the grid may be {table.size}, or have more blank cells, "
        "which were trimmed or look like a margin: write a symbol in every cell"
    )
    return evolve(table, guessed=True, doubt=doubt if table.header.cols else doubt + header)


# Stage 5: the shape.


def _check_shape(table: Table) -> Iterator[Table]:
    """Refuse a grid that is ragged, too large, at odds with its header, or edged with labels."""
    header, lines, rows = table.header, table.lines, table.cells
    widths = [len(row) for row in rows]
    usual = max(dict.fromkeys(widths), key=widths.count)
    if header.cols and len(set(widths)) == 1 and (usual, len(rows)) != (header.cols, header.rows):
        advice = ": the width comes first" * ((len(rows), usual) == (header.cols, header.rows))
        raise FormatError(
            f"line {header.number}: the header says {header.cols}x{header.rows}, but the grid is "
            f"{usual}x{len(rows)}{advice}"
        )
    width = table.labelled_cols or table.width or usual
    for (number, _), count in zip(lines, widths, strict=True):
        if count != width:
            source = "the labels count" if table.labelled_cols else "the header says"
            source = source if table.width else f"line {lines[widths.index(usual)].number} has"
            raise FormatError(f"line {number} has {plural(count, 'cell')}, but {source} {width}")
    with located(f"line {lines[-1].number}"):
        check_size(len(rows), width)
    yield (
        table
        if header.cols or table.listed or table.kind == "board"
        else _noting_label_like_edges(table)
    )


def _noting_label_like_edges(table: Table) -> Table:
    """Note an outer row or column that counts up from 0 or 1, as labels do."""
    rows, lines = table.cells, table.lines
    width, height = len(rows[0]), len(rows)
    across, down = rows[0][1:], [row[0] for row in rows[1:]]
    if (
        rows[0][0] == BLANK
        and len(across) > 2
        and {_counts_from(across), _counts_from(down)} <= {0, 1}
    ):
        raise FormatError(f"line {lines[0].number} labels the columns")
    edges = [] if table.labelled_cols else [(f"line {lines[i].number}", rows[i]) for i in (0, -1)]
    for name, end in [] if table.labelled_rows else [("first", 0), ("last", -1)]:
        column = [row[end] for row in rows]
        edges += [(f"the {name} column", column), (f"the {name} column", column[::-1])]
    for name, edge in edges:
        if len(edge) < 2 or _counts_from(edge) not in (0, 1):
            continue
        less = f"{width}x{height - 1}" if name.startswith("line") else f"{width - 1}x{height}"
        why = (
            f"{name} may be labels or clues, so the grid may be {less} or {table.size}: "
            "start with a header that gives one of these sizes"
        )
        if _highest(edge) >= _SURELY_A_LABEL:
            raise FormatError(why)
        if table.is_written_in(_AS_PRINTED):
            return evolve(table, guessed=table.guessed or len(edge) > 2)
        return evolve(table, doubt=why) if table.blank else evolve(table, refusal=why)
    return table


STAGES = _unpack, _drop_horizontal_lines, _find_grid, _strip_labels, _split, _check_shape
"""Each takes a table, and yields the tables that it may become or raises a FormatError."""

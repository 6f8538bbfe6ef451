"""Stage 4: a block's lines as rows of symbols, in a rectangle."""

import re
from collections.abc import Iterator

import attrs

from minesweeper.core.rules import check_size
from minesweeper.errors import FormatError
from minesweeper.formats.files import located
from minesweeper.formats.pasted.blanks import with_blank_zeros
from minesweeper.formats.pasted.labels import refuse_leftover_labels
from minesweeper.formats.pasted.parts import BLANK, Block, Row, Table, characters_of
from minesweeper.formats.pasted.symbols import ZERO, Legend, has_zero_and_hidden
from minesweeper.helpers.wording import plural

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

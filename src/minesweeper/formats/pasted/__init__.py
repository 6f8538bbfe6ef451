"""Reading a grid from text as people save and paste it.

The stages, each in its own module:

1. ``lines``: clean the text, and number its lines.
2. ``block`` and ``prose``: find the lines of the grid, and its header.
3. ``frames`` and ``labels``: strip what is drawn and written around the cells.
4. ``cells`` and ``blanks``: split the lines into cells, and check the grid's shape.
5. ``symbols``: say what each symbol may mean.
6. ``readings``: choose the one position that the text can be.

A stage that cannot tell two ways apart does not guess: ``3*2`` may be a header or a row, so it
passes on both. Later stages drop those that do not work. The one exception to the order is that
ruled lines go first, since they would hide where the block ends.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from minesweeper.errors import FormatError
from minesweeper.formats.links import code_among_words, is_code
from minesweeper.formats.pasted.block import NoGridError, find_blocks, sheets_of
from minesweeper.formats.pasted.cells import split_cells
from minesweeper.formats.pasted.frames import strip_borders, strip_rules
from minesweeper.formats.pasted.labels import strip_labels
from minesweeper.formats.pasted.lines import checked, lines_of
from minesweeper.formats.pasted.parts import Table
from minesweeper.formats.pasted.symbols import Legend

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

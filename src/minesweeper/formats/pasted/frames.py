"""Stage 3: the lines that are drawn around and between the cells."""

import re

import attrs

from minesweeper.formats.files import Line
from minesweeper.formats.pasted.labels import is_heading
from minesweeper.formats.pasted.parts import Block
from minesweeper.formats.pasted.prose import is_prose, match_header
from minesweeper.formats.pasted.symbols import Legend, has_zero_and_hidden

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

"""Wording that every layer shares: counts, lists, percentages and wrapped lines."""

import re
from collections.abc import Collection, Iterable, Sequence
from textwrap import wrap


def percent(chance: float) -> str:
    """Write a chance so that only a certainty reads as 0% or 100%.

    >>> from minesweeper.render import percent
    >>> percent(0.125), percent(1e-9), percent(0)
    ('12.5%', '<0.1%', '0%')
    """
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 0.001:
        return "<0.1%"
    return ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def plural(count: int, noun: str) -> str:
    """Write a count with its noun, which must take a plain "s".

    >>> from minesweeper.render import plural
    >>> plural(1, "mine"), plural(2000, "mine")
    ('1 mine', '2,000 mines')
    """
    return f"{count:,} {noun}" + "s" * (count != 1)


def listed(things: Iterable[object], word: str = "and") -> str:
    """Write one or more things as a list: ``a, b and c``."""
    *most, last = map(str, things)
    return f"{', '.join(most)} {word} {last}" if most else last


def printable(text: str) -> str:
    r"""Escape line breaks and control codes, so that a user's text stays one line of text.

    >>> from minesweeper.render import printable
    >>> print(printable("two\nlines"))
    two\nlines
    """
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


WIDTH = 80
"""The columns that every terminal has."""


def wrapped(text: str, width: int) -> list[str]:
    """Break text into lines, but never within a cell's name, such as ``(3, 4)``."""
    glue = "\N{NO-BREAK SPACE}"
    lines = wrap(re.sub(r"(?<=\d,) (?=\d+\))", glue, text), width)
    return [line.replace(glue, " ") for line in lines]


def quote(value: object, limit: int = 40) -> str:
    """Show a piece of a file in a message: short, and with no control codes."""
    text = str(value)
    return "'" + printable(text[:limit]) + ("...'" if len(text) > limit else "'")


def table(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> str:
    """Lay rows out in columns two spaces apart. Those numbered in ``right`` align to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    specs = [f"{'>' if column in right else '<'}{width}" for column, width in enumerate(widths)]
    return "\n".join("  ".join(map(format, row, specs)).rstrip() for row in rows)

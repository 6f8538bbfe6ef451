"""Laying out sentences that name cells."""

import re
from textwrap import wrap

WIDTH = 80
"""The columns that every terminal has."""


def wrapped(text: str, width: int) -> list[str]:
    """Break text into lines, but never within a cell's name, such as ``(3, 4)``."""
    glue = "\N{NO-BREAK SPACE}"
    lines = wrap(re.sub(r"(?<=\d,) (?=\d+\))", glue, text), width)
    return [line.replace(glue, " ") for line in lines]

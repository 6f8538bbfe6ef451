"""Wording that every layer shares."""

from collections.abc import Iterable


def percent(chance: float) -> str:
    """Write a chance so that only a certainty reads as 0% or 100%.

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

    >>> print(printable("two\nlines"))
    two\nlines
    """
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)

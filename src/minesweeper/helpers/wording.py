"""Wording that every layer shares."""

from collections.abc import Iterable


def percent(chance: float) -> str:
    """Write a chance so that only a certainty reads as 0% or 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 0.001:
        return "<0.1%"
    return ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def plural(count: int, noun: str) -> str:
    """Write a count with its noun: ``1 mine``, ``2 mines``."""
    return f"{count:,} {noun}" + "s" * (count != 1)


def listed(things: Iterable[object], word: str = "and") -> str:
    """Write one or more things as a list: ``a, b and c``."""
    *most, last = map(str, things)
    return f"{', '.join(most)} {word} {last}" if most else last


def printable(text: str) -> str:
    """Escape line breaks and control codes, so that a user's text stays one line of text."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)

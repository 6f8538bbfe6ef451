"""The colours that every picture shares, as ``#rrggbb``."""

from itertools import pairwise

INK, MUTED, PAPER, GAP = "#1e293b", "#64748b", "#f6f8fb", "#dfe5ee"
HIDDEN, RED, FLAG = "#b2bfd3", "#ef4b55", "#c9182b"
HIGHLIGHT, BEST = "#9333ea", "#0b57d0"
NUMBERS = (INK, "#1d5fd0", "#1a7f37", "#cf222e", "#5b2fb3", "#8f3a0d", "#0b7a85", INK, "#5b6778")
GROUPS = ("#d9480f", "#087f5b", "#c2188b", "#1e293b", "#a16207")

_SAFE, _MINE = "#4ed39a", "#e8737f"
# Most guesses are between 5% and 35%, so the scale changes fastest there.
_HEAT = (
    (0.0, (196, 238, 196)),
    (0.12, (236, 243, 176)),
    (0.25, (254, 223, 148)),
    (0.5, (251, 180, 116)),
    (1.0, (243, 137, 120)),
)


def heat(chance: float) -> str:
    """Return the colour for a chance of a mine. The two certainties stand apart from the scale."""
    if chance in (0, 1):
        return _MINE if chance else _SAFE
    (low, cool), (high, warm) = next(ends for ends in pairwise(_HEAT) if chance <= ends[1][0])
    share = (chance - low) / (high - low)
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(cool, warm, strict=True)).hex()

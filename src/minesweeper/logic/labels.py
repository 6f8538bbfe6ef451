"""Labels: whatever hashable things stand for cells, such as letters, hexagons or graph nodes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Set
from numbers import Integral
from operator import index, lt
from typing import Any

from typing_extensions import TypeVar

from minesweeper.core.grid import Cell
from minesweeper.errors import IllegalMoveError
from minesweeper.helpers.wording import printable

Label = TypeVar("Label", bound=Hashable, default=Cell)
"""What stands for a cell. Unless an annotation says otherwise, it is ``(row, col)``."""


def as_label(label: Any) -> Any:
    """Return the label itself, or a plain tuple for coordinates in a list or from NumPy."""
    if type(label) is tuple and len(label) == 2 and type(label[0]) is type(label[1]) is int:
        return label
    try:
        if type(label) is tuple:
            label = tuple(map(_without_numpy, label))
        elif isinstance(label := _without_numpy(label), list | Iterator):
            label = tuple(map(index, label))
        hash(label)
    except TypeError:
        raise IllegalMoveError(
            f"a cell is (row, col) or another hashable label, not {label!r}"
        ) from None
    return label


def as_labels(labels: Iterable[Any]) -> frozenset[Any]:
    """Return the labels as a set, refusing one bare cell, which would pass for two labels."""
    if type(labels) is tuple and len(labels) == 2 and all(isinstance(n, Integral) for n in labels):
        row, col = labels
        raise IllegalMoveError(
            f"({row}, {col}) could be one cell or two labels: "
            f"write {{({row}, {col})}} or {{{row}, {col}}}"
        )
    return frozenset(map(as_label, labels))


def natural_order(labels: Set[Label]) -> list[Label] | None:
    """Return the labels sorted, or None if ``<`` does not put them in one order."""
    try:
        ordered: list[Any] = sorted(labels)
        # Sets as labels sort without an error, but in an order that depends on their hashes.
        return ordered if all(map(lt, ordered, ordered[1:])) else None
    except TypeError:
        return None


def in_order(labels: Set[Label]) -> list[Label]:
    """Return any labels in an order for printing, which does not depend on their hashes."""
    if ordered := natural_order(labels):
        return ordered
    by_type: defaultdict[str, set[Label]] = defaultdict(set)
    for label in labels:
        by_type[type(label).__name__].add(label)
    return [
        label
        for _, alike in sorted(by_type.items())
        for label in natural_order(alike) or sorted(alike, key=as_code)
    ]


def as_code(label: object) -> str:
    """Return a label's ``repr``, with the members of any set in order."""
    if type(label) is frozenset and label:
        return f"frozenset({{{', '.join(map(as_code, in_order(label)))}}})"
    if type(label) is tuple:
        return f"({', '.join(map(as_code, label))}{',' * (len(label) == 1)})"
    return repr(label)


def as_text(label: object) -> str:
    """Return a label as people write it: ``A``, or ``(0, 1)``."""
    return printable(as_code(label) if isinstance(label, tuple | frozenset) else str(label))


def _without_numpy(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value

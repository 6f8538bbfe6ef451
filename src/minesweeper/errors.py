"""The library's errors. Each also has a builtin base, so plain ``except ValueError`` works."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


class MinesweeperError(Exception):
    """The root of every error that the library raises on purpose."""


class RulesError(MinesweeperError, ValueError):
    """A size, mine count, seed or layout that the rules do not allow."""


class IllegalMoveError(MinesweeperError, ValueError):
    """A cell off the board, or a move after the end. The game is left as it was."""


class ContradictionError(MinesweeperError, ValueError):
    """No layout of mines fits what is known. A mistyped or misread digit is the usual cause."""

    def __init__(self, message: str, cells: Iterable[Any] = ()) -> None:
        super().__init__(message)
        self.cells = frozenset(cells)
        """A small set of the open cells whose numbers clash, with each other or with the total."""


class TooComplexError(MinesweeperError, RuntimeError):
    """An exact answer would take more work than the budget allows."""


class FormatError(MinesweeperError, ValueError):
    """A file or text that is broken, ambiguous or too large."""


class ScreenshotError(FormatError):
    """A picture with no board, or one that cannot be read beyond doubt."""

    def __init__(self, message: str, cells: Iterable[Any] = ()) -> None:
        super().__init__(message)
        self.cells = frozenset(cells)
        """The cells that are in doubt, if a board was found."""


class MissingTotalError(FormatError):
    """A sound grid with no mine total, which can be read as a fragment."""


class StrategyError(MinesweeperError, ValueError):
    """A strategy that cannot be found, loaded or sent to a worker."""


class UsageError(MinesweeperError, ValueError):
    """A command's options that are wrong, or do not go together."""


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{module} is not installed: in a checkout of minesweeper-kit, "
            f'run pip install ".[{extra}]"',
            name=error.name,
        ) from error


@contextmanager
def located(place: str) -> Iterator[None]:
    """Report what the rules refuse as a fault at this place in the file."""
    try:
        yield
    except (RulesError, IllegalMoveError) as error:
        raise FormatError(f"{place}: {error}") from None

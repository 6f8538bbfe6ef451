"""Telling whether a strategy is the one that a stored run played."""

import inspect
import re
from contextlib import suppress
from functools import partial
from hashlib import sha256

from minesweeper.strategies.loading.names import FileStrategy
from minesweeper.strategies.protocol import FirstOf


def fingerprint(strategy: object) -> str:
    """Digest a strategy's definition and settings, so that an edited one is not resumed."""
    from importlib.metadata import version  # It is slow to import, and only --out needs it.

    if isinstance(strategy, FileStrategy):
        parts = [strategy.attribute, repr(strategy.source.splitlines())]
    elif isinstance(strategy, FirstOf):
        parts = [fingerprint(part) for part in strategy.strategies]
    elif isinstance(strategy, partial):
        parts = [identity(strategy), fingerprint(strategy.func)]
    else:
        parts = [identity(strategy), repr(_plain_settings(strategy))]
        definition = strategy if inspect.isroutine(strategy) else type(strategy)
        with suppress(OSError, TypeError):  # Code typed at a prompt has no source.
            parts.append(inspect.getsource(definition))
        if str(definition.__module__).startswith("minesweeper."):  # Any release may retune it.
            parts.append(version("minesweeper-kit"))
    return sha256(ascii(parts).encode()).hexdigest()[:16]


def identity(thing: object) -> str:
    """Return a function's name, or else a ``repr`` without the addresses that change each run."""
    if inspect.isfunction(thing):
        return thing.__qualname__
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(thing))


def _plain_settings(strategy: object) -> list[tuple[str, object]]:
    """Return the numbers and text that a closure or an object holds, which a repr may omit."""
    held = getattr(strategy, "__dict__", {})
    if inspect.isfunction(strategy):
        with suppress(ValueError):  # One of its variables has no value yet.
            held = inspect.getclosurevars(strategy).nonlocals
    return sorted(
        (key, value) for key, value in held.items() if isinstance(value, int | float | str)
    )

"""The strategies that installed packages offer by name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from minesweeper.errors import StrategyError
from minesweeper.helpers.wording import printable

ENTRY_POINT_GROUP = "minesweeper.strategies"

_TARGET = re.compile(r"([\w.]+)\s*:\s*([\w.]+)\s*(\[.*\])?")


class PlugIn(NamedTuple):
    """An entry point, as its package wrote it."""

    name: str
    value: str

    def target(self) -> str:
        """Return ``module:name``, or refuse an entry point that is not of that form."""
        if found := _TARGET.fullmatch(self.value):
            return f"{found[1]}:{found[2]}"
        raise StrategyError(
            printable(
                f"the plug-in {self.name!r} is malformed: its entry point must be module:name, "
                f"not {self.value!r}"
            )
        )


def plug_ins() -> dict[str, PlugIn]:
    """Return the plug-ins by name. Of two with one name, the first on the path counts."""
    from importlib.metadata import distributions  # Slow to import, and seldom needed.

    found: dict[str, PlugIn] = {}
    # Not by `entry_points()`, which one bad line in any package, of any group, makes fail.
    for distribution in distributions():
        with suppress(OSError, ValueError):
            for plug_in in _in_our_group(distribution.read_text("entry_points.txt") or ""):
                found.setdefault(plug_in.name, plug_in)
    return found


def _in_our_group(text: str) -> Iterator[PlugIn]:
    group = None
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            group = line.strip("[ ]")
        elif group == ENTRY_POINT_GROUP and line and not line.startswith(("#", ";")):
            name, _, value = line.partition("=")
            yield PlugIn(name.strip(), value.strip())

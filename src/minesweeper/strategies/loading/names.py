"""Finding a strategy by name."""

import inspect
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import reduce
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

import attrs

from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.errors import StrategyError
from minesweeper.helpers.wording import printable
from minesweeper.strategies.loading.files import forget_if_edited, import_source
from minesweeper.strategies.loading.plug_ins import plug_ins
from minesweeper.strategies.protocol import Strategy, fresh

_BUILT_IN = {
    "random": "minesweeper.strategies.random_cell:RandomCell",
    "basic": "minesweeper.strategies.basic:Basic",
    "knowledge": "minesweeper.strategies.knowledge:Knowledge",
    "safest": "minesweeper.strategies.safest:Safest",
    "lookahead": "minesweeper.strategies.lookahead:Lookahead",
    "champion": "minesweeper.strategies.lookahead:Lookahead.champion",
    "efficient": "minesweeper.strategies.efficient:Efficient",
}


def strategy_names() -> list[str]:
    """Return the built-in names, and then those of installed plug-ins.

    >>> strategy_names()[:4]
    ['random', 'basic', 'knowledge', 'safest']
    """
    return [*_BUILT_IN, *sorted(plug_ins().keys() - _BUILT_IN.keys())]


def load_strategy(name: str) -> Strategy:
    """Return the strategy that a name stands for. Loading a file or module runs its code.

    >>> load_strategy("safest")
    Safest()

    Args:
        name: A built-in name, an entry point in the group ``minesweeper.strategies``,
            ``module:name`` or ``file.py:name``. If it names a class, or a function that takes no
            arguments, that is called to make the strategy.

    Raises:
        StrategyError: If the name is unknown, or its code fails or is no strategy.
    """
    if not isinstance(name, str):
        raise TypeError(f"a strategy's name is text, such as 'safest', not {name!r}")
    target = name if ":" in name else _BUILT_IN.get(name)
    if target is None and (plug_in := plug_ins().get(name)):
        target = plug_in.target()
    if name.endswith(".py"):
        raise StrategyError(f"say which strategy in the file: {printable(name)}:NAME")
    if target is None:
        raise StrategyError(
            f"unknown strategy {name!r}: use {', '.join(strategy_names())}, "
            "module:name or file.py:name"
        )
    place, _, attribute = target.rpartition(":")  # From the right, to spare a drive letter.
    try:
        if place.endswith(".py"):
            path = Path(place).expanduser().resolve()
            forget_if_edited(path.parent)
            return FileStrategy(str(path), attribute, path.read_bytes())
        return _strategy_in(_import(place), attribute, place)
    except StrategyError:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{_line_at_fault(error)}{type(error).__name__}: {error}"
        raise StrategyError(printable(f"cannot load {name}: {cause}")) from error


@attrs.frozen
class FileStrategy:
    """A strategy from a file. It pickles as the file's text, so any worker runs the same code."""

    path: str
    attribute: str
    source: bytes = attrs.field(repr=False)
    strategy: Strategy = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        module = import_source(self.source, Path(self.path))
        object.__setattr__(self, "strategy", _strategy_in(module, self.attribute, self.path))

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Ask the file's strategy."""
        return self.strategy(position, rng)

    def fresh(self) -> Strategy:
        """Return the file's strategy, ready for a new game."""
        return fresh(self.strategy)

    def __reduce__(self) -> tuple[object, ...]:
        return FileStrategy, (self.path, self.attribute, self.source)


def _line_at_fault(error: BaseException) -> str:
    """Name the top-level line that was running, if the error came while a module ran."""
    frames = traceback.extract_tb(error.__traceback__)
    tops = [frame for frame in frames if frame.name == "<module>"]
    return f"{Path(tops[-1].filename).name}, line {tops[-1].lineno}: " if tops else ""


def _import(module: str) -> object:
    # An installed command, unlike `python -m`, does not look in the working directory.
    top, here = module.partition(".")[0], Path.cwd()
    if str(here) not in sys.path and ((here / top).is_dir() or (here / f"{top}.py").is_file()):
        sys.path.append(str(here))
    return import_module(module)


def _strategy_in(module: object, attribute: str, place: str) -> Strategy:
    try:
        found: Any = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        offered = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "") == vars(module)["__name__"]
        ]
        choice = f": it defines {', '.join(offered)}" if offered else ""
        raise StrategyError(printable(f"{place} has no {attribute!r}{choice}")) from None
    if isinstance(found, type) or (callable(found) and not _takes(found, 2) and _takes(found, 0)):
        found = found()
    if not (callable(found) and _takes(found, 2)):
        raise StrategyError(
            printable(f"{attribute} in {place} cannot be called as strategy(position, rng)")
        )
    strategy: Strategy = found
    return strategy


def _takes(function: Callable[..., object], arguments: int) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*[None] * arguments)
    except TypeError:
        return False
    except ValueError:  # Compiled code may have no signature to check.
        pass
    return True

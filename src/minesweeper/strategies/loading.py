"""Finding a strategy by name: a built-in one, a plug-in, or one in a module or a file."""

import inspect
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import reduce
from hashlib import sha256
from importlib import import_module, invalidate_caches
from pathlib import Path
from random import Random
from threading import RLock
from types import ModuleType
from typing import TYPE_CHECKING, Any

import attrs

from minesweeper.core import Move, Position
from minesweeper.errors import StrategyError
from minesweeper.strategies.basic import Basic
from minesweeper.strategies.efficient import Efficient
from minesweeper.strategies.knowledge import Knowledge
from minesweeper.strategies.lookahead import Lookahead
from minesweeper.strategies.protocol import Strategy, fresh
from minesweeper.strategies.random_cell import RandomCell
from minesweeper.strategies.safest import Safest
from minesweeper.wording import printable

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_BUILT_IN: dict[str, Callable[[], Strategy]] = {
    "random": RandomCell,
    "basic": Basic,
    "knowledge": Knowledge,
    "safest": Safest,
    "lookahead": Lookahead,
    "champion": Lookahead.champion,
    "efficient": Efficient,
}


def strategy_names() -> list[str]:
    """Return the built-in names, and then those of installed plug-ins.

    >>> from minesweeper import strategy_names
    >>> strategy_names()[:4]
    ['random', 'basic', 'knowledge', 'safest']
    """
    return [*_BUILT_IN, *sorted(_plug_ins().names - _BUILT_IN.keys())]


def load_strategy(name: str) -> Strategy:
    """Return the strategy that a name stands for. Loading a file or module runs its code.

    >>> from minesweeper import load_strategy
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
    if name in _BUILT_IN:
        return _BUILT_IN[name]()
    if name.endswith(".py"):
        raise StrategyError(f"say which strategy in the file: {printable(name)}:NAME")
    place, colon, attribute = name.rpartition(":")  # From the right, to spare a drive letter.
    if not colon and name not in strategy_names():
        raise StrategyError(
            f"unknown strategy {name!r}: use {', '.join(strategy_names())}, "
            "module:name or file.py:name"
        )
    try:
        if not colon:
            return _as_strategy(_plug_ins()[name].load(), f"the plug-in {name!r}")
        if not place.endswith(".py"):
            return _strategy_in(_import(place), attribute, place)
        path = Path(place).expanduser().resolve()
        _forget_if_edited(path.parent)
        return FileStrategy(str(path), attribute, path.read_bytes())
    except StrategyError:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{_line_at_fault(error)}{type(error).__name__}: {error}"
        raise StrategyError(printable(f"cannot load {name}: {cause}")) from error


def _plug_ins() -> "EntryPoints":
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    return entry_points(group="minesweeper.strategies")


@attrs.frozen
class FileStrategy:
    """A strategy from a file. It pickles as the file's text, so any worker runs the same code."""

    path: str
    attribute: str
    source: bytes = attrs.field(repr=False)
    strategy: Strategy = attrs.field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        module = _module_of(self.source, Path(self.path))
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
        found = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        offered = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "") == vars(module)["__name__"]
        ]
        choice = f": it defines {', '.join(offered)}" if offered else ""
        raise StrategyError(printable(f"{place} has no {attribute!r}{choice}")) from None
    return _as_strategy(found, f"{attribute} in {place}")


def _as_strategy(found: Any, name: str) -> Strategy:
    """Return a strategy as it is, or what a class or a function of no arguments makes."""
    if isinstance(found, type) or (callable(found) and not _takes(found, 2) and _takes(found, 0)):
        found = found()
    if not (callable(found) and _takes(found, 2)):
        raise StrategyError(printable(f"{name} cannot be called as strategy(position, rng)"))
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


# A strategy's file may import the modules beside it, its siblings. Python never reloads those, so
# the folder, file and text of each are noted, to drop it when it is out of date.
_siblings: dict[str, tuple[Path, Path, bytes]] = {}
_lock = RLock()  # A worker's threads may all be sent the same file at once.
_PREFIX = "_strategy_file_"


def _module_of(source: bytes, path: Path) -> ModuleType:
    """Return the module that ``source`` makes, as if it were read from ``path``.

    Its name follows from the path and the text. So two files of one name do not clash, a file
    named ``minesweeper.py`` hides nothing, and a file that was edited is run anew.
    """
    name = _PREFIX + sha256(bytes(path) + b"\0" + source).hexdigest()[:16]
    with _lock:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            try:
                _run_beside_siblings(source, path, module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]


def _forget_if_edited(folder: Path) -> None:
    """If a sibling in this folder was edited, have the files run anew when they are next loaded."""
    with _lock:
        here = {name: sibling for name, sibling in _siblings.items() if sibling[0] == folder}
        if any(not file.is_file() or file.read_bytes() != text for _, file, text in here.values()):
            _forget([*here, *(name for name in list(sys.modules) if name.startswith(_PREFIX))])
            invalidate_caches()


def _forget(names: list[str]) -> None:
    for name in names:
        _siblings.pop(name, None)
        sys.modules.pop(name, None)


def _run_beside_siblings(source: bytes, path: Path, module: ModuleType) -> None:
    folder = path.parent
    # Without this, v2/agent.py would silently be given the helpers.py of v1/agent.py.
    _forget([n for n, (home, _, _) in _siblings.items() if home != folder and _holds(folder, n)])
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    # Cached bytecode would hide an edit that kept a file's size, within the same second.
    no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.dont_write_bytecode = no_bytecode
        # The folder stays for late imports, but last, where it can shadow nothing.
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
        for name in sys.modules.keys() - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if _holds(folder, name) and folder in file.parents and file.is_file():
                _siblings[name] = folder, file, file.read_bytes()


def _holds(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    return (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file()

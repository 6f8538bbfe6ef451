"""A digest of the state and the user's code that a strategy or a dealer reaches.

Objects are walked as a pickler walks them. Unlike a pickle, the digest takes the user's functions,
classes and modules by their content, and is the same in every process. Installed code counts by
its name alone, so the caches inside a library never show.
"""

import copyreg
import dis
import inspect
import sys
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from minesweeper.strategies.loading import FileStrategy
from minesweeper.version import __version__

_LIBRARY = "minesweeper"
# Any release may retune these, in ways too fine for a sample of games to show.
_AGENTS = (f"{_LIBRARY}.strategies.", f"{_LIBRARY}.guessers.")
# Their objects are handles on the outside world, whose insides differ in every process.
_HANDLES = {"asyncio", "concurrent", "multiprocessing", "os", "socket", "subprocess", "threading"}
# Python and attrs fill these in with values that differ between processes.
_BOOKKEEPING = {"__hash__", "__annotate__", "__annotate_func__", "_abc_impl"}
_DESCRIPTORS = {property: "fget", cached_property: "func"}
_DESCRIPTORS |= {classmethod: "__func__", staticmethod: "__func__"}
_PYTHON_HOMES = sys.base_prefix, sys.base_exec_prefix
_SCALARS = (type(None), type(...), bool, float, complex, str)


def declared_identity(thing: object) -> str | None:
    """Return the text in a callable's ``identity``, unless it only took that from what it wraps."""
    thing = thing.__self__ if inspect.ismethod(thing) else thing
    # A static look first, since a proxy may answer any question.
    if isinstance(thing, type) or inspect.getattr_static(thing, "identity", None) is None:
        return None
    text = getattr(thing, "identity", None)
    copied = text == getattr(_attributes(thing).get("__wrapped__"), "identity", None)
    return text if isinstance(text, str) and not copied else None


class Digest:
    """The digest of some objects. The package of the first counts as the user's own code."""

    def __init__(self, *roots: object, trust_declared: bool = True) -> None:
        self.variables: dict[tuple[object, str], object] = {}
        """The data that was reached in the user's modules and classes, by owner and name."""
        self.wraps_declared = False
        """Whether a part declares an identity. One that only lies in a module does not count."""
        self._trust_declared = trust_declared
        self._home = _package(getattr(roots[0], "__module__", None))
        self._numbers: dict[int, int] = {}
        self._met: list[tuple[object, bool]] = []
        self._in_module = False
        hasher = sha256(self._write(roots).encode())
        # The list grows as we walk it, so a long chain needs no recursion.
        for thing, in_module in self._met:
            self._in_module = in_module or type(thing) is ModuleType
            with suppress(Exception):  # A lock, a file or a generator has no parts to show.
                hasher.update(f"\n{self._write(self._parts(thing))}".encode())
        self.text = hasher.hexdigest()[:16]

    def _write(self, thing: Any) -> str:
        """Write a plain value out. Write any other as a number, and queue it."""
        kind = type(thing)
        if kind in _SCALARS or kind is int:
            return hex(thing) if kind is int else ascii(thing)
        if kind in (bytes, bytearray):
            return sha256(thing).hexdigest()
        if kind is tuple:
            return f"({','.join(map(self._write, thing))})"
        if kind in (set, frozenset):
            return f"{{{','.join(map(self._write, sorted(thing, key=_sort_key)))}}}"
        if id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(self._met)
            self._met.append((thing, self._in_module))
        return f"#{self._numbers[id(thing)]}"

    def _parts(self, thing: Any) -> tuple[object, ...]:
        """Return what an object is made of."""
        kind = type(thing)
        if kind in (list, dict, MappingProxyType):
            return kind.__name__, *(thing if kind is list else thing.items())
        if kind is CodeType:
            return thing.co_varnames, thing.co_argcount, *_instructions(thing)
        if kind is FileStrategy:
            return (thing.strategy,)
        if isinstance(thing, ModuleType):
            return self._definitions(thing) if self._is_own(thing.__name__) else (thing.__name__,)
        if (
            self._trust_declared
            and callable(thing)
            and (declared := declared_identity(thing)) is not None
        ):
            self.wraps_declared |= not self._in_module
            return declared, thing.__name__ if kind is MethodType else None
        if kind is FunctionType:
            return self._function(thing)
        if isinstance(thing, type):
            if not self._is_own(thing.__module__):
                return _installed(thing.__module__, thing.__qualname__)
            return thing.__qualname__, thing.__bases__, self._definitions(thing)
        if inspect.ismethod(thing) or inspect.isbuiltin(thing):
            # The hidden owner of `random.choice` and its like has another state in every process.
            home = type(thing.__self__).__module__
            if not self._is_own(home) and vars(sys.modules[home]).get(thing.__name__) == thing:
                return _installed(home, thing.__name__)
            return thing.__name__, getattr(thing, "__func__", None), thing.__self__
        if kind in _DESCRIPTORS:
            return (getattr(thing, _DESCRIPTORS[kind]),)
        return kind, *self._state(thing)

    def _function(self, function: FunctionType) -> tuple[object, ...]:
        code, namespace = function.__code__, function.__globals__
        module = str(namespace.get("__name__"))
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        if not self._is_own(module):  # A decorator's closure holds the user's function.
            held = cells if "<locals>" in function.__qualname__ else _attributes(function)
            return *_installed(module, code.co_name), held
        reached: dict[str, object] = {}
        for name, argument in _instructions(code, nested=True):
            if name in ("LOAD_GLOBAL", "LOAD_NAME") and argument in namespace:
                reached[argument] = self._noted(sys.modules.get(module), argument, namespace)
            elif name == "IMPORT_NAME":
                for level in (0, 1):  # It may be absolute or relative.
                    with suppress(Exception):
                        if level or self._is_own(argument):
                            reached[argument] = __import__(argument, namespace, {}, ["_"], level)
        return code, function.__defaults__, function.__kwdefaults__, cells, vars(function), reached

    def _definitions(self, owner: object) -> tuple[object, ...]:
        """Return what a module or a class defines, less Python's own notes on it."""
        return tuple(
            (name, self._noted(owner, name, vars(owner)))
            for name, value in sorted(vars(owner).items())
            if name not in _BOOKKEEPING
            and (not name.endswith("__") or callable(value) or isinstance(value, classmethod))
        )

    def _noted(self, owner: object, name: str, namespace: Any) -> object:
        value = namespace[name]
        if not (isinstance(value, (type, ModuleType)) or hasattr(type(value), "__get__")):
            self.variables[owner, name] = value
        return value

    def _state(self, thing: Any) -> tuple[object, ...]:
        module = type(thing).__module__
        if self._is_own(module):  # Its attributes too, since a pickle may leave some out.
            return _attributes(thing), _reduced(thing)
        if _package(module) in _HANDLES:
            return ()
        if _package(module) == "torch" and hasattr(thing, "data_ptr"):
            # The pickle of a tensor holds a memory address.
            return (thing.detach().cpu().double().numpy(),)
        if wrapped := _attributes(thing).get("__wrapped__"):  # A cache round a function.
            return (wrapped,)
        if _package(module) == _LIBRARY and hasattr(thing, "fresh"):
            thing = thing.fresh()  # Without its notes on the last game.
        return (_reduced(thing),)

    def _is_own(self, module: str) -> bool:
        """Return whether to read a module's code. An installed plug-in is the user's own too."""
        package = _package(module)
        is_home = package in (self._home, "__main__") and package not in sys.stdlib_module_names
        return package != _LIBRARY and (is_home or not _is_installed(package))


def _instructions(code: CodeType, nested: bool = False) -> Iterator[tuple[str, Any]]:
    """Yield what code does, in a form that no comment, docstring or line break changes."""
    steps = [s for s in dis.get_instructions(code) if s.opname not in ("NOP", "EXTENDED_ARG")]
    offsets = [step.offset for step in steps]
    for step in steps:
        argument = code.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.argval
        is_jump = step.opcode in dis.hasjrel or step.opcode in dis.hasjabs
        yield step.opname, bisect_left(offsets, argument) if is_jump else argument
        if nested and isinstance(argument, CodeType):
            yield from _instructions(argument, nested)


def _reduced(thing: object) -> object:
    """Return what a pickler would store of an object, or None if it would refuse."""
    try:
        reducer = copyreg.dispatch_table.get(type(thing))
        parts: Any = reducer(thing) if reducer else thing.__reduce_ex__(4)
    except Exception:
        return None
    return parts if isinstance(parts, str) else (*parts[:3], *(tuple(p or ()) for p in parts[3:5]))


def _attributes(thing: object) -> dict[str, object]:
    return getattr(thing, "__dict__", {})


def _sort_key(thing: Any, depth: int = 8) -> str:
    """Describe an object by its content, to put a set in an order that no address or hash sets."""
    if type(thing) in (*_SCALARS, bytes, int):
        return repr(thing)
    if isinstance(thing, type) or inspect.isroutine(thing) or not depth:
        return str(getattr(thing, "__qualname__", ""))
    thing = list(thing.items()) if isinstance(thing, dict) else thing
    is_set = isinstance(thing, (set, frozenset))
    parts = thing if is_set or isinstance(thing, (tuple, list)) else [_reduced(thing)]
    keys = [_sort_key(part, depth - 1) for part in parts]
    return f"{type(thing).__name__}({','.join(sorted(keys) if is_set else keys)})"


def _installed(module: str, name: str) -> tuple[object, ...]:
    return module, name, __version__ if module.startswith(_AGENTS) else None


def _package(module: object) -> str:
    return str(module).partition(".")[0]


@cache
def _is_installed(package: str) -> bool:
    """Return whether a package is Python's or an installer's, without importing it."""
    with suppress(ImportError, ValueError):  # It may be only in memory.
        if spec := find_spec(package):
            place = Path(spec.origin or next(iter(spec.submodule_search_locations or [""])))
            is_standard = not spec.has_location or str(place).startswith(_PYTHON_HOMES)
            is_standard &= package in sys.stdlib_module_names
            return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(place.parts)
    return False

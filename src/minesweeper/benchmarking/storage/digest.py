"""A digest of all the state, and all the user's code, that some objects reach.

It walks the objects as a pickler does, by ``__reduce_ex__``. Unlike a pickle, it takes the user's
functions, classes and modules by their content, and it is the same in every process. Installed
code counts by its name alone, so the caches inside a library never show.
"""

import copyreg
import inspect
import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, reduce
from hashlib import sha256
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from minesweeper.benchmarking.storage import bytecode
from minesweeper.benchmarking.storage.contents import (
    SCALARS,
    attributes,
    declared_identity,
    definitions,
    sketch,
)
from minesweeper.benchmarking.storage.origins import LIBRARY, is_installed, is_standard, package_of
from minesweeper.strategies.loading.names import FileStrategy
from minesweeper.version import __version__

# Their objects are handles on the outside world, whose insides differ in every process.
_HANDLES = {"asyncio", "concurrent", "multiprocessing", "os", "socket", "subprocess", "threading"}
# Any release may retune these, in ways too fine for a sample of games to show.
_AGENTS = (f"{LIBRARY}.strategies.", f"{LIBRARY}.guessers.")
_FILE_NAME = re.compile(r"[^\n\0]{1,1000}\.[A-Za-z]\w{0,15}")


class Digest:
    """The digest of some objects, of which the first is the one in question."""

    def __init__(self, roots: tuple[object, ...]) -> None:
        self.whole = True
        """False if something could not be looked into."""
        self._home = package_of(getattr(roots[0], "__module__", None))
        self._is_own = cache(self._is_own_package)
        self._numbers: dict[int, int] = {}
        self._met: list[object] = []  # Kept alive, so that no id is used twice.
        self._waiting: deque[object] = deque()
        self._packages: set[str] = set()
        self._file_names: set[str] = set()
        self._folders = {Path()}
        hasher = sha256(self._write(roots).encode())
        while self._waiting:  # Breadth first, so that a long chain of objects needs no recursion.
            try:
                line = self._write(self._parts(self._waiting.popleft()))
            except Exception:  # Such as a lock, an open file or a generator.
                line, self.whole = "?", False
            hasher.update(f"\n{line}".encode())
        self.text = hasher.hexdigest()[:16]
        self.stamps = frozenset(_short(stamp.encode()) for stamp in self._stamps())
        """A digest of each thing outside the program that the objects were seen to depend on."""

    def _write(self, thing: Any) -> str:
        """Write a plain value out. Write any other as a number, and put it in the queue."""
        kind = type(thing)
        if kind is str:
            if _FILE_NAME.fullmatch(thing):
                self._file_names.add(thing)
            return ascii(thing)
        if kind is int:
            return hex(thing)
        if kind in SCALARS:
            return repr(thing)
        if kind in (bytes, bytearray):
            return f"<{_short(thing)}>"
        if kind is tuple:
            return f"({','.join(map(self._write, thing))})"
        if kind in (set, frozenset):
            return f"{{{','.join(map(self._write, sorted(thing, key=sketch)))}}}"
        if id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(self._met)
            self._met.append(thing)
            self._waiting.append(thing)
        return f"#{self._numbers[id(thing)]}"

    def _parts(self, thing: Any) -> tuple[object, ...]:
        """Return what an object is made of."""
        kind = type(thing)
        if kind is list:
            return "list", *thing
        if kind in (dict, MappingProxyType):
            return "dict", *thing.items()
        if kind is CodeType:
            return "code", *bytecode.meaning(thing)
        if kind is CellType:
            return ("cell", thing.cell_contents) if thing != CellType() else ("cell",)
        if kind is FileStrategy:
            return "file", thing.strategy
        if isinstance(thing, ModuleType):
            if self._is_own(package_of(thing.__name__)) and _is_python(thing):
                return "module", *definitions(vars(thing))
            self.whole &= not self._is_own(package_of(thing.__name__))
            return self._installed(thing.__name__, "")
        if (declared := declared_identity(thing)) is not None:
            return "declared", declared, thing.__name__ if kind is MethodType else None
        if name := self._installed_name(thing):
            return name
        if kind is FunctionType:
            return self._function(thing)
        if isinstance(thing, type):
            return "class", thing.__qualname__, thing.__bases__, *definitions(vars(thing))
        if kind is MethodType:
            return "method", thing.__func__, thing.__self__
        if isinstance(thing, property):
            return "property", thing.fget, thing.fset
        if isinstance(thing, cached_property):
            return "property", thing.func
        if isinstance(thing, (classmethod, staticmethod)):
            return kind, thing.__func__
        return self._instance(thing)

    def _function(self, function: FunctionType) -> tuple[object, ...]:
        code, namespace = function.__code__, function.__globals__
        held = function.__defaults__, function.__kwdefaults__, function.__closure__, vars(function)
        if not self._is_own(package_of(module := namespace.get("__name__"))):
            return *self._installed(str(module), code.co_name), *held  # As a decorator makes.
        self._folders.add(Path(code.co_filename).parent)
        self.whole &= not bytecode.is_dynamic(code)
        names = [name for name in bytecode.global_names(code) if name in namespace]
        reached = tuple((name, namespace[name]) for name in names)
        return "function", code, *held, reached, tuple(self._late_imports(function))

    def _late_imports(self, function: FunctionType) -> Iterator[object]:
        for module, names, level in bytecode.imports(function.__code__):
            if level or self._is_own(package_of(module)):
                try:
                    yield __import__(module, function.__globals__, None, names or (), level)
                except Exception:
                    self.whole = False

    def _instance(self, thing: Any) -> tuple[object, ...]:
        kind, package = type(thing), package_of(type(thing).__module__)
        if self._is_own(package):
            # Its own attributes too, since a class may leave out of its pickle what it likes.
            return kind, *attributes(thing).items(), self._reduced(thing)
        if package in _HANDLES:
            self.whole = False
            return (kind,)
        if isinstance(thing, os.PathLike):
            self._file_names.add(path := os.fsdecode(thing))
            return "path", path
        if (torch := sys.modules.get("torch")) and isinstance(thing, torch.Tensor):
            # Its pickle holds a memory address.
            data = thing.detach().cpu().contiguous().reshape(-1).view(torch.uint8).numpy().tobytes()
            return "tensor", str(thing.dtype), tuple(thing.shape), data
        if callable(thing) and (wrapped := attributes(thing).get("__wrapped__")):
            return kind, wrapped  # A cache or a compiler round a function.
        if package == LIBRARY and hasattr(thing, "fresh"):
            with suppress(Exception, SystemExit):
                thing = thing.fresh()  # Without its notes on the last game.
        return kind, self._reduced(thing)

    def _reduced(self, thing: object) -> object:
        """Return what a pickler would store of an object."""
        try:
            reducer = copyreg.dispatch_table.get(type(thing))
            parts: Any = reducer(thing) if reducer else thing.__reduce_ex__(4)
        except Exception:
            self.whole = False
            return None
        if isinstance(parts, str):  # A global that is known by its name alone.
            self.whole &= not self._is_own(package_of(getattr(thing, "__module__", "builtins")))
            return parts
        return *parts[:3], *(tuple(items or ()) for items in parts[3:5])

    def _is_own_package(self, package: str) -> bool:
        """Return whether to read a package's code. An installed plug-in is the user's own too."""
        if package == self._home and package != LIBRARY and not is_standard(package):
            return True
        return not is_installed(package)

    def _installed_name(self, thing: Any) -> tuple[object, ...] | None:
        """Return the name under which an installed module offers a function or a class."""
        module: object
        name: object
        if inspect.ismethod(thing) or (inspect.isbuiltin(thing) and thing.__module__ is None):
            module, name = type(thing.__self__).__module__, thing.__name__  # As `random.choice` is.
        elif callable(thing):
            module, name = getattr(thing, "__module__", None), getattr(thing, "__qualname__", None)
        else:
            return None
        if not (isinstance(module, str) and isinstance(name, str)) or self._is_own(
            package_of(module)
        ):
            return None
        found = reduce(
            lambda owner, key: getattr(owner, key, None), name.split("."), sys.modules.get(module)
        )
        return self._installed(module, name) if found is thing or isinstance(thing, type) else None

    def _installed(self, module: str, name: str) -> tuple[object, ...]:
        self._packages.add(package_of(module))
        return "installed", f"{module}:{name}", __version__ if module.startswith(_AGENTS) else None

    def _stamps(self) -> Iterator[str]:
        for package in self._packages:
            if not is_standard(package) and package in sys.modules:
                yield f"{package} {vars(sys.modules[package]).get('__version__')}"
        for name in self._file_names:
            for path in {folder / name for folder in self._folders}:
                with suppress(OSError, ValueError):
                    if path.is_file():
                        yield f"{name!a} {_file_digest(path)}"


def _is_python(module: ModuleType) -> bool:
    """Return whether a module is free of compiled code, which cannot be read."""
    return (vars(module).get("__file__") or ".py").endswith((".py", ".pyc"))


def _file_digest(path: Path) -> str:
    hasher = sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            hasher.update(block)
    return hasher.hexdigest()


def _short(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]

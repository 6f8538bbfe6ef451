"""Telling whether a strategy or a dealer is the one that a stored run played."""

import copyreg
import dis
import inspect
import os
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cache, cached_property, reduce
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import attrs

from minesweeper.analysis.odds import analyze
from minesweeper.benchmarking.experiment import Setup
from minesweeper.core.board import uniform
from minesweeper.strategies.loading import FileStrategy
from minesweeper.strategies.protocol import Strategy, fresh
from minesweeper.version import __version__

LIBRARY = "minesweeper"


def package_of(module: object) -> str:
    """Return the first part of a module's name."""
    return str(module).partition(".")[0]


def is_standard(package: str) -> bool:
    """Return whether a package is Python's, and not a user's file of the same name."""
    homes = (sys.base_prefix, sys.base_exec_prefix)
    return package in sys.stdlib_module_names and (_place(package) or homes[0]).startswith(homes)


def is_installed(package: str) -> bool:
    """Return whether a package is this library, Python's, or one that an installer put in place."""
    if package == LIBRARY or is_standard(package):
        return True
    folders = Path(_place(package) or "").parts
    return package != "__main__" and ("site-packages" in folders or "dist-packages" in folders)


def _place(package: str) -> str | None:
    """Return a package's file or folder, without importing it."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):  # It was made in memory.
        return None
    if spec is None:
        return None
    return (
        spec.origin
        if spec.has_location
        else next(iter(spec.submodule_search_locations or ()), None)
    )


# What a function's compiled code says, and what it reaches outside itself.
# The source is not used: the file may have been edited since it was imported, and code typed at a
# prompt has none.

# Code that uses one of these names can reach code that it does not name.
_EVALUATORS = {"__import__", "eval", "exec", "globals"}
_LOADERS = {"exec_module", "import_module", "load_strategy", "run_path"}
_ATTRIBUTE_READS = ("LOAD_ATTR", "LOAD_METHOD")


class Import(NamedTuple):
    """An import statement inside a function."""

    module: str
    names: tuple[str, ...] | None
    level: int


def meaning(code: CodeType) -> tuple[object, ...]:
    """Return all that decides what code does. Comments, layout and the file's name do not."""
    return (
        code.co_code,
        code.co_consts,
        code.co_names,
        code.co_varnames,
        code.co_freevars,
        code.co_argcount,
        code.co_kwonlyargcount,
        code.co_flags,
        getattr(code, "co_exceptiontable", b""),
    )


def global_names(code: CodeType) -> list[str]:
    """Return the global names that code reads."""
    reads = ("LOAD_GLOBAL", "LOAD_NAME")
    return sorted({step.argval for step in _steps(code) if step.opname in reads})


def imports(code: CodeType) -> Iterator[Import]:
    """Yield the imports that code makes when it runs."""
    steps = list(_steps(code))
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            yield Import(step.argval, names.argval, level.argval)


def is_dynamic(code: CodeType) -> bool:
    """Return whether code may look up other code by a name that it works out as it runs."""
    attributes = {step.argval for step in _steps(code) if step.opname in _ATTRIBUTE_READS}
    return bool((_EVALUATORS | _LOADERS).intersection(global_names(code)) or _LOADERS & attributes)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and then those of the functions inside it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)


SCALARS = (type(None), type(...), bool, float, complex)
# Python and attrs fill these in with values that differ between processes.
_BOOKKEEPING = {"__hash__", "__annotate__", "__annotate_func__", "_abc_impl"}
_SKETCH_DEPTH = 4


def declared_identity(thing: object) -> str | None:
    """Return the text in a callable's ``identity``, unless it only took that from what it wraps."""
    if not callable(thing):
        return None
    if inspect.ismethod(thing):  # It can hold no attribute of its own.
        thing = thing.__self__
    if inspect.getattr_static(thing, "identity", None) is None:  # A wrapper may pass questions on.
        return None
    text = getattr(thing, "identity", None)
    copied = text == getattr(attributes(thing).get("__wrapped__"), "identity", None)
    return text if isinstance(text, str) and not copied and not isinstance(thing, type) else None


def definitions(namespace: Mapping[str, object]) -> Iterable[tuple[str, object]]:
    """Return what a module or a class defines, less Python's own notes on it."""
    return [
        (name, value)
        for name, value in sorted(namespace.items())
        if name not in _BOOKKEEPING
        and (not name.endswith("__") or callable(value) or isinstance(value, classmethod))
    ]


def attributes(thing: object) -> dict[str, object]:
    """Return what an object holds in its dictionary and its slots."""
    held: dict[str, object] = {}
    with suppress(AttributeError):
        held |= object.__getattribute__(thing, "__dict__")
    for kind in type(thing).__mro__:
        if "__slots__" in vars(kind):
            for name, slot in vars(kind).items():
                if inspect.ismemberdescriptor(slot):
                    with suppress(AttributeError):
                        held[name] = slot.__get__(thing)
    return held


def sketch(thing: Any, depth: int = _SKETCH_DEPTH) -> str:
    """Describe an object by its content, to put a set in an order that no address or hash sets."""
    if type(thing) in (str, bytes, int, *SCALARS):
        return hex(thing) if type(thing) is int else repr(thing)
    if isinstance(thing, type) or inspect.isroutine(thing) or not depth:
        return str(getattr(thing, "__qualname__", ""))
    if isinstance(thing, (set, frozenset)):
        return str(sorted(sketch(part, depth - 1) for part in thing))
    parts = thing if isinstance(thing, (tuple, list)) else attributes(thing).values()
    return f"{type(thing).__name__}({','.join(sketch(part, depth - 1) for part in parts)})"


# A digest of all the state, and all the user's code, that some objects reach.
# It walks the objects as a pickler does, by `__reduce_ex__`. Unlike a pickle, it takes the user's
# functions, classes and modules by their content, and it is the same in every process. Installed
# code counts by its name alone, so the caches inside a library never show.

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
            return "code", *meaning(thing)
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
        self.whole &= not is_dynamic(code)
        names = [name for name in global_names(code) if name in namespace]
        reached = tuple((name, namespace[name]) for name in names)
        return "function", code, *held, reached, tuple(self._late_imports(function))

    def _late_imports(self, function: FunctionType) -> Iterator[object]:
        for module, names, level in imports(function.__code__):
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


UNIFORM = "uniform"

# For each digest that play in this process left behind, the digests that it grew from.
_worn_from: dict[str, set[str]] = {}


@attrs.frozen
class Identity:
    """Who a strategy or a dealer is."""

    text: str
    """What it declares, or else the digest of its code and state."""
    stamps: frozenset[str] = frozenset()
    """Digests of the data files and the versions of the packages that it was seen to reach."""
    python: str | None = sys.implementation.cache_tag
    """The bytecode that was digested. A file from 1.0.0 has None, as its digests prove nothing."""
    declared: bool = False
    whole: bool = True
    """False if it holds something that could not be looked into, such as a socket."""


class Likeness(Enum):
    """What two identities show."""

    SAME = auto()
    CHANGED = auto()
    UNSURE = auto()
    """Only playing stored games again can tell."""


def compare(stored: Identity, now: Identity) -> Likeness:
    """Say whether the one at hand is the one that was stored."""
    if now.declared:
        return Likeness.SAME if now.text == stored.text else Likeness.CHANGED
    if now.python != stored.python:
        return Likeness.UNSURE
    if now.text != stored.text:
        return Likeness.UNSURE if stored.text in _worn_from.get(now.text, ()) else Likeness.CHANGED
    return Likeness.SAME if now.whole and stored.stamps <= now.stamps else Likeness.UNSURE


def note_wear(before: Identity, after: Identity) -> None:
    """Remember that a change came from play alone, as when a cache fills or a counter runs."""
    if after.text != before.text:
        _worn_from.setdefault(after.text, set()).update(
            _worn_from.get(before.text, ()), [before.text]
        )


def identity_of(strategy: Strategy) -> Identity:
    """Return a strategy's identity, as it stands at the start of a game."""
    if isinstance(strategy, FileStrategy):
        strategy = strategy.strategy
    if (declared := declared_identity(strategy)) is not None:
        return Identity(declared, declared=True)
    player = strategy
    with suppress(Exception, SystemExit):  # Then each game will fail, and show why.
        player = fresh(strategy)
    return _digested(strategy, player)


def dealer_identity(setup: Setup) -> Identity:
    """Return the identity of what places the mines."""
    if setup.start is not None and setup.start.started:
        return _digested(analyze)  # Another release may draw other layouts.
    declared = UNIFORM if setup.dealer is uniform else declared_identity(setup.dealer)
    return _digested(setup.dealer) if declared is None else Identity(declared, declared=True)


def _digested(*roots: object) -> Identity:
    digest = Digest(roots)
    return Identity(digest.text, digest.stamps, whole=digest.whole)

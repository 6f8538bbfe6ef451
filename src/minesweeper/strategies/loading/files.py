"""Running a user's Python file as a module that can import the files beside it."""

import sys
from hashlib import sha256
from importlib import invalidate_caches
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import NamedTuple

_lock = RLock()  # A worker's threads may all be sent the same file at once.


class _Sibling(NamedTuple):
    """A module that a strategy's file imported from beside it."""

    folder: Path
    file: Path
    text: bytes | None


_siblings: dict[str, _Sibling] = {}
_folders: dict[str, Path] = {}  # Of the modules that `import_source` made.


def import_source(source: bytes, path: Path) -> ModuleType:
    """Return the module that ``source`` makes, as if it were read from ``path``.

    Its name follows from the path and the text. So two files of one name do not clash, a file
    named ``minesweeper.py`` hides nothing, and a file that was edited is run anew.
    """
    name = "_strategy_file_" + sha256(bytes(path) + b"\0" + source).hexdigest()[:16]
    with _lock:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            try:
                _run_beside_siblings(source, path, module)
            except BaseException:
                del sys.modules[name]
                raise
            _folders[name] = path.parent
        return sys.modules[name]


def forget_if_edited(folder: Path) -> None:
    """If a module that a file here imported has been edited, have them all run anew when asked."""
    with _lock:
        siblings = {name: one for name, one in _siblings.items() if one.folder == folder}
        if any(_text_of(one.file) != one.text for one in siblings.values()):
            files = [name for name, home in _folders.items() if home == folder]
            for name in [*siblings, *files]:
                _forget(name)
            invalidate_caches()


def _forget(name: str) -> None:
    for registry in (_siblings, _folders, sys.modules):
        registry.pop(name, None)


def _text_of(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


def _run_beside_siblings(source: bytes, path: Path, module: ModuleType) -> None:
    folder = path.parent
    # Without this, v2/agent.py would silently be given the helpers.py of v1/agent.py.
    for name, sibling in list(_siblings.items()):
        if sibling.folder != folder and _holds(folder, name):
            _forget(name)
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
            file = getattr(sys.modules[name], "__file__", None)
            if _holds(folder, name) and file and folder in Path(file).parents:
                _siblings[name] = _Sibling(folder, Path(file), _text_of(Path(file)))


def _holds(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    return (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file()

"""Running a user's Python file as a module that can import the files beside it."""

import sys
from hashlib import sha256
from pathlib import Path
from threading import RLock
from types import ModuleType

_lock = RLock()  # A worker's threads may all be sent the same file at once.
_sibling_folders: dict[str, Path] = {}  # Where each module that such a file imported came from.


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
        return sys.modules[name]


def _run_beside_siblings(source: bytes, path: Path, module: ModuleType) -> None:
    folder = path.parent
    # Without this, v2/agent.py would silently be given the helpers.py of v1/agent.py.
    for name, home in list(_sibling_folders.items()):
        if home != folder and _holds(folder, name):
            del _sibling_folders[name]
            sys.modules.pop(name, None)
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        # The folder stays for late imports, but last, where it can shadow nothing.
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
        for name in sys.modules.keys() - before:
            file = getattr(sys.modules[name], "__file__", None)
            if _holds(folder, name) and file and folder in Path(file).parents:
                _sibling_folders[name] = folder


def _holds(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    return (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file()

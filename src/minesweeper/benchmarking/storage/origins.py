"""Telling the user's own code from the standard library and installed packages."""

import sys
from importlib.util import find_spec
from pathlib import Path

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

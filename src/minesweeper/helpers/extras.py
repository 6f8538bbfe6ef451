"""Optional libraries, imported on first use."""

from importlib import import_module
from types import ModuleType


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{module} is not installed: in a checkout of minesweeper-kit, "
            f'run pip install ".[{extra}]"',
            name=error.name,
        ) from error

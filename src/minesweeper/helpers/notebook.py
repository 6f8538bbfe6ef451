"""How the lower layers show themselves in a notebook, without importing the renderer."""

from importlib import import_module


def picture(thing: object) -> str:
    """Return a position, a board or an analysis as SVG."""
    return str(import_module("minesweeper.render.notebook").picture(thing))

"""Read the board in a screenshot of any Minesweeper program. This needs the ``screenshots`` extra.

``classifier`` says what cells hold, ``lattice`` finds the board, ``readings`` checks its cells by
the rules of the game, and ``reader`` is the public face.
"""

from minesweeper.errors import ScreenshotError, require

require("numpy", extra="screenshots")
require("PIL", extra="screenshots")

from minesweeper.screenshots.reader import Screenshot, read_screenshot  # noqa: E402

__all__ = ["Screenshot", "ScreenshotError", "read_screenshot"]

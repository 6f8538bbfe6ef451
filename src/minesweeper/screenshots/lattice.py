"""Where the cells of a picture might lie, judged by its straight, evenly spaced edges."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Floats = NDArray[np.float32]

CELL_PIXELS = 24  # the side to which each cell is scaled for the classifier


@attrs.frozen
class Lattice:
    """Rows and columns of equal cells, in a picture's pixels. It may reach past the picture."""

    left: float
    top: float
    width: float
    height: float
    rows: int
    cols: int

    @property
    def box(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of all the cells."""
        right, bottom = self.left + self.cols * self.width, self.top + self.rows * self.height
        return self.left, self.top, right, bottom

    def part(self, row: float, col: float, rows: int, cols: int) -> "Lattice":
        """Return so many rows and columns from this cell on, which may lie outside."""
        left, top = self.left + col * self.width, self.top + row * self.height
        return Lattice(left, top, self.width, self.height, rows, cols)

    def resample(self, image: Image.Image) -> NDArray[np.uint8]:
        """Return the cells at ``CELL_PIXELS`` a side: red, green, blue and local contrast."""
        left, top, right, bottom = self.box
        x, y = math.floor(left), math.floor(top)
        cut = image.crop((x, y, math.ceil(right) + 1, math.ceil(bottom) + 1))
        size = self.cols * CELL_PIXELS, self.rows * CELL_PIXELS
        scaled = cut.resize(size, Image.Resampling.BICUBIC, (left - x, top - y, right - x, bottom - y))
        grey = scaled.convert("L")
        detail = np.asarray(grey, np.float32) - np.asarray(grey.filter(ImageFilter.BoxBlur(3)))
        # Faint lines and digits matter as much as strong ones.
        contrast = 128 + 127 * detail / (np.abs(detail) + 10)
        return np.dstack([np.asarray(scaled), contrast.astype(np.uint8)])

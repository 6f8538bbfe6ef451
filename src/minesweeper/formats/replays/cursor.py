"""Reading the fields of a binary replay in turn."""

import struct
from typing import Any

from minesweeper.errors import FormatError
from minesweeper.formats.files import decode


class Cursor:
    """A place in a file's bytes. Numbers are big-endian, and no read passes the end."""

    def __init__(self, data: bytes, kind: str) -> None:
        self.data, self.kind = data, kind
        self.offset = 0

    def take(self, size: int) -> bytes:
        """Return the next bytes."""
        start, self.offset = self.offset, self.offset + size
        if self.offset > len(self.data):
            raise self.cut_off()
        return self.data[start : self.offset]

    def number(self, size: int = 1) -> int:
        """Return the next unsigned integer."""
        return int.from_bytes(self.take(size), "big")

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """Return the next fields, laid out as for :mod:`struct`."""
        layout = ">" + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def pairs(self, count: int) -> list[tuple[int, int]]:
        """Return the next pairs of bytes."""
        return list(struct.iter_unpack("BB", self.take(2 * count)))

    def until(self, end: bytes) -> bytes:
        """Return the bytes before the next ``end``, and step over that too."""
        found = self.data.find(end, self.offset)
        if found < 0:
            raise self.cut_off()
        return self.take(found - self.offset + len(end))[: -len(end)]

    def rest(self) -> bytes:
        """Return all the bytes that are left."""
        return self.take(len(self.data) - self.offset)

    def cut_off(self) -> FormatError:
        """Return the error for a file that ends too soon."""
        return FormatError(f"the {self.kind} file is cut off, or is not {self.kind}")

    def damaged(self, cause: str) -> FormatError:
        """Return the error for a field that cannot be right."""
        return FormatError(f"the {self.kind} file is damaged near byte {self.offset:,}: {cause}")


def decode_name(name: bytes) -> str:
    """Return a player's name, which old programs wrote in the code page of their machine."""
    return decode(name.partition(b"\0")[0])

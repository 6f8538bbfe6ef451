"""Bytes in: bounded reads, and the encodings that people save in."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from minesweeper.errors import FormatError, IllegalMoveError, RulesError
from minesweeper.helpers.wording import printable

MAX_BYTES = 32 * 2**20
_CHUNK = 2**16

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNMARKED_UTF16 = re.compile(rb"\0?(?:[\t\n\r -~]\0){3}")


def check_length(length: int) -> None:
    """Refuse an input past the limit."""
    if length > MAX_BYTES:
        raise FormatError(f"the input is over {MAX_BYTES // 2**20} MB, which is the limit")


def read_bytes(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    """Return all of a file or a binary stream, and stop as soon as it proves too large."""
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            check_length(os.fstat(file.fileno()).st_size)
            return read_bytes(file)
    if not hasattr(source, "read"):
        raise TypeError(f"a source is a path or a binary stream, not {type(source).__name__}")
    data = bytearray()
    while chunk := source.read(_CHUNK):
        if isinstance(chunk, str):
            raise TypeError('the stream gives text: open it with "rb", or use sys.stdin.buffer')
        data += chunk
        check_length(len(data))
    if not data:
        raise FormatError("the input is empty")
    return bytes(data)


def suffix_of(source: object) -> str:
    """Return a path's extension in lower case. A stream has none."""
    return Path(source).suffix.lower() if isinstance(source, str | os.PathLike) else ""


def decode(data: bytes) -> str:
    """Return the text of UTF-8, UTF-16, UTF-32 or Windows-1252, with line feeds for line ends."""
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and _UNMARKED_UTF16.match(data):
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8", "replace" if encoding else "strict")
    except UnicodeDecodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    return tidy(text)


def tidy(text: str) -> str:
    """Unify line ends and spaces, and drop the invisible marks that editors leave."""
    for end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(end, "\n")
    for mark in ("\N{BYTE ORDER MARK}", "\N{ZERO WIDTH SPACE}"):
        text = text.replace(mark, "")
    return text.replace("\N{NO-BREAK SPACE}", " ").removesuffix("\x1a")  # DOS's end of file.


def is_binary(text: str) -> bool:
    """Return whether decoded bytes hold control codes that no text file would."""
    return re.search(r"[\x00-\x08]", text) is not None


def quote(value: object, limit: int = 40) -> str:
    """Show a piece of a file in a message: short, and with no control codes."""
    text = str(value)
    return "'" + printable(text[:limit]) + ("...'" if len(text) > limit else "'")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Report what the rules refuse as a fault at this place in the file."""
    try:
        yield
    except (RulesError, IllegalMoveError) as error:
        raise FormatError(f"{place}: {error}") from None

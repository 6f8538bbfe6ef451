"""Bytes in and out: bounded reads, safe writes, text encodings and checked JSON."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO, TypeAlias, TypeVar, cast

from minesweeper.errors import FormatError
from minesweeper.wording import quote

Target: TypeAlias = str | os.PathLike[str] | BinaryIO | TextIO

MAX_BYTES = 32 * 2**20
_CHUNK = 2**16

# What editors and Minesweeper programs write. Offered more, a detector misreads short texts.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "cp1252", "gb18030"]
_ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]


class Line(NamedTuple):
    """A line of the text, with its number from 1."""

    number: int
    text: str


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


def write_bytes(target: Target, data: bytes) -> None:
    """Replace a file atomically, or write to a stream and leave it open.

    A text stream is given the data as text, so binary data needs a binary stream.
    """
    if isinstance(target, str | os.PathLike):
        write_atomically(target, data)
    elif not hasattr(target, "write"):
        raise TypeError(f"a target is a path or a stream, not {type(target).__name__}")
    elif hasattr(target, "encoding"):
        cast(TextIO, target).write(data.decode())
    else:
        target.write(data)


def decode(data: bytes) -> str:
    """Return the text of a file, or of a name within one, with line feeds for line ends.

    Raises:
        FormatError: If the bytes are not text in a usual encoding.
    """
    import chardet  # Slow to import, and most programs read no file.

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)["encoding"]
    if encoding is None:
        raise FormatError("this is binary data, or text in an unknown encoding: save it as UTF-8")
    return tidy(data.decode(encoding, errors="replace"))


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


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole, and names it."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A pipe or a device must be written to, never replaced.
        else:
            _replace(Path(os.path.realpath(target)), data)  # A link stays, and its file changes.
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists():
        target.open("ab").close()  # Refuses a read-only file, which a rename would replace.
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


_T = TypeVar("_T")
_KINDS = {
    int: "a whole number",
    float: "a number",
    str: "text",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def parse_json(text: str) -> object:
    """Return the value of a JSON text in which no object repeats a key."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise FormatError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply") from None
    except FormatError:
        raise
    except ValueError:
        raise FormatError("the JSON holds a number too long to read") from None


def required(record: dict[str, Any], key: str, kind: type[_T], place: str = "the record") -> _T:
    """Return a field that must be there, and of this type."""
    value = optional(record, key, kind, place)
    if value is None:
        raise FormatError(f'"{key}" is missing from {place}')
    return value


def optional(
    record: dict[str, Any], key: str, kind: type[_T], place: str = "the record"
) -> _T | None:
    """Return a field of this type, or None if it is absent or null."""
    value: _T | None = record.get(key)
    if value is None or type(value) is kind or (kind is float and type(value) is int):
        return value
    raise FormatError(f'"{key}" in {place} must be {_KINDS[kind]}')


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise FormatError(f"the key {quote(key)} appears twice in one object")
        record[key] = value
    return record

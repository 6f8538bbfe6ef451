"""Writing a file without risk to the old one."""

import os
import shutil
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = Path(path)
    if target.exists() and not target.is_file():
        target.write_bytes(data)  # A pipe or a device must be written to, never replaced.
        return
    target = Path(os.path.realpath(target))  # Keep a link, and replace the file behind it.
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()

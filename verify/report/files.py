"""Writes a file whole or not at all."""

from __future__ import annotations

import errno
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile


def _is_stream(path: Path) -> bool:
    """A rename would put a plain file in the place of a pipe or a device."""
    return path.exists() and not (path.is_file() or path.is_dir())


def check_writable(path: Path, is_folder: bool) -> None:
    """Raises the OSError that writing there would, and leaves nothing behind. Folders may be yet to be made."""
    if not is_folder and path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if is_folder or not _is_stream(path):
        real = Path(os.path.realpath(path))
        folders = [real] * is_folder + list(real.parents)
        TemporaryFile(dir=next(folder for folder in folders if folder.exists())).close()


def write_file(path: Path, text: str) -> None:
    data = text.encode(errors="replace")
    if _is_stream(path):
        path.write_bytes(data)
        return
    real = Path(os.path.realpath(path))
    temporary = real.parent / f".verify-{os.urandom(8).hex()}.tmp"
    try:
        with temporary.open("xb") as file:
            file.write(data)
        temporary.replace(real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()

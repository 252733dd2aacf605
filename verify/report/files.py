"""Writes to the paths that a user names."""

from __future__ import annotations

import errno
import os
from pathlib import Path
from tempfile import TemporaryFile

from verify.run.files import write_whole


def report_path(test: Path) -> Path:
    return test.with_suffix(".md")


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
    """Whole or not at all, and through any link."""
    try:
        if _is_stream(path):
            path.write_text(text, encoding="utf-8", errors="replace")
        else:
            write_whole(Path(os.path.realpath(path)), text)
    except OSError as error:
        # The user knows nothing of the temporary file.
        raise OSError(error.errno, error.strerror, str(path)) from None

"""Prints the tables of `docs/speed.md`."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from bench import functions

with TemporaryDirectory() as folder:
    functions.run(Path(folder))

"""The memory that a process and all its descendants take together. It needs Linux."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_INTERVAL = 0.25


def _family(process: int) -> Iterator[int]:
    yield process
    children: list[str] = []
    with suppress(OSError):
        for thread in Path(f"/proc/{process}/task").iterdir():
            with suppress(OSError):
                children += (thread / "children").read_text(encoding="ascii").split()
    for child in children:
        yield from _family(int(child))


def _megabytes(process: int) -> float:
    """A page that several processes share is divided among them, so that it counts once."""
    with suppress(OSError):
        if found := re.search(r"(?m)^Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text(encoding="ascii")):
            return int(found[1]) / 1024
    return 0.0


class Footprint(threading.Thread):
    """It takes samples from its start until it is asked for the peak."""

    def __init__(self, process: int) -> None:
        super().__init__(daemon=True)
        self._process, self._peak, self._is_over = process, 0.0, threading.Event()

    def run(self) -> None:
        while not self._is_over.wait(_INTERVAL):
            self._peak = max(self._peak, sum(map(_megabytes, _family(self._process))))

    def peak(self) -> float:
        self._is_over.set()
        self.join()
        return self._peak

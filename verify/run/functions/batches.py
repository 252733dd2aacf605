"""Cuts a list of files into the lots that are compiled together, and the waves that are held in memory together."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

_WAVE_BYTES = 2 << 20
"""A parsed program takes some 35 times the size of its test."""
_LOT_BYTES = 128 << 10


def _size(name: str) -> int:
    try:
        return os.stat(name).st_size
    except (OSError, ValueError):
        return 0


def _packed(names: Sequence[str], limit: float) -> Iterator[list[str]]:
    """In their order. A file beyond the limit is alone."""
    own, total = list[str](), 0
    for name in names:
        if own and total + _size(name) > limit:
            yield own
            own, total = [], 0
        own.append(name)
        total += _size(name)
    yield from [own] * bool(own)


def waves(names: Sequence[str]) -> Iterator[list[str]]:
    return _packed(names, _WAVE_BYTES)


def lots(names: Sequence[str], workers: int) -> Iterator[list[str]]:
    """Small enough for each worker to get a few."""
    return _packed(names, min(_LOT_BYTES, sum(map(_size, names)) / (2 * workers - 1)))

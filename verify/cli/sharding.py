"""One machine's part of the work."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeVar

import click
from attrs import frozen

T = TypeVar("T")


@frozen
class Shard:
    """The `K/N` of `--shard`."""

    number: int
    """From 1."""
    count: int

    @classmethod
    def parse(cls, text: str) -> Shard:
        found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
        if not (found and 1 <= int(found[1]) <= int(found[2])):
            raise click.BadParameter(f"{text!r} is not I/N with I from 1 to N, such as 2/4")
        return cls(int(found[1]), int(found[2]))

    def own(self, items: Sequence[T]) -> list[T]:
        """Dealt in turn, since neighbours cost much the same."""
        return list(items[self.number - 1 :: self.count])

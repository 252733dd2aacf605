"""Breaks a formula into lines at its outermost operators."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import frozen


@frozen(eq=False)
class Box:
    """Text that stays on one line if it fits. Otherwise each part starts a line, after its lead."""

    flat: str
    parts: tuple[tuple[str, Box], ...] = ()
    close: str = ""

    def lines(self, width: int) -> Iterator[str]:
        if len(self.flat) <= width or not self.parts:
            yield self.flat
            return
        found = [
            f"{' ' * len(lead) if number else lead}{line}"
            for lead, part in self.parts
            for number, line in enumerate(part.lines(width - len(lead) - len(self.close)))
        ]
        yield from (*found[:-1], found[-1] + self.close)


def chained(first: Box, rest: Iterable[tuple[str, Box]]) -> Box:
    """Operands, each but the first after its operator."""
    parts = [(f"{sign} ", box) for sign, box in rest]
    if not parts:
        return first
    flat = " ".join([first.flat, *(lead + box.flat for lead, box in parts)])
    return Box(flat, ((" " * len(parts[0][0]), first), *parts))


def enclosed(opening: str, boxes: Iterable[Box], close: str) -> Box:
    """With commas between."""
    listed = list(boxes)
    leads = [opening, *[", ".rjust(len(opening))] * (len(listed) - 1)]
    flat = f"{opening}{', '.join(box.flat for box in listed)}{close}"
    return Box(flat, tuple(zip(leads, listed, strict=False)), close)


def keyed(*parts: tuple[str, Box]) -> Box:
    """Each after its keyword, as in `if`, `then` and `else`."""
    return Box(" ".join(f"{word} {box.flat}" for word, box in parts), tuple((f"{word} ", box) for word, box in parts))

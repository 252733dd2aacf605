"""How wide an `index` is: 64 bits, and 32 as well wherever an op of the index dialect takes part."""

from __future__ import annotations

from verify.ir.context import ir_context
from verify.ir.source import Fresh
from verify.ir.tensors import Lane
from verify.ir.types import Family, Type
from verify.smt.values import integer, ite
from verify.smt.words import Word


def choose_index_width() -> None:
    """Forks, and so comes before any lane is read."""
    state = ir_context()
    if state.has_index_ops:
        state.bounds["index"] = "32 and 64 bits"
        state.index_width = integer(Fresh().choice("index_width", (64, 32)))


def as_read(lane: Lane, type_: Type) -> Lane:
    """A 32-bit target sees the low bits of an index, whichever dialect reads it."""
    state = ir_context()
    if not state.has_index_ops:
        return lane
    width = ite(type_.element.has_family(Family.INDEX), state.index_width, lane.bits.width)
    return Lane(Word(width, lane.bits.raw), lane.poison)


def as_stored(lane: Lane, type_: Type) -> Lane:
    return Lane(Word(type_.element.width, lane.bits.raw), lane.poison) if ir_context().has_index_ops else lane

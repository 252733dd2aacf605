"""How wide an `index` is: 64 bits, and 32 as well wherever an op of the index dialect takes part."""

from __future__ import annotations

from verify.base.context import ir_context
from verify.base.unknowns import key_of
from verify.ir.elements import Family
from verify.ir.types import Type
from verify.semantics.tensors import Lane
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, integer, ite, unknown_int
from verify.smt.terms.words import Word


def _is_wide() -> Bool:
    ir_context().options[key := key_of("index_width")] = ("64", "32")
    return unknown_int(key, role=Role.CHOICE, low=0, high=1) == 0


def allow_narrow_index() -> None:
    """Leaves the choice open, so that matching and building ops does not fork on it."""
    state = ir_context()
    state.bounds["index"] = "32 and 64 bits"
    state.index_width = ite(_is_wide(), integer(64), integer(32))


def choose_index_width() -> None:
    """Forks, and so comes before any lane is read."""
    state = ir_context()
    if not state.index_width.is_constant:
        state.index_width = integer(64 if _is_wide() else 32)


def _is_narrow() -> bool:
    return ir_context().index_width.concrete() < 64


def as_read(lane: Lane, type_: Type) -> Lane:
    """A 32-bit target sees the low bits of an index, whichever dialect reads it."""
    if not _is_narrow():
        return lane
    width = ite(type_.element.has_family(Family.INDEX), ir_context().index_width, lane.bits.width)
    return Lane(Word(width, lane.bits.raw), lane.poison)


def as_stored(lane: Lane, type_: Type) -> Lane:
    return Lane(Word(type_.element.width, lane.bits.raw), lane.poison) if _is_narrow() else lane

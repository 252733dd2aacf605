"""What an op does besides giving results, and the state that this acts on."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from attrs import field, frozen

from verify.base.unknowns import Unknown
from verify.ir.ssa import Value
from verify.semantics.buffers import Location
from verify.semantics.memory import Memory
from verify.semantics.tensors import ZERO, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, unknown_bool, unknown_int


class Effects(IntEnum):
    """Each may do all that those before it may."""

    NONE = 0
    READS = 1
    WRITES = 2
    """Or allocates, or frees."""
    ORDERED = 3
    """It is seen from outside, as a call of a declaration is."""


@frozen(eq=False)
class State:
    """What a run has done so far."""

    memory: Memory = field(factory=Memory)
    calls: Int = ZERO
    """How many ordered effects it has had."""

    @property
    def is_alive(self) -> Bool:
        """Whether each of those has returned."""
        if self.calls.term is ZERO.term:
            return TRUE
        last = unknown_int(Key(Unknown.NEVER_RETURNS, argument="which call"), role=Role.NUMBER, low=0)
        return ~(unknown_bool(Key(Unknown.NEVER_RETURNS), role=Role.ODDITY) & (self.calls > last))


@frozen(eq=False)
class Call:
    """An ordered effect: a call of a function that is only declared, or an op without a model."""

    callee: str
    """Two with the same one do the same, given the same."""
    happens: Bool
    number: Int
    arguments: Sequence[Value]
    tensors: Sequence[Tensor]
    results: Sequence[Tensor]
    memory: Memory
    """As it finds it."""
    op_name: str = ""
    """Empty for a call of a function."""

    @property
    def title(self) -> str:
        return self.op_name or f"@{self.callee}"


@frozen(eq=False)
class Footprint:
    """An element that a parallel loop accesses. Its unknowns are free, so it stands for all that they may give."""

    happens: Bool
    location: Location
    is_write: bool

"""A tensor that is made from a buffer. Once it is bufferized it is that buffer, and sees what is written there."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from verify.semantics.memory import Memory
from verify.semantics.memrefs import MemRef
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import Bool, any_of, ite


@frozen(eq=False, kw_only=True)
class Borrowed(Tensor):
    """A use of it sees the elements that its op found, or those that the buffer has by then: poison, if freed."""

    memref: MemRef
    memory: Memory
    """As its op left it."""
    original: Tensor
    sees: Callable[[Lane], Bool]
    """Whether it takes this later element of the buffer."""

    @staticmethod
    def of(original: Tensor, memref: MemRef, memory: Memory, sees: Callable[[Lane], Bool]) -> Borrowed:
        shape, at, is_poison = original.shape, original.at, original.is_poison
        return Borrowed(shape, at, is_poison=is_poison, memref=memref, memory=memory, original=original, sees=sees)

    def used_in(self, memory: Memory) -> Borrowed:
        def tops(own: Memory) -> list[object]:
            return [own.top(own.current(each.buffer)) for each in self.memref.backings]

        is_freed = any_of(each.applies & memory.is_freed(memory.current(each.buffer)) for each in self.memref.backings)
        if all(a is b for a, b in zip(tops(memory), tops(self.memory), strict=True)) and not is_freed.is_possible:
            return self

        def at(position: Position) -> Lane:
            old, new = self.original.at(position), memory.element(self.memref, position.coordinates_in(self.shape))
            is_same = old.bits.raw.term is new.bits.raw.term and old.poison.term is new.poison.term
            seen = old if is_same else ite(self.sees(new), new, old)
            is_lost = is_freed & self.sees(Lane(old.bits)) if is_freed.is_possible else is_freed
            return Lane(seen.bits, seen.poison | is_lost)

        return evolve(self, at=at)


@frozen(eq=False, kw_only=True)
class Alias(Tensor):
    """A cast, a view or a choice of borrowed tensors, which sees what they do."""

    lenders: Sequence[Borrowed]
    again: Callable[[Memory], Tensor]
    """What its op would give by then."""

    def used_in(self, memory: Memory) -> Alias:
        return evolve(self, at=self.again(memory).at) if has_changed(self.lenders, memory) else self


def lenders_of(tensor: Tensor) -> Sequence[Borrowed]:
    return [tensor] if isinstance(tensor, Borrowed) else tensor.lenders if isinstance(tensor, Alias) else ()


def has_changed(lenders: Sequence[Borrowed], memory: Memory) -> bool:
    """Whether the buffer of any may have been written or freed."""
    return any(each.used_in(memory) is not each for each in lenders)

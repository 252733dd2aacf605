"""Matches a rewrite in place. The replaced op chooses whatever the target gives, and both sides share the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from verify.base.small_vector import SmallVector
from verify.ir.ssa import Operation, Part, Value, uses_in
from verify.semantics.execution import Argument, executable
from verify.semantics.memrefs import MemRef
from verify.semantics.nondeterminism import Matching, Wish
from verify.semantics.tensors import Position, Shape, Tensor
from verify.smt.terms.values import FALSE, Bool, any_of
from verify.smt.terms.words import Word


def _producers(values: Iterable[Value]) -> Iterator[Operation]:
    for value in (each.resolved() for held in values for _, each in uses_in(held)):
        if isinstance(value, Argument) and value.producer is not None:
            yield value.producer
            yield from _producers(operand for _, operand in value.producer.uses())


def _reads_the_source(held: Any) -> bool:
    return any(isinstance(value, Argument) for _, value in uses_in(held))


def _takes_only_sizes(op: Operation) -> bool:
    data = (held for held in op.parts(Part.OPERAND) if not (op.lists_hold_scalars and isinstance(held, SmallVector)))
    return not op.blocks() and not any(map(_reads_the_source, data))


def _at_same_offset(tensor: Tensor, shape: Shape, position: Position) -> Word:
    return tensor.at(Position(offset=position.offset_in(shape))).bits


class Wishes(Matching):
    """For one run."""

    shares_source = True

    def __init__(self, replaced: Operation, new_ops: Sequence[Operation], replacements: Sequence[Value]) -> None:
        self._replaced, self._new_ops, self._replacements = replaced, new_ops, replacements
        self._wishes: dict[int, Wish] = {}
        self._have_chosen: set[int] = set()
        self._parts: list[Operation] = []
        """They are kept, so that no other op gets the id of one."""

    def is_mirrored(self, op: Operation) -> bool:
        return not self.mode.opens_choices

    def is_relaxed(self, op: Operation, own: Mapping[str, Bool], is_source: bool) -> Bool:
        """A new op may have the flags of the one that it replaces."""
        allowed = executable(self._replaced).inexact_flags
        return FALSE if is_source else any_of(has & ~allowed.get(name, FALSE) for name, has in own.items())

    def wish(self, op: Operation) -> Wish | None:
        return self._wishes.get(id(op))

    def has_best_wish(self, op: Operation) -> bool:
        return (op.origin or op) is self._replaced and id(op) in self._wishes

    def grant(self, part: Operation, wish: Wish) -> None:
        self._parts.append(part)
        self._wishes[id(part)] = wish

    def note_choice(self, op: Operation) -> None:
        self._have_chosen.add(id(op))

    def hear_target(self, results: Sequence[Tensor], read: Callable[[Value], Tensor]) -> None:
        """A target made from sizes alone reads nothing that a producer chose.

        There, each producer may choose the target's element at the same offset.
        """
        if len(self._replacements) != 1 or not results or self.mode.opens_choices:
            return
        [result] = results
        if isinstance(result, MemRef):
            # What a new buffer holds is a choice too.
            contents = result.backings[0].buffer.contents
            self._wishes[id(self._replaced)] = lambda position: contents(position.offset_in(result.shape)).bits
            return
        self._wishes[id(self._replaced)] = lambda position: result.at(position).bits
        if any(map(_reads_the_source, self._replacements)) or not all(map(_takes_only_sizes, self._new_ops)):
            return
        kept = _producers(value for op in self._new_ops for _, value in op.uses())
        taken = {id(op) for op in kept} | self._have_chosen
        for op in _producers(value for _, value in self._replaced.uses()):
            if id(op) not in taken and len(op.results) == 1:
                self._wishes[id(op)] = partial(_at_same_offset, result, read(op.result).shape)

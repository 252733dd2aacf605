"""The single block of an op's region."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64Like
from verify.base.small_vector import SmallVector
from verify.ir.operation import Operation, Part, uses_in
from verify.ir.values import Either, Mixed, Value
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import any_of


def _remapped(held: Any, mapping: dict[int, Value]) -> Any:
    if isinstance(held, SmallVector):
        return SmallVector.prefix(held.length, [_remapped(item, mapping) for item in held.slots()])
    if isinstance(held, Mixed):
        return Mixed(held.is_literal, held.literal, held.operand and _remapped(held.operand, mapping))
    if isinstance(held, Either) and id(held) not in mapping:
        return Either(held.condition, _remapped(held.then, mapping), _remapped(held.otherwise, mapping))
    return mapping.get(id(held), held)


class Block(Symbolic):
    """A block of the source is read-only. A builder that is given one copies it."""

    def __init__(self, arguments: Sequence[Value], ops: Sequence[Operation], yielded: Sequence[Value]) -> None:
        self._arguments = list(arguments)
        self.ops = list(ops)
        self.yielded = list(yielded)
        self._editable = False

    @property
    def arguments(self) -> SmallVector[Value]:
        return SmallVector(self._arguments)

    def clone(self, mapping: dict[int, Value] | None = None) -> Block:
        arguments = [Value(argument.type, argument.name) for argument in self._arguments]
        mapping = (mapping or {}) | {id(old): new for old, new in zip(self._arguments, arguments, strict=True)}
        ops = []
        for op in self.ops:
            copy = op.updated(**self._remapped_fields(op, mapping))
            copy.exists &= op.exists
            mapping |= {id(old): new for old, new in zip(op.results, copy.results, strict=True)}
            ops.append(copy)
        block = Block(arguments, ops, [_remapped(value, mapping) for value in self.yielded])
        block._editable = True
        return block

    @staticmethod
    def _remapped_fields(op: Operation, mapping: dict[int, Value]) -> dict[str, Any]:
        return {
            name: op.fields[name].clone(mapping) if part is Part.REGION else _remapped(op.fields[name], mapping)
            for name, part in op.signature.items()
            if part is not Part.ATTRIBUTE
        }

    def _edit(self) -> None:
        if not self._editable:
            raise RuleError("the matched op's region is read-only; change the copy in the new op")
        if ir_context().callbacks:
            raise Unsupported("a region is edited inside `when` or a list method")

    def replace_all_uses(self, old: Value, new: Value) -> None:
        """`old.replaceAllUsesWith(new)` within this block."""
        self._edit()
        old = old.resolved()
        for op in self.ops:
            op.fields |= self._remapped_fields(op, {id(old): new})
        self.yielded = [_remapped(value, {id(old): new}) for value in self.yielded]

    def erase_argument(self, index: Int64Like) -> None:
        self._edit()
        argument = self.arguments[int(index)]
        used = any_of(present for present, value in self.uses() if value is argument)
        require(~used, "eraseArgument needs an argument without uses")
        del self._arguments[int(index)]

    def uses(self) -> Iterator[tuple[Any, Value]]:
        for op in self.ops:
            yield from ((op.exists & present, value) for present, value in op.uses())
            for block in op.blocks():
                yield from block.uses()
        for value in self.yielded:
            yield from uses_in(value)

    @contextmanager
    def inserting_at_start(self) -> Iterator[None]:
        self._edit()
        state = ir_context()
        outer, state.inserted = state.inserted, []
        try:
            yield
        finally:
            self.ops[:0], state.inserted = state.inserted, outer

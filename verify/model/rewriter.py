"""What a pattern builds ops with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from attrs import frozen

from verify.ir.attributes import Attribute
from verify.ir.ssa import Block, Operation, Value, workspace
from verify.smt.terms.values import context, unconditionally


@frozen(eq=False)
class Replacement:
    """What a pattern returns to replace the user of the matched op."""

    op: Operation
    values: Any


class Rewriter:
    """New ops go just before the matched one."""

    def create(self, op: str, *args: Any, **options: Any) -> Any:
        """Calls the op's builder, and returns the op."""
        return create(op, *args, **options)

    def constant(self, attribute: Attribute | None) -> Value:
        """The result of a new `arith.constant`."""
        result: Value = create("arith.constant", attribute).result
        return result

    def insert(self, op: Operation) -> Operation:
        """Adds a copy made with `updated`."""
        op.exists &= context()
        workspace().inserted.append(op)
        return op

    def replace(self, user: Operation, values: Any) -> Replacement:
        """What a pattern returns to replace the matched op's only user. The matched op is erased with it."""
        return Replacement(user, values)

    def at_start_of(self, block: Block) -> AbstractContextManager[None]:
        """Inside the `with`, new ops go to the start of `block`."""
        return block.inserting_at_start()


def create(name: str, *args: Any, **options: Any) -> Any:
    """Builds an op at the insertion point. Like any builder, it does not verify."""
    state = workspace()
    op = state.op_class(name).build(*args, **options)
    state.inserted.append(op)
    return op


def built_block(arguments: Sequence[Value], make: Callable[[], Sequence[Value]]) -> Block:
    """Of the ops that `make` builds. It yields what that returns."""
    state = workspace()
    outer, state.inserted = state.inserted, []
    try:
        with unconditionally():
            yielded = make()
        return Block(arguments, state.inserted, yielded)
    finally:
        state.inserted = outer

"""What a pattern builds ops with."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.ir.attributes import Attribute
from verify.ir.blocks import Block
from verify.ir.operation import Operation, create
from verify.ir.values import Value
from verify.smt.terms.values import context


@frozen(eq=False)
class Replacement:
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
        ir_context().inserted.append(op)
        return op

    def replace(self, user: Operation, values: Any) -> Replacement:
        """What a pattern returns to replace the matched op's only user. The matched op is erased with it."""
        return Replacement(user, values)

    def at_start_of(self, block: Block) -> AbstractContextManager[None]:
        """Inside the `with`, new ops go to the start of `block`."""
        return block.inserting_at_start()

"""Handles to the parts of the IR that the engine has no object for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import define, field, frozen

from verify.ir.ssa import Block, Operation, Value
from verify.ir.types import Type
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool, Int


class DetachedBuilder(Rewriter):
    """A builder that the code has made for itself. It can make types and attributes, and tells no driver of new ops."""


@frozen(eq=False)
class ImplicitLocBuilder:
    """An `ImplicitLocOpBuilder`. It is a copy of a builder, and so keeps the insertion point that this had."""

    builder: Rewriter
    point: object


@frozen(eq=False)
class OpOperand:
    """One use: a slot in one of the op's groups of operands."""

    op: Operation
    group: int
    slot: int


@frozen(eq=False)
class Adaptor:
    """A `FoldAdaptor`. It keeps the constants and the attributes that the op had when the fold began."""

    op: Operation

    @staticmethod
    def of(op: Operation) -> Adaptor:
        copy = object.__new__(type(op))
        vars(copy).update(vars(op))
        return Adaptor(copy)


@define(eq=False)
class Region:
    """The region of an op, or of one that is being built."""

    dialect: str
    block: Block | None = None
    op: Operation | None = None
    field: str = ""


@frozen(eq=False)
class Body:
    """A `Block`."""

    block: Block
    dialect: str
    """That of the op around it."""


@frozen(eq=False)
class Terminator:
    """The `yield` of a block, which the engine holds as a list of values."""

    body: Body


@frozen(eq=False)
class HomeBlock:
    """`value.getParentBlock()`. All that is known of it is whether it is the block of some region."""

    value: Value


@frozen(eq=False)
class User:
    """A user of the matched op, before anything has asked which op that is."""

    op: Operation
    number: Int | None = None
    """Among any number. Only the class of such a user can be asked for, and in a counterexample it is the `return`."""


@frozen(eq=False)
class Parent:
    """The op around the matched one. All that can be asked is whether it is that op's wrapper."""

    op: Operation


@define(eq=False)
class OperationState:
    """What a `build` method fills in."""

    definition: Any
    exists: Bool
    """The condition under which the op is being built."""
    types: list[Type] = field(factory=list)
    infers_types: bool = False
    inference: Callable[[Operation], list[Type]] | None = None
    """The op's own `inferReturnTypes`, where ODS does not give its types. It gets the op without results."""
    operands: list[Any] = field(factory=list)
    """A `Vector` for each call that has added some."""
    attributes: dict[str, Any] = field(factory=dict)
    regions: list[Region] = field(factory=list)

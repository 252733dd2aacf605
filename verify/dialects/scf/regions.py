"""What the ops with regions of code share: an unknown region, the check of a region's types, and its text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.int64 import Int64
from verify.base.small_vector import pick
from verify.dialects.arith.comparison import SelectOp
from verify.dialects.core import CoreOp
from verify.dialects.unknown_code import OpaqueOp
from verify.ir.ssa import Block, Operation, Value
from verify.ir.types import I1, Type
from verify.semantics.execution import Takes
from verify.smt.terms.values import FALSE, Bool, all_of, boolean, is_concrete, ite
from verify.symbolic.source import Fresh


def types_in(values: Iterable[Value]) -> list[Type]:
    return [value.type for value in values]


def have_types(values: Iterable[Value], types: Sequence[Type]) -> Bool:
    own = types_in(values)
    return boolean(len(own) == len(types)) & all_of(a == b for a, b in zip(own, types, strict=False))


def arbitrary_region(fresh: Fresh, name: str, argument_types: Sequence[Type], types: Sequence[Type]) -> Block:
    """It may be undefined for any arguments. Each value that it yields is from outside, an argument, or its own.

    A value from outside stands for whatever one run computes, and a rule runs no region twice. A target that gives
    the region other arguments is not proved all the same, since the region may be undefined on those.
    """
    ir_context().note_bound("body", "any without side effects")
    arguments = [Value(type_, f"{fresh.prefix}{name}.arg{number}") for number, type_ in enumerate(argument_types)]
    fields = {"function": fresh.prefix + name, "expected": list(argument_types), "loops": Int64(0), "is_empty": FALSE}
    ops: list[Operation] = [] if is_concrete() else [OpaqueOp([], arguments=arguments, **fields)]
    yielded = []
    for number, type_ in enumerate(types):
        place = f"{name}[{number}]"
        outside = fresh.value(place, type_)
        passed = pick([outside, *arguments], fresh.option(f"{place}.origin", 1 + len(arguments)), outside)
        condition = fresh.value(f"{place}.condition", I1)
        ops.append(own := SelectOp([type_], condition=condition, true_value=outside, false_value=outside))
        own.exists = fresh.flag(f"{place}.is_computed")
        yielded.append(ite(own.exists, own.result, passed))
    return Block(arguments, ops, yielded)


class RegionOp(CoreOp):
    """It passes values into its regions and out of them, and is printed in generic form."""

    takes = Takes.ANYTHING
    terminator: ClassVar[str] = "scf.yield"
    """Empty if the last op of each region ends it."""

    @property
    def result_types(self) -> list[Type]:
        return types_in(self.results)

    def expect_region(self, block: Block, argument_types: Sequence[Type], types: Sequence[Type]) -> None:
        self.expect(have_types(block.arguments, argument_types), "needs a region with other arguments")
        self.expect(have_types(block.yielded, types), "needs a region that yields other types")

    def region_texts(self, printer: Printer) -> list[str]:
        return [printer.block(block, self.terminator) for block in self.blocks()]

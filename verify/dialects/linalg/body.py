"""The body of a structured op: `linalg.index`, and the unknown body of a matched op."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from verify.asm.printer import Printable, Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.small_vector import pick
from verify.definition.draft import Draft
from verify.dialects.arith.casts import IndexCastOp
from verify.dialects.arith.constant import ConstantOp
from verify.dialects.arith.elementwise import is_fixed_width_like
from verify.dialects.arith.integer import AddIOp, MulIOp
from verify.dialects.core import CoreOp
from verify.dialects.unknown_code import OpaqueOp
from verify.ir.ssa import Block, Operation, Part, Value
from verify.ir.types import INDEX, Type
from verify.model.attribute_builders import integer_attr
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.paths import current
from verify.smt.terms.values import Bool, Int, boolean, integer, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class IndexOp(CoreOp):
    """The current iteration of one loop of the op around it."""

    name = "linalg.index"
    needs_parent = True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        raise Unsupported("linalg.index can be built, but not matched, since the loops around it are not known")

    def verify(self) -> None:
        """The op around it checks the loop."""
        self.expect(self.dim >= 0, "needs a loop")

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(Lane(Word.of(64, pick(run.loop_indices, self.dim.value, ZERO))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {self.dim} : index"


class _Print(Printable):
    """Keeps a stand-in that computes nothing from being erased as dead."""

    name = "vector.print"
    signature: ClassVar[Mapping[str, Part]] = {"value": Part.OPERAND}

    def verify_fully(self) -> None:
        self.expect(self.value.type.is_index, "needs an index")

    def execute(self, run: Execution) -> list[Tensor]:
        return []

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.typed([self.value])}"


def loops_read(block: Block) -> Int:
    """How many loops the op around `block` must have."""
    needed = integer(0)
    for op in block.ops:
        if isinstance(op, IndexOp | OpaqueOp):
            own = op.dim.value + 1 if isinstance(op, IndexOp) else op.loops.value
            needed = needed.max(ite(op.exists, own, ZERO))
    return needed


def only_yields(block: Block) -> Bool:
    if len(block.ops) == 1 and isinstance(block.ops[0], OpaqueOp):
        holds: Bool = block.ops[0].is_empty
        return holds
    return boolean(not block.ops)


def arbitrary_body(
    fresh: Fresh, types: Sequence[Type], outputs: int, loops: Int64, reads_outputs: bool = True
) -> Block:
    """The last `outputs` of `types` are those that it yields. With `reads_outputs`, it is given the old elements."""
    ir_context().note_bound("body", "any without side effects")
    arguments = [Value(type_, f"{fresh.prefix}arg{number}") for number, type_ in enumerate(types)]
    old, is_empty = arguments[len(arguments) - outputs :], fresh.flag("body_only_yields")
    if not reads_outputs:
        arguments, old = arguments[: len(arguments) - outputs], [fresh.value("captured", value.type) for value in old]
        types = types[: len(arguments)]
    model = current().model
    if model is None:
        op = OpaqueOp(
            [value.type for value in old],
            arguments=arguments,
            function=f"{fresh.prefix}body",
            expected=list(types),
            loops=loops,
            is_empty=is_empty,
        )
        return Block(arguments, [op], op.results)
    if is_empty:
        return Block(arguments, [], old)
    return _stand_in(arguments, old, model.variety, int(loops))


def _stand_in(arguments: list[Value], old: list[Value], variety: int, loops: int) -> Block:
    """With more variety, the result depends on more: the first input, then all of them, then the indices."""
    ops: list[Operation] = []

    def emit(op: Operation) -> Value:
        ops.append(op)
        return op.result

    def mix(total: Value) -> Value:
        type_ = total.type
        if not (is_fixed_width_like(type_) & (type_.element.width > 1)):
            return total
        terms = [
            argument for argument in arguments if all(argument is not each for each in old) and argument.type == type_
        ]
        if variety == 0:
            return emit(MulIOp.build(terms[0] if terms else total, emit(AddIOp.build(total, total))))
        if variety > 1:
            terms += [emit(IndexCastOp.build(type_, emit(IndexOp.build(loop)))) for loop in range(loops)]
        three = emit(ConstantOp.build(integer_attr(type_, 3)))
        for term in terms:
            total = emit(AddIOp.build(emit(MulIOp.build(total, three)), term))
        return total

    yielded = [mix(value) for value in old]
    if not ops:
        ops.append(_Print([], value=emit(ConstantOp.build(integer_attr(INDEX, 0)))))
    return Block(arguments, ops, yielded)

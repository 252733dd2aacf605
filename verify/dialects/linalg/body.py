"""The body of a matched structured op: any function at all in a proof, and real ops in a counterexample."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector, pick
from verify.dialects.arith.casts import IndexCastOp
from verify.dialects.arith.constant import ConstantOp
from verify.dialects.arith.elementwise import is_fixed_width_like
from verify.dialects.arith.integer import AddIOp, MulIOp
from verify.ir.attributes import integer_attr
from verify.ir.blocks import Block
from verify.ir.operation import Field, Operation, attribute, operand
from verify.ir.reading import Reading
from verify.ir.types import INDEX, Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.paths import current
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, boolean, integer, ite, unknown_bool, unknown_int
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class IndexOp(Operation):
    name = "linalg.index"
    needs_parent = True
    dim: Field[Int64] = attribute()

    @classmethod
    def build(cls, dim: Int64Like) -> Self:
        return cls([INDEX], dim=int64(dim))

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"dim": int64(op.number("dim"))}

    def verify(self) -> None:
        """The op around it checks the loop."""
        self.expect(self.dim >= 0, "needs a loop")

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(Lane(Word.of(64, pick(run.loop_indices, self.dim.value, ZERO))))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {self.dim} : index"


class _Opaque(Operation):
    """An uninterpreted function of its operands, their poison and the loop indices."""

    name = "the body"
    arguments: Field[SmallVector[Value]] = operand()
    function: Field[str] = attribute()
    expected: Field[SmallVector[Type]] = attribute()
    loops: Field[Int64] = attribute()
    is_empty: Field[Bool] = attribute()

    def verify(self) -> None:
        for argument, type_ in zip(self.arguments, self.expected, strict=True):
            self.expect(argument.type == type_, "needs values of the types that it was written for")

    def execute(self, run: Execution) -> list[Tensor]:
        inputs = list(run.loop_indices)
        for number, argument in enumerate(self.arguments):
            tensor, scalar = run[argument], argument.type.is_one_element
            lane = tensor.only
            poison = ite(scalar & lane.poison, ONE, ZERO)
            contents = ite(scalar, ite(lane.poison, ZERO, lane.bits.signed), tensor.token)
            inputs += ir_context().named(f"{self.function}.argument{number}", [poison, contents])
        run.undefined_if(unknown_bool(f"undefined({self.function})", *inputs, role=Role.INTERNAL), "the body")

        def result(number: int, value: Value) -> Tensor:
            name = f"{self.function}.{number}"
            bits = Word(value.type.element.width, unknown_int(name, *inputs, role=Role.INTERNAL))
            return Tensor.scalar(Lane(bits, unknown_bool(f"poison({name})", *inputs, role=Role.INTERNAL)))

        return [result(number, value) for number, value in enumerate(self.results)]


class _Print(Operation):
    """Keeps a stand-in that computes nothing from being erased as dead."""

    name = "vector.print"
    value: Field[Value] = operand()

    def verify(self) -> None:
        self.expect(self.value.type.is_index, "needs an index")

    def execute(self, run: Execution) -> list[Tensor]:
        return []

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.typed([self.value])}"


def loops_read(block: Block) -> Int:
    """How many loops the op around `block` must have."""
    needed = integer(0)
    for op in block.ops:
        if isinstance(op, IndexOp | _Opaque):
            own = op.dim.value + 1 if isinstance(op, IndexOp) else op.loops.value
            needed = needed.max(ite(op.exists, own, ZERO))
    return needed


def only_yields(block: Block) -> Bool:
    if len(block.ops) == 1 and isinstance(block.ops[0], _Opaque):
        return block.ops[0].is_empty
    return boolean(not block.ops)


def arbitrary_body(fresh: Fresh, types: Sequence[Type], outputs: int, loops: Int64) -> Block:
    """The last `outputs` of the arguments are the old elements of the outputs."""
    arguments = [Value(type_, f"{fresh.prefix}arg{number}") for number, type_ in enumerate(types)]
    old, is_empty = arguments[len(arguments) - outputs :], fresh.flag("body_only_yields")
    model = current().model
    if model is None:
        op = _Opaque(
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
        terms = [argument for argument in arguments[: len(arguments) - len(old)] if argument.type == type_]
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

"""The region of `tensor.generate` and `tensor.pad`: any function from a position to an element."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

from attrs import frozen

from verify.asm.printer import Printer, joined
from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, Int64
from verify.base.small_vector import SmallVector
from verify.ir.operation import Field, Operation, operand
from verify.ir.types import Container, Type
from verify.ir.values import Operands, Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import (
    FALSE,
    Bool,
    Int,
    all_of,
    assume,
    integer,
    is_concrete,
    ite,
    unknown_bool,
    unknown_int,
)
from verify.symbolic.source import Fresh


@frozen(eq=False)
class ElementBody(Operands):
    """It yields `value`, or reads its position in `table`.

    A table is a tensor of any contents, so it stands for any pure code, and a counterexample can print it. Such code
    may be undefined at some positions. One arbitrary position stands for them: if the target runs the body at a bad
    position and the source at none, the same is true where that position is the only bad one.
    """

    is_uniform: Bool
    value: Value
    table: Value

    @staticmethod
    def unknown(fresh: Fresh, result: Type, may_be_uniform: bool) -> ElementBody:
        ir_context().bounds["body"] = "any without side effects"
        dims = SmallVector.generated(result.dims.length, lambda _: Int64(DYNAMIC), is_shape=True)
        table = fresh.value("table", Type(result.element, integer(Container.RANKED_TENSOR), dims))
        uniform = ~fresh.flag("varies") if may_be_uniform else FALSE
        return ElementBody(uniform, fresh.value("padding", result.element_type), table)

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        cases = ((self.is_uniform, self.value), (~self.is_uniform, self.table))
        return ((used, value) for used, value in cases if not used.is_constant or used)

    def fits(self, element_type: Type, rank: Int) -> Bool:
        """Whether it yields `element_type`, and has an argument for each of `rank` axes."""
        return (self.value.type == element_type) & (self.table.type.dims.length == rank)

    def at(self, run: Execution, coordinates: Sequence[Int]) -> Lane:
        return ite(self.is_uniform, run[self.value].only, run[self.table].at(Position(coordinates=coordinates)))

    def run_on(self, run: Execution, shape: Shape, is_reached: Callable[[Sequence[Int]], Bool]) -> None:
        """Runs it at each position within `shape` that `is_reached`."""
        table, sizes = run[self.table].shape, shape.sizes()
        if run.is_source:
            assume(all_of(size <= limit for size, limit in zip(sizes, table.sizes(), strict=False)))
        point = [unknown_int(f"bad{axis}({self.table.name})", role=Role.POSITION, low=0) for axis in range(len(sizes))]
        is_bad = unknown_bool(f"undefined({self.table.name})", role=Role.ODDITY) & ~self.is_uniform
        if is_concrete():
            is_bad &= ~_is_within(point, table.sizes())
        run.undefined_if(is_bad & _is_within(point, sizes) & is_reached(point), "its body is undefined")

    def text(self, printer: Printer) -> str:
        arguments = [printer.fresh_name("i") for _ in self.table.type.dims]
        lines, element = [], printer.name(self.value) if self.is_uniform else printer.fresh_name("e")
        if not self.is_uniform:
            lines.append(f"{element} = {self.read_text(printer, joined(arguments))}")
        lines.append(f"tensor.yield {element} : {self.value.type}")
        header = [f"^bb0({joined(f'{argument}: index' for argument in arguments)}):"] * bool(arguments)
        return "\n".join(["{", *header, *(f"  {line}" for line in lines), "}"])

    def read_text(self, printer: Printer, indices: str) -> str:
        return f"tensor.extract {printer.name(self.table)}[{indices}] : {self.table.type}"


def _is_within(point: Sequence[Int], sizes: Sequence[Int]) -> Bool:
    return all_of(index < size for index, size in zip(point, sizes, strict=False))


class _InlinedBody(Operation):
    """A copy of the ops of a body that is not uniform."""

    name = "the copy of a body"
    body: Field[ElementBody] = operand()
    indices: Field[SmallVector[Value]] = operand()

    @classmethod
    def build(cls, body: ElementBody, indices: Iterable[Value]) -> Self:
        return cls([body.value.type], body=body, indices=SmallVector(indices))

    def verify(self) -> None:
        self.expect(self.body.fits(self.type, self.indices.length), "needs a value for each argument")
        self.expect_indices(self.indices)

    def execute(self, run: Execution) -> list[Tensor]:
        place, table = run.indices(self.indices), run[self.body.table].shape
        inside = all_of(index.indexes(size) for index, size in zip(place, table.sizes(), strict=False))
        run.undefined_if(~inside, "its body is undefined")
        self.body.run_on(run, table, lambda point: all_of(a == b for a, b in zip(point, place, strict=False)))
        return [Tensor.scalar(self.body.at(run, place))]

    def print(self, printer: Printer) -> str:
        return self.body.read_text(printer, printer.names(self.indices))


def inline_body(body: ElementBody, indices: Iterable[Value]) -> Value:
    """Copies the ops of a `tensor.generate` or `tensor.pad`, with `indices` for its arguments. Gives what it yields."""
    if body.is_uniform:
        return body.value
    op = _InlinedBody.build(body, indices)
    ir_context().inserted.append(op)
    return op.result

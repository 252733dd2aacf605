"""The region of `tensor.generate` and `tensor.pad`: a function from a position to an element."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from verify.asm.printer import Printable, Printer
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.base.int64 import DYNAMIC, Int64
from verify.base.small_vector import SmallVector
from verify.ir.ssa import Block, Operation, Part, Value, uses_in, workspace
from verify.ir.types import INDEX, Container, Type
from verify.semantics.execution import Execution
from verify.semantics.pointwise import Pointwise
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import (
    TRUE,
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
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh, Input


def _is_within(point: Sequence[Int], sizes: Sequence[Int]) -> Bool:
    return all_of(index < size for index, size in zip(point, sizes, strict=False))


class _TableRead(Printable):
    """The unknown code of such a region. It reads its position in a tensor of any contents.

    So it stands for any pure code, and a counterexample can print it. Such code may be undefined at some positions.
    One arbitrary position stands for them: if the target runs the body at a bad position and the source at none, the
    same is true where that position is the only bad one.
    """

    name = "tensor.extract"
    signature: ClassVar[Mapping[str, Part]] = {"table": Part.OPERAND, "indices": Part.OPERAND}

    def verify_fully(self) -> None:
        self.expect(self.indices.length == self.table.type.dims.length, "needs an index for each axis")
        self.expect(all_of(used.implies(value.type.is_index) for used, value in uses_in(self.indices)), "needs indices")

    def bad_point(self, run: Execution) -> tuple[Bool, list[Int]]:
        """Whether there is one, and where. A counterexample can show only one that is outside the table."""
        name, sizes = self.table.name, run[self.table].shape.sizes()
        point = [unknown_int(Key(f"bad{axis}", name), role=Role.POSITION, low=0) for axis in range(len(sizes))]
        is_bad = unknown_bool(Key("undefined", name), role=Role.ODDITY)
        return is_bad & ~_is_within(point, sizes) if is_concrete() else is_bad, point

    def execute(self, run: Execution) -> list[Tensor]:
        place, table = run.indices(self.indices), run[self.table]
        if not run.is_nested:
            # It has been inlined, so no op around it answers for its positions.
            inside = all_of(index.indexes(size) for index, size in zip(place, table.shape.sizes(), strict=False))
            is_bad, point = self.bad_point(run)
            is_bad &= all_of(a == b for a, b in zip(point, place, strict=False))
            run.undefined_if(~inside | is_bad, "its body is undefined")
        return [Tensor.scalar(table.at(Position(coordinates=place)))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.table)}[{printer.names(self.indices)}] : {self.table.type}"


def arbitrary_element_body(fresh: Fresh, result: Type, may_be_uniform: bool) -> Block:
    """With `may_be_uniform`, it may yield one value from outside at every position."""
    ir_context().note_bound("body", "any without side effects")
    rank = result.dims.length
    dims = SmallVector.generated(rank, lambda _: Int64(DYNAMIC), is_shape=True)
    table = fresh.value("table", Type(result.element, integer(Container.RANKED_TENSOR), dims))
    indices = SmallVector.prefix(rank, [Value(INDEX, f"{fresh.prefix}i{axis}") for axis in range(len(dims.slots()))])
    read = _TableRead([result.element_type], table=table, indices=indices)
    read.exists = fresh.flag("varies") if may_be_uniform else TRUE
    return Block(indices, [read], [ite(read.exists, read.result, fresh.value("padding", result.element_type))])


def verify_element_body(op: Operation, body: Block) -> None:
    fits = len(body.yielded) == 1 and body.yielded[0].type == op.type.element_type
    op.expect((body.arguments.length == op.type.dims.length) & fits, "needs a body for its type")


def elements_of(
    run: Execution, body: Block, shape: Shape, is_reached: Callable[[Sequence[Int]], Bool]
) -> Callable[[Position], Lane]:
    """Runs `body` at each position within `shape` that `is_reached`."""
    if run.runs_late:
        raise Unsupported("an op with a body inside the body of another")

    def indices(position: Position) -> list[Lane]:
        return [Lane(Word.of(64, index)) for index in position.coordinates_in(shape)]

    pointwise = Pointwise(run, body, shape, indices, reads_indices=True)
    pointwise.note_hazards("its body is undefined", lambda position: is_reached(position.coordinates_in(shape)))
    for read in (op for op in body.ops if isinstance(op, _TableRead)):
        sizes, (is_bad, point) = shape.sizes(), read.bad_point(run)
        if run.is_source:
            assume(all_of(size <= limit for size, limit in zip(sizes, run[read.table].shape.sizes(), strict=False)))
        run.undefined_if(is_bad & read.exists & _is_within(point, sizes) & is_reached(point), "its body is undefined")
    return partial(pointwise.element, 0)


def inline_body(body: Block, indices: Iterable[Value]) -> Value:
    """Copies the ops of a `tensor.generate` or `tensor.pad`, with `indices` for its arguments. Gives what it yields."""
    values, arguments = SmallVector[Value](indices), body.arguments
    if isinstance(yielded := body.yielded[0].resolved(), Input):
        return yielded
    expect(values.length == arguments.length, "the copy of a body needs a value for each argument")
    copy = body.clone({id(old): new for old, new in zip(arguments.slots(), values.slots(), strict=False)})
    workspace().inserted += copy.ops
    return copy.yielded[0].resolved()

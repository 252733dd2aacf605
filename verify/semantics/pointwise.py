"""A region that runs once at each position of a tensor, and gives the elements there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from verify.ir.ssa import Block, Operation
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor, opaque_lane
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, unknown_int


class Pointwise:
    """No run of the body depends on another, so an element costs one."""

    def __init__(
        self,
        run: Execution,
        body: Block,
        shape: Shape,
        arguments: Callable[[Position], Sequence[Lane]],
        reads_indices: bool = False,
    ) -> None:
        """`arguments` gives those of the body. Only with `reads_indices` may it ask for its position."""
        self._run, self._body, self._shape = run, body, shape
        self._arguments, self._reads_indices = arguments, reads_indices

    def _enter(self, position: Position) -> tuple[Bool, list[Tensor]]:
        run, shape = self._run, self._shape
        where = position.coordinates_in(shape) if self._reads_indices else [position.offset_in(shape)]
        arguments = list(map(Tensor.scalar, self._arguments(position)))
        return run.enter(self._body, arguments, where if self._reads_indices else (), where)

    def is_undefined_at(self, position: Position) -> Bool:
        return self._enter(position)[0]

    def note_hazards(self, why: str, is_reached: Callable[[Position], Bool] = lambda _: TRUE) -> None:
        """It comes before any element is read, and so takes each fork on a type, which reading one must not."""
        values, indices = self._body.arguments.slots(), len(self._shape.sizes()) if self._reads_indices else 0
        probes = [Tensor.scalar(opaque_lane(Key("probe", value.name), value.type.element.width)) for value in values]
        anywhere = [unknown_int(Key("probe", argument=str(axis)), role=Role.INTERNAL) for axis in range(indices)]
        if self._run.enter(self._body, probes, anywhere)[0].is_possible:
            undefined = self._shape.any_position(lambda position: is_reached(position) & self.is_undefined_at(position))
            self._run.undefined_if(undefined, why)

    def element(self, number: int, position: Position) -> Lane:
        return self._enter(position)[1][number].only

    def results(self) -> list[Tensor]:
        return [Tensor(self._shape, partial(self.element, number)) for number in range(len(self._body.yielded))]


def common_shape(op: Operation, run: Execution, shapes: list[Shape]) -> Shape:
    first = shapes[0]
    for other in shapes[1:]:
        # Equal counts follow from equal shapes. Saying so spares most proofs any reasoning about axes.
        same = first.equals(other) & (first.count == other.count)
        run.undefined_if(~same, f"the operands of {op.name} differ in shape")
    return first

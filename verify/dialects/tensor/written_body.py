"""The region of a `tensor.generate` or `tensor.pad` that was read from a file. It runs as an `ElementBody` does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from verify.base.errors import Unsupported
from verify.ir.blocks import Block
from verify.ir.values import Operands, Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, unknown_int
from verify.smt.terms.words import Word


@frozen(eq=False)
class WrittenBody(Operands):
    block: Block

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        return self.block.uses()

    def _enter(self, run: Execution, coordinates: Sequence[Int]) -> tuple[Bool, list[Tensor]]:
        return run.enter(self.block, [Tensor.scalar(Lane(Word.of(64, at))) for at in coordinates], coordinates)

    def at(self, run: Execution, coordinates: Sequence[Int]) -> Lane:
        return self._enter(run, coordinates)[1][0].only

    def run_on(self, run: Execution, shape: Shape, is_reached: Callable[[Sequence[Int]], Bool]) -> None:
        if run.loop_indices:
            raise Unsupported("an op with a body inside the body of another")

        def is_undefined(position: Position) -> Bool:
            coordinates = position.coordinates_in(shape)
            return is_reached(coordinates) & self._enter(run, coordinates)[0]

        anywhere = [unknown_int(f"probe{axis}", role=Role.INTERNAL) for axis in range(len(shape.sizes()))]
        if self._enter(run, anywhere)[0].is_possible:
            run.undefined_if(shape.any_position(is_undefined), "its body is undefined")

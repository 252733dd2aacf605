"""`tensor.gather`."""

from __future__ import annotations

from verify.asm.printer import Printer, types_of
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector, count, pick, seq
from verify.dialects.tensor.base import TensorOp
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import Bool, Int, all_of, any_of, exists, ite


def _as_list(shape: Shape) -> SmallVector[Int64]:
    return SmallVector.generated(shape.rank.max(0), lambda axis: Int64(shape.size(axis)))


class GatherOp(TensorOp):
    """Each row of `indices` has a coordinate for each of `gather_dims`, and picks the slice that is there."""

    name = "tensor.gather"
    same_element = ("result", "source")

    def _result_shape(
        self, leading: SmallVector[Int64], source: SmallVector[Int64], reduced: Bool
    ) -> SmallVector[Int64]:
        axes, dims = seq(source.size), self.gather_dims
        kept = axes.filter(lambda axis: ~(reduced & dims.contains(axis)))
        return leading + kept.map(lambda axis: ite(dims.contains(axis), Int64(1), source.at(axis.value)))

    @property
    def _is_reduced(self) -> Bool:
        holds: Bool = self.type.dims.length != self.indices.type.dims.length - 1 + self.source.type.dims.length
        return holds

    def verify(self) -> None:
        source, indices, result = self.source.type, self.indices.type, self.type
        self.expect(self.gather_dims.length > 0, "needs an axis to gather")
        self.expect(self.gather_dims.length <= source.dims.length, "needs no more axes than its source has")
        dims, rows = self.gather_dims, indices.dims.length - 1
        counted = release_in(19) | ((rows >= 0) & (indices.dims.at(rows) == dims.size))
        self.expect(counted, "needs a coordinate for each gathered axis")
        require(rows >= 0, "drop_back needs an item")
        ascending = seq(dims.size).all(lambda i, axis: (i == 0) | (dims.at(i.value - 1) < axis), dims)
        known = dims.all(lambda axis: axis.value.indexes(source.dims.length))
        self.expect(ascending & known, "needs axes of its source, in order", lambda: dims)
        shape = self._result_shape(indices.dims.take_front(Int64(rows)), SmallVector(source.dims), self._is_reduced)
        same = (shape == result.dims) & (source.encoding == result.encoding)
        self.expect(same, "needs a result of the gathered shape", lambda: result)

    def execute(self, run: Execution) -> list[Tensor]:
        source, indices, dims = run[self.source], run[self.indices], self.gather_dims
        leading = Shape(indices.shape.rank - 1, indices.shape.size)
        sizes = self._result_shape(_as_list(leading), _as_list(source.shape), self._is_reduced)
        shape = Shape(self.type.dims.length, lambda axis: sizes.at(axis).value)

        def row(number: Int) -> list[Lane]:
            return [indices.at(Position(offset=number * dims.length + i)) for i in range(len(dims.slots()))]

        def is_outside(number: Int) -> Bool:
            return any_of(
                present & (lane.poison | ~lane.bits.signed.indexes(source.shape.size(axis.value)))
                for (present, axis), lane in zip(dims.entries(), row(number), strict=True)
            )

        def are_alike(a: Int, b: Int) -> Bool:
            lanes = zip(dims.entries(), row(a), row(b), strict=True)
            return all_of(present.implies(x.bits.equals(y.bits)) for (present, _), x, y in lanes)

        run.undefined_if(indices.shape.size(leading.rank) != dims.length, "tensor.gather has rows of another length")
        run.undefined_if(exists(Domain.LANE, leading.count, is_outside), "tensor.gather is out of bounds")
        repeats = exists(Domain.LANE, leading.count, lambda a: exists(Domain.LANE, a, lambda b: are_alike(a, b)))
        run.undefined_if(self.unique & repeats, "the indices of a unique tensor.gather repeat")

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            picked = [lane.bits.signed for lane in row(Position(coordinates=coordinates).offset_in(leading))]
            gathered = [dims.contains(axis) for axis in range(len(source.shape.sizes()))]
            place = []
            for axis, is_gathered in enumerate(gathered):
                skipped = ite(self._is_reduced, count(gathered[:axis]), ZERO)
                own = pick(coordinates, leading.rank + axis - skipped, ZERO)
                place.append(ite(is_gathered, pick(picked, dims.find(axis).value, ZERO), own))
            return source.at(Position(coordinates=place))

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)}[{printer.name(self.indices)}] gather_dims({self.gather_dims})"
            f"{' unique' if self.unique else ''} : ({types_of([self.source, self.indices])}) -> {self.type}"
        )

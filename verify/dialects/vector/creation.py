"""Ops that make a vector from scalars or from a smaller one, and `vector.to_elements`, which takes one apart."""

from __future__ import annotations

from verify.base.needs import HUGE, Need
from verify.base.oddities import note_oddities
from verify.base.releases import release_in, since
from verify.definition.draft import Draft
from verify.dialects.tensor.creation import Elements
from verify.dialects.vector.axes import UNIT, axes_of, lengths_of
from verify.dialects.vector.base import Point, VectorOp, lane_at, vector_of
from verify.ir.attributes import static_count
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor, vscale
from verify.smt.terms.values import all_of, integer, ite
from verify.smt.terms.words import Word


class BroadcastOp(VectorOp):
    """Repeats a scalar or a vector along new leading axes, and along its own axes of size 1."""

    name = "vector.broadcast"
    same_element = ("result", "source")

    def verify(self) -> None:
        type_ = self.source.type
        self.expect(type_.is_scalar | type_.is_vector, "needs a scalar or a vector", lambda: type_)
        self.expect(~type_.is_scalar | type_.is_number | release_in(since(22)), "needs a number or a vector")
        source, result = axes_of(type_), axes_of(self.type)
        self.expect(len(source) <= len(result), "needs a result of at least its source's rank")
        pairs = zip(reversed(source), reversed(result), strict=False)
        for a, b in pairs:
            has_fitting_size = (a.size == 1) | (a.size == b.size)
            fits = a.equals(UNIT) | a.equals(b) | (has_fitting_size & release_in(19))
            self.expect(fits, "needs axes that match, or are 1")

    def execute(self, run: Execution) -> list[Tensor]:
        source, axes = run[self.source], axes_of(self.source.type)
        pairs = zip(reversed(axes), reversed(axes_of(self.type)), strict=False)
        self.match_lengths(run, axes[::-1], [ite(a.equals(UNIT), a, b) for a, b in pairs])

        def lane(point: Point) -> Lane:
            own = zip(axes, point[len(point) - len(axes) :], strict=True)
            return lane_at(source, [ite(axis.equals(UNIT), ZERO, index) for axis, index in own])

        return [vector_of(self.type, lane)]


class SplatOp(VectorOp):
    """One scalar in each lane."""

    name = "vector.splat"

    def execute(self, run: Execution) -> list[Tensor]:
        scalar = run[self.input]
        return [vector_of(self.type, lambda _: scalar.only)]


class StepOp(VectorOp):
    """Each lane holds its own number."""

    name = "vector.step"

    def execute(self, run: Execution) -> list[Tensor]:
        return [vector_of(self.type, lambda point: Lane(Word.of(64, point[0])))]


class VScaleOp(VectorOp):
    """How many times as long a scalable axis is as its type says."""

    name = "vector.vscale"

    def execute(self, run: Execution) -> list[Tensor]:
        note_oddities(lambda: {Need.HUGE: vscale() > HUGE})
        return [Tensor.scalar(Lane(Word.of(64, vscale())))]


class FromElementsOp(VectorOp):
    """Its operands, in row-major order."""

    name, lists_hold_scalars = "vector.from_elements", False
    elements = Elements("elements")

    def verify(self) -> None:
        type_, elements = self.type, self.elements
        self.expect(type_.is_vector, "needs to give a vector", lambda: type_)
        self.expect(~type_.has_scalable_axis | release_in(19), "needs a vector that is not scalable", lambda: type_)
        self.expect(elements.length == static_count(type_), "needs an operand for each element", lambda: type_)
        self.expect(elements.all(lambda value: value.type == type_.element_type), "needs operands of the element type")

    def execute(self, run: Execution) -> list[Tensor]:
        shape = Shape.of(lengths_of(self.type))
        run.undefined_if(shape.count != self.elements.length, f"{self.name} has too few operands")
        return [Tensor(shape, lambda position: self.elements.lane(run.__getitem__, position.offset_in(shape)))]


class ToElementsOp(VectorOp):
    """A result for each lane, in row-major order."""

    name = "vector.to_elements"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        element = draft.type("source").element_type
        draft.result_types = [element for _ in draft.results()]

    def verify(self) -> None:
        type_ = self.source.type
        self.expect(static_count(type_) == len(self.results), "needs a result for each element", lambda: type_)
        self.expect(
            all_of(each.type == type_.element_type for each in self.results), "needs results of the element type"
        )

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        run.undefined_if(source.shape.count != len(self.results), f"{self.name} has too few results")
        return [Tensor.scalar(source.at(Position(offset=integer(offset)))) for offset in range(len(self.results))]

"""`tensor.pad`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, is_dynamic, is_static, when
from verify.base.releases import UP_TO_22, release_in
from verify.base.small_vector import SmallVector
from verify.definition.draft import Draft
from verify.dialects.tensor.base import TensorOp
from verify.dialects.tensor.body import arbitrary_element_body, elements_of, verify_element_body
from verify.ir.mixed import Mixed
from verify.ir.ssa import Value
from verify.model.matchers import is_zero
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import Bool, Int, all_of, any_of, ite
from verify.symbolic.source import Fresh


def _padded_dim(dim: Int64, low: Mixed, high: Mixed) -> Int64:
    known = is_static(dim) & low.is_literal & high.is_literal
    padded: Int64 = when(known, lambda: dim + low.literal + high.literal, DYNAMIC)
    return padded


def _has_negative_literal(*lists: SmallVector[Mixed]) -> Bool:
    return any_of(amounts.any(lambda amount: amount.is_literal & (amount.literal < 0)) for amounts in lists)


class PadOp(TensorOp):
    """The source with a border, whose elements are what the body gives for their coordinates."""

    name, has_late_body = "tensor.pad", True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.lengths = dict.fromkeys(("low", "high"), draft.result.dims.length)
        draft.fields["body"] = arbitrary_element_body(draft.fresh, draft.result, may_be_uniform=True)

    def state_preferences(self, fresh: Fresh) -> None:
        source, result = self.source.type, self.type
        fresh.prefer("element", source.element.equals(result.element))
        adds = self.high.any(lambda amount: ~is_zero(amount)) & ~_has_negative_literal(self.low, self.high)
        fresh.prefer("amounts", adds & ~(result.has_static_shape & result.has_same_shape(source)))

    @property
    def constant_padding_value(self) -> Value | None:
        """`getConstantPaddingValue`: what the body yields, if that does not depend on the position."""
        value: Value = self.body.yielded[0].resolved()
        return value if any(value is each.resolved() for _, each in self.body.captures()) or value.is_constant else None

    def verify(self) -> None:
        source, result = self.source.type, self.type
        counted = all_of(each.length == source.dims.length for each in (self.low, self.high, result.dims))
        self.expect(counted, "needs two amounts and a size for each axis")
        negative = _has_negative_literal(self.low, self.high)
        self.expect(release_in(UP_TO_22) | ~negative, "needs amounts that are not negative")
        expected = SmallVector[Int64](source.dims).map(_padded_dim, self.low, self.high)
        agree = expected.all(lambda size, dim: is_dynamic(size) | (size == dim), result.dims)
        self.expect(agree, "needs a result of the padded sizes", lambda: f"{source} to {result}")
        verify_element_body(self, self.body)

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        lows, highs = ([*ir_context().named(side, run.indices(self.fields[side]))] for side in ("low", "high"))
        run.undefined_if(any_of(amount < 0 for amount in lows + highs), "tensor.pad is given a negative amount")
        run.undefined_if(~self.source.type.element.equals(self.type.element), "tensor.pad changes the element type")
        inner = source.shape.sizes()
        sizes = [size + low.max(0) + high.max(0) for size, low, high in zip(inner, lows, highs, strict=False)]
        shape = Shape.of(sizes, self.type.dims.length)
        fits = shape.fits(self.type) & all_of(size <= INT64_MAX for size in sizes)
        run.undefined_if(~fits, "a tensor.pad does not fit")

        def in_source(coordinates: Sequence[Int]) -> tuple[Bool, list[Int]]:
            place = [index - low for index, low in zip(coordinates, lows, strict=False)]
            return all_of((shape.rank > axis).implies(at.indexes(inner[axis])) for axis, at in enumerate(place)), place

        def at(position: Position) -> Lane:
            inside, place = in_source(position.coordinates_in(shape))
            return ite(inside, source.at(Position(coordinates=place)), padding(position))

        padding = elements_of(run, self.body, shape, lambda point: ~in_source(point)[0])
        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)}{' nofold' if self.nofold else ''}"
            f" low[{printer.names(self.low)}] high[{printer.names(self.high)}]"
            f" {printer.block(self.body, 'tensor.yield')} : {self.source.type} to {self.type}"
        )

"""`tensor.pad`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, is_dynamic, is_static, when
from verify.base.releases import UP_TO_22, release_in
from verify.base.small_vector import SmallVector
from verify.dialects.tensor.body import ElementBody
from verify.dialects.tensor.written_body import WrittenBody
from verify.ir.operation import Field, Operation, Takes, attribute, operand
from verify.ir.reading import Reading
from verify.ir.types import Type
from verify.ir.values import Mixed, Value, mixed_list
from verify.model.matchers import is_zero
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import Bool, BoolLike, Int, all_of, any_of, boolean, ite
from verify.symbolic.source import Fresh


def _padded_dim(dim: Int64, low: Mixed, high: Mixed) -> Int64:
    known = is_static(dim) & low.is_literal & high.is_literal
    padded: Int64 = when(known, lambda: dim + low.literal + high.literal, DYNAMIC)
    return padded


def _has_negative_literal(*lists: SmallVector[Mixed]) -> Bool:
    return any_of(amounts.any(lambda amount: amount.is_literal & (amount.literal < 0)) for amounts in lists)


class PadOp(Operation):
    name = "tensor.pad"
    takes = Takes.ELEMENTS
    lists_hold_scalars = True
    source: Field[Value] = operand()
    low: Field[SmallVector[Mixed]] = operand()
    high: Field[SmallVector[Mixed]] = operand()
    body: Field[ElementBody] = operand()
    nofold: Field[Bool] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.ranked_result_type()
        source, rank = fresh.tensor("source"), type_.dims.length
        fresh.prefer("element", source.type.element.equals(type_.element))
        low, high = fresh.mixed_list("low", rank), fresh.mixed_list("high", rank)
        adds = high.any(lambda amount: ~is_zero(amount)) & ~_has_negative_literal(low, high)
        fresh.prefer("amounts", adds & ~(type_.has_static_shape & type_.has_same_shape(source.type)))
        return cls(
            [type_],
            source=source,
            low=low,
            high=high,
            body=ElementBody.unknown(fresh, type_, may_be_uniform=True),
            nofold=fresh.flag("nofold"),
        )

    @classmethod
    def build(
        cls,
        type_: Type,
        source: Value,
        low: Iterable[Any],
        high: Iterable[Any],
        body: ElementBody,
        nofold: BoolLike = False,
    ) -> Self:
        return cls(
            [type_], source=source, low=mixed_list(low), high=mixed_list(high), body=body, nofold=boolean(nofold)
        )

    @property
    def constant_padding_value(self) -> Value | None:
        """`getConstantPaddingValue`: what the body yields, if that does not depend on the position."""
        return self.body.value if self.body.is_uniform else None

    @classmethod
    def read(cls, op: Reading) -> Self:
        [source], low, high = op.segments()
        amounts = {"low": op.mixed("static_low", low), "high": op.mixed("static_high", high)}
        body, nofold = WrittenBody(op.block()), boolean(op.flag("nofold"))
        return cls(op.result_types, source=source, body=body, nofold=nofold, **amounts)

    def verify(self) -> None:
        source, result = self.source.type, self.type
        self.expect(source.is_ranked_tensor & result.is_ranked_tensor, "needs ranked tensors")
        counted = all_of(each.length == source.dims.length for each in (self.low, self.high, result.dims))
        self.expect(counted, "needs two amounts and a size for each axis")
        self.expect_indices(self.low, self.high)
        negative = _has_negative_literal(self.low, self.high)
        self.expect(release_in(UP_TO_22) | ~negative, "needs amounts that are not negative")
        expected = SmallVector[Int64](source.dims).map(_padded_dim, self.low, self.high)
        agree = expected.all(lambda size, dim: is_dynamic(size) | (size == dim), result.dims)
        self.expect(agree, "needs a result of the padded sizes", lambda: f"{source} to {result}")
        self.expect(self.body.fits(result.element_type, result.dims.length), "needs a body for its type")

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
            coordinates = position.coordinates_in(shape)
            inside, place = in_source(coordinates)
            return ite(inside, source.at(Position(coordinates=place)), self.body.at(run, coordinates))

        self.body.run_on(run, shape, lambda point: ~in_source(point)[0])
        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)}{' nofold' if self.nofold else ''}"
            f" low[{printer.names(self.low)}] high[{printer.names(self.high)}]"
            f" {self.body.text(printer)} : {self.source.type} to {self.type}"
        )

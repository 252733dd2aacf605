"""The complex ops that are exact: they move parts, or do to each part what an op of arith does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from verify.dialects.arith.float_arithmetic import AddFOp, NegFOp, SubFOp
from verify.dialects.arith.float_base import FloatOp
from verify.dialects.complex.base import ComplexOp, floats_of
from verify.dialects.core import CoreOp
from verify.ir.elements import Element, Family
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import FIRST, SCALAR, Lane, Tensor
from verify.smt.terms.pairs import paired
from verify.smt.terms.values import Bool, all_of
from verify.smt.terms.words import Word


class CreateOp(ComplexOp):
    """A complex number from its parts."""

    name = "complex.create"

    @property
    def complex_value(self) -> Value:
        return self.results[0]

    def computed(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        return Lane(paired(*(Word(element.part.width, lane.bits.raw) for lane in lanes)))


class _Part(ComplexOp):
    """It only moves bits, and its lowering drops its flags. Those that promise something still do."""

    number: ClassVar[int]

    def computed(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        part = floats_of(lanes[0].bits, element)[self.number]
        return Lane(part.bits, self.breaks_flags([part]))


class ReOp(_Part):
    """The real part."""

    name, number = "complex.re", 0


class ImOp(_Part):
    """The imaginary part."""

    name, number = "complex.im", 1


class _ByParts(ComplexOp):
    """An op of arith, with the same flags, gives each part. None leaves it as it is."""

    ops: ClassVar[tuple[type[FloatOp] | None, type[FloatOp]]]

    def computed(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        wish = run.matching.wish(self)

        def part(op: FloatOp, number: int, own: Sequence[Lane]) -> Lane:
            if wish is not None:
                run.matching.grant(op, lambda position: element.parts_of(wish(position))[number])
            return op.results_at(run, SCALAR, FIRST, own)[0]

        return self._by_parts(element, lanes, part)

    def usually(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        return self._by_parts(element, lanes, lambda op, _, own: op.compute(*own)[0])

    def _by_parts(
        self, element: Element, lanes: Sequence[Lane], part: Callable[[FloatOp, int, Sequence[Lane]], Lane]
    ) -> Lane:
        parts, operand = [], Value(Type(element.part), "part")
        for number, cls in enumerate(self.ops):
            own = [floats_of(lane.bits, element)[number] for lane in lanes]
            if cls is None:
                parts.append(Lane(own[0].bits, self.breaks_flags(own)))
                continue
            op = cls.build(*[operand] * len(lanes), self.flags)
            op.label, op.origin = f"{self.label}.{number}", self.origin or self
            parts.append(part(op, number, [Lane(each.bits) for each in own]))
        real, imaginary = parts
        return Lane(paired(real.bits, imaginary.bits), real.poison | imaginary.poison)


class AddOp(_ByParts):
    """The sum."""

    name, ops = "complex.add", (AddFOp, AddFOp)


class SubOp(_ByParts):
    """The difference."""

    name, ops = "complex.sub", (SubFOp, SubFOp)


class NegOp(_ByParts):
    """Flips both sign bits."""

    name, ops = "complex.neg", (NegFOp, NegFOp)


class ConjOp(_ByParts):
    """Flips the sign bit of the imaginary part."""

    name, ops = "complex.conj", (None, NegFOp)


class EqualOp(ComplexOp):
    """Whether both parts are ordered and equal."""

    name = "complex.eq"
    is_negated: ClassVar[bool] = False

    def computed(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        pairs = zip(*(floats_of(lane.bits, element) for lane in lanes), strict=True)
        equal = all_of(~(a.is_nan | b.is_nan) & (a.compared_to(b) == 0) for a, b in pairs)
        return Lane(Word.of_bool(equal != self.is_negated))


class NotEqualOp(EqualOp):
    """Whether either part is unordered or differs."""

    name, is_negated = "complex.neq", True


def _has_bits(type_: Type) -> Bool:
    element = type_.element
    return type_.is_one_element & ~element.is_opaque & ~element.has_family(Family.INDEX)


class BitcastOp(CoreOp):
    """Between a complex number and a number of twice its parts' width. The real part has the low bits."""

    name, takes = "complex.bitcast", Takes.VALUES

    @property
    def reveals_nan_bits(self) -> bool:
        return True

    def verify(self) -> None:
        source, result = self.operand.type, self.type
        is_cast = _has_bits(source) & _has_bits(result) & (source.element.is_complex != result.element.is_complex)
        fits = (source == result) | (is_cast & (source.element.width == result.element.width))
        self.expect(fits, "needs a complex number and a number of its width", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        return [run[self.operand]]

"""What the complex ops share. A complex number is a pair of floats, which are poison together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from verify.dialects.core import CoreOp
from verify.ir.elements import Element
from verify.ir.flags import INEXACT, NO_FAST_MATH, FastMathFlags
from verify.ir.ssa import Part, Value
from verify.model.complex_constants import known_complex
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import SCALAR, Lane, Position, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import Bool, any_of, ite
from verify.smt.terms.words import Word


def floats_of(bits: Word, element: Element) -> list[Float]:
    """The parts of a complex number, or a float alone."""
    if not element.is_complex:
        return [Float(element.float_format, bits)]
    return [Float(element.part.float_format, part) for part in element.parts_of(bits)]


class ComplexOp(CoreOp):
    """An op on scalars, of which all that are complex have one type."""

    takes = Takes.ELEMENTS
    is_exact: ClassVar[bool] = True
    renamed: ClassVar[Mapping[str, str]] = {"fastmath": "fast_math", "complex": "input"}

    @property
    def operands(self) -> list[Value]:
        return self.parts(Part.OPERAND)

    @property
    def flags(self) -> FastMathFlags:
        flags: FastMathFlags = self.fields.get("fast_math", NO_FAST_MATH)
        return flags

    @property
    def inexact_flags(self) -> Mapping[str, Bool]:
        return {name: getattr(self.flags, name) for name in INEXACT}

    @property
    def complex_value(self) -> Value:
        return self.operands[0]

    def verify(self) -> None:
        self.expect(self.complex_value.type.element.is_complex_float, "needs parts that are floats")

    def computed(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        """`element` is the complex type. The result need not pass on the poison of `lanes`."""
        raise NotImplementedError

    def breaks_flags(self, floats: Sequence[Float]) -> Bool:
        nan, infinity = any_of(each.is_nan for each in floats), any_of(each.is_infinite for each in floats)
        return (self.flags.nnan & nan) | (self.flags.ninf & infinity)

    def execute(self, run: Execution) -> list[Tensor]:
        lanes = [run[value].only for value in self.operands]
        element = known_complex(self.complex_value.type.element)
        element.part.restrict_to_arithmetic()

        def own() -> Lane:
            result = self.computed(run, element, lanes)
            return Lane(result.bits, any_of(each.poison for each in (*lanes, result)))

        if not (run.matching.shares_source and _is_tree(self.result)):
            return [Tensor.scalar(own())]
        usual = self._usual_lane(run)

        def lane(position: Position) -> Lane:
            # As in arith, the ops below may choose too, so it may take their usual results. The wish comes late.
            wish = run.matching.wish(self)
            return own() if wish is None else ite(usual.poison | usual.bits.equals(wish(position)), usual, own())

        return [Tensor(SCALAR, lane)]

    def usually(self, run: Execution, element: Element, lanes: Sequence[Lane]) -> Lane:
        """As `computed`, for an exact op that leaves its choices alone."""
        return self.computed(run, element, lanes)

    def _usual_lane(self, run: Execution) -> Lane:
        producers = [value.resolved().producer for value in self.operands]
        lanes = [
            op._usual_lane(run) if isinstance(op, ComplexOp) else run[value].only
            for op, value in zip(producers, self.operands, strict=True)
        ]
        result = self.usually(run, known_complex(self.complex_value.type.element), lanes)
        return Lane(result.bits, any_of(each.poison for each in (*lanes, result)))


def _is_tree(value: Value) -> bool:
    """Whether each complex op between `value` and the other values is exact."""
    op = value.resolved().producer
    return not isinstance(op, ComplexOp) or (op.is_exact and all(map(_is_tree, op.operands)))

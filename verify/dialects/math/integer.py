"""The ops on integers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Self

from verify.base.small_vector import count
from verify.dialects.arith.elementwise import Elementwise
from verify.ir.operation import Field, attribute, operand
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, Int, ite
from verify.smt.terms.words import Word


def _places(x: Word) -> range:
    return range(x.width.concrete())


def _is_set(x: Word, place: int) -> Bool:
    return ~Word.of(1, x.shifted_right(x.like(place), signed=False).raw).equals(0)


_UNARY: Mapping[str, Callable[[Word], Int]] = {
    "math.absi": lambda x: abs(x.signed),
    "math.ctlz": lambda x: count(x.unsigned < 1 << place for place in _places(x)),
    "math.cttz": lambda x: count(Word.of(place + 1, x.raw).equals(0) for place in _places(x)),
    "math.ctpop": lambda x: count(_is_set(x, place) for place in _places(x)),
}


class UnaryOp(Elementwise):
    name, is_only_read, read_as = "math.absi", True, tuple(_UNARY)
    input: Field[Value] = operand()
    function: Field[str] = attribute()

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, input=op.operands[0], function=op.name)

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        [x] = lanes
        return [Lane(x.bits.like(_UNARY[self.function](x.bits)), x.poison)]


class IPowIOp(Elementwise):
    """A negative power is a quotient that is rounded toward zero."""

    name, is_only_read = "math.ipowi", True
    hazard = "zero may be raised to a negative power"
    base: Field[Value] = operand()
    power: Field[Value] = operand()

    def is_undefined(self, *lanes: Lane) -> Bool:
        base, power = lanes
        return (base.poison | base.bits.equals(0)) & (power.poison | (power.bits.signed < 0))

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        base, power = (lane.bits for lane in lanes)
        result, square = base.like(1), base
        for place in _places(power):
            result = ite(_is_set(power, place), result * square, result)
            result, square = base.like(result.signed), base.like((square * square).signed)
        vanishes = (power.signed < 0) & (abs(base.signed) != 1)
        return [Lane(ite(vanishes, base.like(0), result), lanes[0].poison | lanes[1].poison)]

"""`arith.cmpf`."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, Self

from verify.asm.printer import Printer
from verify.dialects.arith.flags import keyword
from verify.dialects.arith.float_base import FloatOp, as_float, float_type
from verify.dialects.arith.float_flags import NO_FAST_MATH, FastMathFlags
from verify.ir.operation import Field, attribute, operand
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.types import I1
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import FALSE, TRUE, Int, IntLike, any_of, integer
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class CmpFPredicate(IntEnum):
    FALSE = 0
    OEQ = 1
    OGT = 2
    OGE = 3
    OLT = 4
    OLE = 5
    ONE = 6
    ORD = 7
    UEQ = 8
    UGT = 9
    UGE = 10
    ULT = 11
    ULE = 12
    UNE = 13
    UNO = 14
    TRUE = 15


class CmpFOp(FloatOp):
    name = "arith.cmpf"
    stored = (Stored("predicate", "predicate", "CmpFPredicateAttr"),)
    gives_float = False
    predicate: Field[Int] = attribute()
    lhs: Field[Value] = operand()
    rhs: Field[Value] = operand()
    fast_math: Field[FastMathFlags] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        compared = float_type(fresh, "operands")
        lhs, rhs = (fresh.value(name, fresh.same_type(name, compared)) for name in ("lhs", "rhs"))
        return cls(
            [fresh.same_type("result", compared.with_element_type(I1))],
            predicate=fresh.option("predicate", len(CmpFPredicate)),
            lhs=lhs,
            rhs=rhs,
            fast_math=FastMathFlags.unknown(fresh),
        )

    @classmethod
    def build(cls, predicate: IntLike, lhs: Value, rhs: Value, fast_math: FastMathFlags = NO_FAST_MATH) -> Self:
        type_ = lhs.type.with_element_type(I1)
        return cls([type_], predicate=integer(predicate), lhs=lhs, rhs=rhs, fast_math=fast_math)

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return super().read_attributes(op) | {"predicate": integer(op.number("predicate"))}

    def verify(self) -> None:
        compared = self.lhs.type
        self.expect(integer(self.predicate).indexes(len(CmpFPredicate)), "needs a predicate")
        self.expect(compared.element.is_float, "needs an element type that it supports", lambda: compared)
        self.expect(self.rhs.type == compared, "needs operands of one type", lambda: f"{compared} and {self.rhs.type}")
        self.expect(self.type == compared.with_element_type(I1), "needs a result of i1 in its operands' shape")

    def strictly(self, *operands: Word) -> Lane:
        x, y = (as_float(bits, self.lhs.type) for bits in operands)
        order, unordered = x.compared_to(y), x.is_nan | y.is_nan
        relations = (order == 0, order > 0, order >= 0, order < 0, order <= 0, order != 0)
        answers = (
            *(~unordered & relation for relation in (FALSE, *relations, TRUE)),
            *(unordered | relation for relation in (*relations, FALSE, TRUE)),
        )
        return Lane(Word.of_bool(any_of((self.predicate == code) & holds for code, holds in enumerate(answers))))

    def print(self, printer: Printer) -> str:
        predicate = keyword(CmpFPredicate, integer(self.predicate).concrete())
        return f"{self.name} {predicate}, {printer.names(self.operands)}{self.fast_math.suffix()} : {self.lhs.type}"

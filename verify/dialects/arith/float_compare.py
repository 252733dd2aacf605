"""`arith.cmpf`."""

from __future__ import annotations

from verify.asm.printer import Printer
from verify.dialects.arith.float_base import FloatOp, as_float
from verify.semantics.tensors import Lane
from verify.smt.terms.values import FALSE, TRUE, any_of
from verify.smt.terms.words import Word


class CmpFOp(FloatOp):
    """Compares two floats by its predicate, which also says what a NaN gives."""

    name = "arith.cmpf"
    gives_float = False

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
        predicate = self.keyword("predicate")
        return f"{self.name} {predicate}, {printer.names(self.operands)}{self.fast_math.suffix()} : {self.lhs.type}"

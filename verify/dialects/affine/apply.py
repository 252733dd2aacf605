"""`affine.apply`, as folds build it to add sizes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from verify.asm.printer import Printer, joined
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, INT64_MIN, Int64, Int64Like, fits_int64, when
from verify.base.releases import MAIN, release_in
from verify.base.small_vector import SmallVector, count
from verify.ir.operation import Field, Operation, create, operand
from verify.ir.types import INDEX
from verify.ir.values import Mixed, Value, mixed
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.values import FALSE, Int, all_of, ite
from verify.smt.terms.words import Word


def _clamped(number: Int) -> Int:
    return number.max(INT64_MIN).min(INT64_MAX)


class ApplyOp(Operation):
    """Its map adds the terms. A constant is part of the map, and any other value is one of its symbols."""

    name = "affine.apply"
    terms: Field[SmallVector[Mixed]] = operand()

    @classmethod
    def build(cls, terms: Iterable[Mixed | Value | Int64Like]) -> Self:
        return cls([INDEX], terms=SmallVector(terms).map(mixed))

    def verify(self) -> None:
        typed = all_of(used.implies(value.type.is_index) for used, value in self.uses())
        self.expect(typed, "needs operands of type index")
        self.expect(self.type.is_index, "needs a result of type index", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        total, poison = ZERO, FALSE
        for present, term in self.terms.entries():
            number = term.literal.value
            if term.operand is not None:
                lane = run[term.operand].only
                number = ite(term.is_literal, number, lane.bits.signed)
                poison |= present & ~term.is_literal & lane.poison
            total += ite(present, number, ZERO)
        # A sum that fits is spared the modulus.
        word = Word.of(64, total)
        return [Tensor.scalar(Lane(word.like(ite(word.fits_signed(total), _clamped(total), word.signed)), poison))]

    def print(self, printer: Printer) -> str:
        values = [term for term in self.terms if not term.is_constant]
        symbols = [f"s{number}" for number in range(len(values))]
        total = (
            " + ".join([*symbols, *(str(term.constant) for term in self.terms if term.is_constant and term.constant)])
            or "0"
        )
        return f"{self.name} affine_map<()[{joined(symbols)}] -> ({total})>()[{printer.names(values)}]"


def folded_sum(*terms: Mixed | Value | Int64Like) -> Mixed:
    """`makeComposedFoldedAffineApply` of a sum: a literal if all are constant and it fits, else a value."""
    entries = [mixed(term) for term in terms]
    known = sum((ite(entry.is_constant, entry.constant_or_junk.value, ZERO) for entry in entries), ZERO)
    unknowns = count(~entry.is_constant for entry in entries)
    result = mixed(Int64(_clamped(known)))
    for entry in entries:
        result = ite(entry.is_constant, result, entry)
    # After 22, a sum that overflows is left to run time.
    is_safe = (unknowns > 0) | fits_int64(known) | release_in(MAIN)
    require(is_safe, "a folded affine sum must not overflow", lambda: known, latent=True)
    folds = ((unknowns == 0) & fits_int64(known)) | ((unknowns == 1) & (known == 0))
    total: Mixed = when(folds, result, lambda: mixed(create(ApplyOp.name, entries).result))
    return total

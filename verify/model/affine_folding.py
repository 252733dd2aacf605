"""Folding an affine expression over those of its inputs that are constants, as `AffineMap::constantFold` does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import frozen

from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, INT64_MIN, overflows
from verify.base.small_vector import pick
from verify.ir.affine import AffineExpr
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import (
    FALSE,
    TRUE,
    Bool,
    Int,
    all_of,
    any_of,
    context,
    given,
    integer,
    ite,
    prefer,
    unknown_bool,
    unknown_int,
)

_FITS = "folding an affine expression must not overflow"


class Folded(NamedTuple):
    """An input, or what an expression folds to."""

    is_constant: Bool
    value: Int
    is_poison: Bool = FALSE
    """It has met a divisor that leaves the result undefined."""


_NO_CONSTANT = Folded(FALSE, integer(0))


@frozen(eq=False)
class ConstantFolding:
    """An unknown expression has been folded. All that is known of the outcome is that a run agrees with it."""

    happens: Bool
    expression: AffineExpr
    dims: Sequence[Folded]
    symbols: Sequence[Folded]
    outcome: Folded

    def tie(
        self, expression: AffineExpr, dims: Sequence[Folded], symbols: Sequence[Folded], run: Folded, is_source: bool
    ) -> None:
        """`run` is what `expression` gives at run time, for those inputs."""
        if (len(dims), len(symbols)) != (len(self.dims), len(self.symbols)):
            return
        pairs = zip((*self.dims, *self.symbols), (*dims, *symbols), strict=True)
        applies = self.happens & expression.is_compound & (expression == self.expression)
        applies &= all_of(own.is_constant.implies(~each.is_poison & (each.value == own.value)) for own, each in pairs)
        given((applies & self.outcome.is_constant).implies(run.value == self.outcome.value))
        # Only the source's is ever poison of its own accord.
        given((applies & self.outcome.is_poison & is_source).implies(run.is_poison))


def _of_unknown(expression: AffineExpr, dims: Sequence[Folded], symbols: Sequence[Folded]) -> Folded:
    inputs = [*dims, *symbols]
    arguments = [expression.number, *(ite(each.is_constant, each.value, integer(INT64_MAX + 1)) for each in inputs)]

    def key(name: str) -> Key:
        return Key(name, f"expression of {len(symbols)} symbols")

    folds, is_poison, overflow = (
        unknown_bool(key(name), *arguments, role=Role.INTERNAL) for name in ("folds", "poisons", "overflows")
    )
    value = unknown_int(key("folded"), *arguments, role=Role.INTERNAL, low=INT64_MIN, high=INT64_MAX)
    outcome = Folded(folds & ~is_poison, value, is_poison)
    # MLIR has already folded whatever part of an expression has no input.
    is_touched = expression.is_compound & any_of(each.is_constant for each in inputs)
    # A counterexample has twice an input for the expression, so its outcome is the likeliest to be real.
    own = _picked(inputs, expression.dim)
    as_doubled = (folds == own.is_constant) & ~is_poison & (overflow == (folds & overflows(own.value * 2)))
    prefer(~is_touched | as_doubled)
    require(~(is_touched & overflow), _FITS, latent=True)
    ir_context().affine_folds.append(ConstantFolding(context() & is_touched, expression, dims, symbols, outcome))
    return Folded(is_touched & outcome.is_constant, value, is_touched & is_poison)


def _picked(inputs: Sequence[Folded], position: Int) -> Folded:
    is_constant = pick([each.is_constant for each in inputs], position, FALSE)
    return Folded(is_constant, pick([each.value for each in inputs], position, integer(0)))


def _of_operator(operator: str, a: Folded, b: Folded) -> Folded:
    is_known = a.is_constant & b.is_constant
    if operator in "+*":
        is_undefined, exact = FALSE, a.value + b.value if operator == "+" else a.value * b.value
    elif operator == "mod":
        is_undefined, exact = b.value < 1, a.value % b.value.max(1)
    else:
        is_undefined, size = b.value == 0, b.value.max(-b.value).max(1)
        dividend = ite(b.value < 0, -a.value, a.value)
        exact = dividend // size if operator == "floordiv" else -(-dividend // size)
    require(~(is_known & overflows(exact)), _FITS, lambda: exact, latent=True)
    return Folded(is_known & ~is_undefined, exact, a.is_poison | b.is_poison | (is_known & is_undefined))


def folded(expression: AffineExpr, dims: Sequence[Folded], symbols: Sequence[Folded]) -> Folded:
    if expression.operator:
        left = folded(expression.operands[0], dims, symbols)
        # The right side is looked at only once the left has folded.
        right = folded(expression.operands[1], dims, symbols) if left.is_constant else _NO_CONSTANT
        return _of_operator(expression.operator, left, right)
    result = _of_unknown(expression, dims, symbols) if expression.is_compound.is_possible else _NO_CONSTANT
    for is_it, own in (
        (expression.is_constant, Folded(TRUE, expression.number)),
        (expression.is_dim, _picked(dims, expression.dim)),
        (expression.is_symbol, _picked(symbols, expression.dim)),
    ):
        parts: list[Any] = [ite(is_it, new, old) for new, old in zip(own, result, strict=True)]
        result = Folded(*parts)
    return result

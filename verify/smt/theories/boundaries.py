"""Confines machine integers to a few telling values, where a solver need not reason about wide products."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role
from verify.smt.theories.bounded import Flattened


def _values(width: int) -> Iterator[int]:
    """An index is also read at half of its width."""
    yield from range(-3, 4)
    for bits in (width, 32) if width == 64 else (width,):
        sign = 1 << max(bits - 1, 0)
        yield from (-sign, sign - 1, sign, sign // 2, -sign // 2)


def at_boundaries(problem: Flattened) -> Term:
    """Its formula, where each machine integer of a known width is small or is near an end of its range."""
    applied = ((word, args) for word, (symbol, args) in problem.applications.items() if symbol.role is Role.BITS)
    widths = {word: args[0].param for word, args in applied if args[0].op == "const"}
    options = {word: list(map(t.const, _values(width))) for word, width in widths.items()}
    if list(widths.values()) != [64, 64]:
        return t.and_(problem.formula, *(t.or_(*(t.eq(word, each) for each in own)) for word, own in options.items()))
    # Working out each pair is quicker than building a 64-bit divider.
    points = (dict(zip(options, pair, strict=True)) for pair in product(*options.values()))
    return t.or_(*(t.and_(t.substitute(problem.formula, at), *map(t.eq, at, at.values())) for at in points))

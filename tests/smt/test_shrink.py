"""The model that a search gives is the first in the order of shrinking."""

import pytest

from verify.smt.solvers.search import Stage, candidate
from verify.smt.terms import dag as t
from verify.smt.terms.symbols import Key, Role, Symbol

SYMBOL = Symbol(Key("x"), Role.NUMBER, low=-(1 << 70), high=1 << 70)
BESIDE_POWERS = [(1 << bits) + offset for bits in (5, 31, 32, 33, 63, 64) for offset in (-9, -8, -1, 0, 1, 8, 9)]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_number_is_as_near_to_zero_as_it_can_be(sign):
    x = t.apply(SYMBOL)
    for least in (5, 6, 7, 8, 9, 3_037_000_500, *BESIDE_POWERS):
        model = candidate(t.le(t.const(least), t.mul(t.const(sign), x)), Stage({}, (8,)))
        assert model.term(SYMBOL).param == sign * least

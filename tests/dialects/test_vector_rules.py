"""Rules on the ops of the vector dialect, for any sizes and any scalable axes."""

from fractions import Fraction
from functools import reduce
from itertools import permutations, product

import pytest
from support import first

from verify.dialects.vector.rounding import never_rounds
from verify.smt.terms.softfloat import Format

KEEPS_TYPE = "op.source if op.source.type == op.type else None"
INSERTED = 'i.value_to_store if (i := op.source.defining_op("vector.insert")) and i.value_to_store.type == op.type'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("root", "body", "verdict"),
    [
        ("shape_cast", KEEPS_TYPE, "proved"),
        ("broadcast", KEEPS_TYPE, "proved"),
        ("bitcast", KEEPS_TYPE, "proved"),
        ("transpose", KEEPS_TYPE, "refuted"),
        ("multi_reduction", KEEPS_TYPE, "proved"),
        ("shuffle", "op.v1 if op.v1.type == op.type else None", "refuted"),
        ("extract", f"{INSERTED} and i.position == op.position else None", "proved"),
        ("extract", f"{INSERTED} else None", "refuted"),
        ("transfer_write", "op.base if op.base.type.is_tensor else None", "refuted"),
        ("maskedload", "op.pass_thru", "refuted"),
    ],
)
def test_python(root, body, verdict):
    result = first(f'@pattern("vector.{root}")\ndef rule(op, rewriter):\n    return {body}\n', max_rank=2)
    assert result.verdict == verdict, result.reason


@pytest.mark.parametrize("multiplies", [False, True])
def test_terms_that_never_round_have_one_result_in_every_order(multiplies):
    form, exact = Format("small", 3, 3), 0
    numbers = [bits for bits in range(1, 2 * form.sign_bit, 3) if bits % form.sign_bit < form.infinity]

    def step(a, b):
        return form.round(form.value(a) * form.value(b) if multiplies else form.value(a) + form.value(b))

    for terms in (each for each in product(numbers, repeat=3) if list(each) == sorted(each)):
        values = list(map(form.value, terms))
        if never_rounds(form, values, multiplies):
            exact += 1
            wanted = values[0] * values[1] * values[2] if multiplies else sum(values, Fraction(0))
            assert {form.value(reduce(step, order)) for order in permutations(terms)} == {wanted}, values
    assert exact > 20

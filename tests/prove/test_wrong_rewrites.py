"""Wrong integer, index and float rewrites that a slip in the model would let through."""

import pytest
from support import first

RULE = '@pattern("{}")\ndef rule(op, rewriter):\n{}'


def judged(root, body):
    return first(RULE.format(root, "".join(f"    {line}\n" for line in body.strip().split("\n"))))


# Each of these rules is right for one constant, so a path that is skipped leaves it proved.
FLOAT = """
a, b = float_constant(op.lhs), float_constant(op.rhs)
if a is None or b is None:
    return None
return op.lhs if b.is_exactly(-0.0) or {} else None
"""
INTEGER = """
if is_zero(op.rhs):
    return op.lhs
{}
"""
FOLDED = """
if (op.lhs.type != op.rhs.type) | op.type.element_type.is_index:
    return None
error = [1]
folded = fold_constants((op.lhs, op.rhs), lambda a, b: a + b + error[0])
{}
return folded and rewriter.constant(folded)
"""
LOW_HALF = """
mask = scalar_int(op.rhs)
if mask is None or mask != 0xFFFFFFFF:
    return None
high = rewriter.create("arith.shli", op.lhs, constant_index(32))
return rewriter.create("arith.shrui", high.result, constant_index(32))
"""
CAUGHT = """
try:
    wide = op.type.is_integer and int(op.type.width) > 64
except Exception:
    return None
return op.lhs if wide else None
"""
SPARE = "if op.results[0].type.is_scalar:\n    rewriter.insert(op.updated({}))\n    return op.updated()"

WRONG = {
    "floats that are equal": ("arith.addf", FLOAT.format("a == b"), "refuted"),
    "a float that equals a literal": ("arith.addf", FLOAT.format("b == 1.0"), "error"),
    "comparisons that are equal": ("arith.addf", FLOAT.format("a.compare(b) == b.compare(a)"), "refuted"),
    "no fast-math flags": ("arith.addf", FLOAT.format("not op.fast_math"), "refuted"),
    "no overflow flags": ("arith.addi", INTEGER.format("return None if op.overflow_flags else op.lhs"), "refuted"),
    "an op that is a value": (
        "arith.addi",
        INTEGER.format("return op.lhs if op.lhs.defining_op('arith.muli') == op.rhs else None"),
        "refuted",
    ),
    "a limit of the engine, caught": ("arith.addi", INTEGER.format(CAUGHT), "error"),
    "a folder whose variable changes later": ("arith.addi", FOLDED.format("error[0] = 0"), "error"),
    "a folder whose variable is rebound": ("arith.addi", FOLDED.format("error = [0]"), "error"),
    "a dropped rounding mode": ("arith.truncf", "return op.updated(has_rounding_mode=any_of([]))", "refuted"),
    "no such rounding mode": ("arith.truncf", SPARE.format("rounding_mode=op.rounding_mode + 1"), "refuted"),
    "no such predicate": ("arith.cmpf", SPARE.format("predicate=op.predicate + 1"), "refuted"),
    "an index op of another type": ("index.add", SPARE.format("result_types=[I1]"), "refuted"),
    "a comparison of another type": ("index.cmp", SPARE.format("result_types=[INDEX]"), "refuted"),
    "a product with one half": ("arith.mului_extended", SPARE.format("result_types=[op.lhs.type]"), "refuted"),
    "arith beside index, at 32 bits": ("index.and", LOW_HALF, "refuted"),
}


@pytest.mark.parametrize("case", WRONG)
def test_it_is_not_proved(case):
    root, body, verdict = WRONG[case]
    result = judged(root, body)
    assert result.verdict == verdict, result.reason


@pytest.mark.parametrize(
    ("root", "body"),
    [
        ("arith.addi", FOLDED.replace("[1]", "[0]").format("")),
        ("index.divu", "return rewriter.create('arith.divui', op.lhs, op.rhs)"),
        ("index.cmp", "return rewriter.create('arith.cmpi', op.predicate, op.lhs, op.rhs)"),
        (
            "index.casts",
            "if op.type.is_signless_integer and op.type.width > 0:\n"
            "    return rewriter.create('arith.index_cast', op.type, op.input)",
        ),
    ],
    ids=["folder", "division", "comparison", "cast"],
)
def test_its_right_neighbour_is(root, body):
    result = judged(root, body)
    assert result.verdict == "proved", result.reason

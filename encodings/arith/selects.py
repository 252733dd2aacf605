"""Folds and patterns of `arith.select`."""

from _common import both_ways

from verify.api import (
    ALL_RELEASES,
    I1,
    Predicate,
    elements,
    fold,
    guard,
    integer_attr,
    is_all_ones,
    is_one,
    is_zero,
    pattern,
    when,
)

UPSTREAM = "SelectOp::fold"
SIGNLESS_FIX = "https://github.com/llvm/llvm-project/pull/117555"


@fold("arith.select", upstream=UPSTREAM)
def select_same(op):
    """select(p, x, x) -> x"""
    return op.true_value if op.true_value == op.false_value else None


@fold("arith.select", upstream=UPSTREAM)
def select_true(op):
    """select(true, x, y) -> x"""
    return op.true_value if is_one(op.condition) else None


@fold("arith.select", upstream=UPSTREAM)
def select_false(op):
    """select(false, x, y) -> y"""
    return op.false_value if is_zero(op.condition) else None


@fold("arith.select", upstream=UPSTREAM)
def select_poison(op):
    """select(p, poison, y) -> y, and select(p, x, poison) -> x"""
    for arm, other in ((op.true_value, op.false_value), (op.false_value, op.true_value)):
        if arm.constant is not None and arm.constant.is_poison:
            return other
    return None


@fold("arith.select", upstream=UPSTREAM)
def select_true_false(op):
    """select(p, true, false) -> p"""
    if not op.type.is_integer or op.type.width != 1 or not is_one(op.true_value) & is_zero(op.false_value):
        return None
    if not guard("signless", op.type.is_signless_integer, missing_in=19, report=SIGNLESS_FIX):
        return None
    return op.condition


@fold("arith.select", upstream=UPSTREAM)
def select_of_equality(op):
    """select(cmpi(eq, x, y), x, y) -> y, and with ne -> x"""
    test = op.condition.defining_op("arith.cmpi")
    if test is None or not (test.predicate == Predicate.eq) | (test.predicate == Predicate.ne):
        return None
    if any(a == op.true_value and b == op.false_value for a, b in both_ways(test)):
        return op.true_value if test.predicate == Predicate.ne else op.false_value
    return None


@fold("arith.select", upstream=UPSTREAM)
def select_constants(op):
    """select(K, K', K'') -> a constant, for dense constants"""
    found = elements(op.condition, op.true_value, op.false_value) if op.type.is_shaped else None
    return found and found.map(lambda test, a, b: when(test != 0, a, b), op.true_value.type)


@pattern("arith.select", upstream="SelectNotCond")
def select_not(op, rewriter):
    """select(xori(p, true), x, y) -> select(p, y, x)"""
    negation = op.condition.defining_op("arith.xori")
    if negation and negation.rhs.type.is_scalar & is_all_ones(negation.rhs):
        return rewriter.create("arith.select", negation.lhs, op.false_value, op.true_value)
    return None


@pattern("arith.select", upstream="RedundantSelectTrue")
def select_nested_true(op, rewriter):
    """select(p, select(p, x, y), z) -> select(p, x, z)"""
    inner = op.true_value.defining_op("arith.select")
    if inner and inner.condition == op.condition:
        return rewriter.create("arith.select", op.condition, inner.true_value, op.false_value)
    return None


@pattern("arith.select", upstream="RedundantSelectFalse")
def select_nested_false(op, rewriter):
    """select(p, x, select(p, y, z)) -> select(p, x, z)"""
    inner = op.false_value.defining_op("arith.select")
    if inner and inner.condition == op.condition:
        return rewriter.create("arith.select", op.condition, op.true_value, inner.false_value)
    return None


def negated(rewriter, condition):
    return rewriter.create("arith.xori", condition, rewriter.constant(integer_attr(condition.type, 1))).result


@pattern("arith.select", upstream="SelectI1ToNot")
def select_false_true(op, rewriter):
    """select(p, false, true) -> xori(p, true)"""
    if (op.type == I1) & is_zero(op.true_value) & is_one(op.false_value):
        return negated(rewriter, op.condition)
    return None


@pattern("arith.select", upstream="SelectToExtUI")
def select_to_extui(op, rewriter):
    """select(p, 1, 0) -> extui(p), and select(p, 0, 1) -> extui(xori(p, true))"""
    if not op.type.is_integer or op.type.width == 1:
        return None
    keeps = is_one(op.true_value) & is_zero(op.false_value)
    if not keeps | (is_zero(op.true_value) & is_one(op.false_value)):
        return None
    if not guard("signless", op.type.is_signless_integer, missing_in=ALL_RELEASES):
        return None
    return rewriter.create("arith.extui", op.type, op.condition if keeps else negated(rewriter, op.condition))

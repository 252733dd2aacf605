"""Folds of `arith.cmpf`."""

from verify.api import CmpFPredicate, any_of, bool_attr, float_constant, fold


def apply_predicate(predicate, a, b):
    """`applyCmpPredicate`."""
    result = a.compare(b)
    less, equal, greater, unordered = result.less, result.equal, result.greater, result.unordered
    answers = {
        "OEQ": equal,
        "OGT": greater,
        "OGE": greater | equal,
        "OLT": less,
        "OLE": less | equal,
        "ONE": ~unordered & ~equal,
        "ORD": ~unordered,
        "UEQ": unordered | equal,
        "UGT": unordered | greater,
        "UGE": unordered | greater | equal,
        "ULT": unordered | less,
        "ULE": unordered | less | equal,
        "UNE": ~equal,
        "UNO": unordered,
        "TRUE": True,
    }
    return any_of((predicate == CmpFPredicate[name]) & answer for name, answer in answers.items())


@fold("arith.cmpf", upstream="CmpFOp::fold")
def cmpf_nan(op):
    """cmpf(x, NaN) or cmpf(NaN, x) -> the unordered answer, for scalars"""
    if op.type.is_shaped:
        return None
    for operand in (op.lhs, op.rhs):
        number = float_constant(operand)
        if number is not None and number.is_nan:
            return bool_attr(op.type, apply_predicate(op.predicate, number, number))
    return None


@fold("arith.cmpf", upstream="CmpFOp::fold")
def cmpf_constants(op):
    """cmpf(c0, c1) -> a constant, for scalars"""
    if op.type.is_shaped or (a := float_constant(op.lhs)) is None or (b := float_constant(op.rhs)) is None:
        return None
    return bool_attr(op.type, apply_predicate(op.predicate, a, b))

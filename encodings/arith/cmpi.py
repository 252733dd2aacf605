"""Folds of `arith.cmpi`."""

from _common import no_sparse_index, static_shape

from verify.api import I1, Predicate, ap_int, bool_attr, compare, elements, fold, is_one, is_zero, since

UPSTREAM = "CmpIOp::fold"


@fold("arith.cmpi", upstream=UPSTREAM)
def cmpi_self(op):
    """cmpi(p, x, x) -> true or false"""
    if op.lhs == op.rhs and static_shape(op.type, report="https://github.com/llvm/llvm-project/pull/178428"):
        return bool_attr(op.type, Predicate.is_reflexive(op.predicate))
    return None


def extended_bool(extension):
    summary = f"cmpi(ne, {extension}(x), 0) -> x, for x of i1"

    @fold("arith.cmpi", name=f"arith.cmpi-ne-{extension}", upstream=UPSTREAM, summary=summary)
    def rule(op):
        inner = op.lhs.defining_op(f"arith.{extension}") if is_zero(op.rhs) & (op.predicate == Predicate.ne) else None
        return inner.input if inner and ~op.type.is_tensor & (inner.input.type.element_type == I1) else None


extended_bool("extsi")
extended_bool("extui")


@fold("arith.cmpi", upstream=UPSTREAM, releases=since(20))
def cmpi_ne_false(op):
    """cmpi(ne, x, false) -> x"""
    return op.lhs if (op.predicate == Predicate.ne) & is_zero(op.rhs) & (op.lhs.type.element_type == I1) else None


@fold("arith.cmpi", upstream=UPSTREAM, releases=since(20))
def cmpi_eq_true(op):
    """cmpi(eq, x, true) -> x"""
    return op.lhs if (op.predicate == Predicate.eq) & is_one(op.rhs) & (op.lhs.type.element_type == I1) else None


@fold("arith.cmpi", upstream=UPSTREAM)
def cmpi_constant_lhs(op):
    """cmpi(p, K, y) -> cmpi(mirrored p, y, K), in place"""
    if op.lhs.constant is None or op.rhs.constant is not None:
        return None
    return op.updated(predicate=Predicate.swapped(op.predicate), lhs=op.rhs, rhs=op.lhs)


@fold("arith.cmpi", upstream=UPSTREAM)
def cmpi_constants(op):
    """cmpi(p, K, K') -> a constant"""
    found = elements(op.lhs, op.rhs, sparse=True) if no_sparse_index(op.lhs, op.rhs) else None
    return found and found.map(lambda a, b: ap_int(1, compare(op.predicate, a, b)), op.type)

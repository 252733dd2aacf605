"""Folds of a division that undoes a product."""

from _common import both_ways, same_type, upstream_fold

from verify.api import fold, guard, since


def undoing(mnemonic, flag):
    @fold(
        f"arith.{mnemonic}",
        name=f"arith.{mnemonic}-muli",
        upstream=f"{upstream_fold(mnemonic)} (foldDivMul)",
        releases=since(20),
        summary=f"{mnemonic}(muli(x, y) {flag}, y) -> x, in either order",
    )
    def rule(op):
        product = op.lhs.defining_op("arith.muli")
        if product is None or not guard(flag, getattr(product.overflow_flags, flag)):
            return None
        for divisor, x in both_ways(product):
            if divisor == op.rhs:
                return x if same_type(x.type, op) else None
        return None


undoing("divui", "nuw")
undoing("divsi", "nsw")

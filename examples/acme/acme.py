"""What the ops of `acme.td` mean, and two of their folds."""

from verify.api import CustomOp, fold, guard, is_zero, pattern


class ConstantOp(CustomOp):
    """It is `ConstantLike`, so it means its attribute."""

    name = "acme.constant"


class DistanceOp(CustomOp):
    """How far apart two integers are."""

    name = "acme.distance"

    def meaning(self, rewriter, lhs, rhs):
        larger, smaller = ("arith.maxsi", "arith.minsi") if self.is_signed else ("arith.maxui", "arith.minui")
        return rewriter.create("arith.subi", rewriter.create(larger, lhs, rhs), rewriter.create(smaller, lhs, rhs))


class ScaleOp(CustomOp):
    """Multiplies by a constant."""

    name = "acme.scale"

    def verify(self):
        self.expect(self.factor.type == self.type.element_type, "needs a factor of the element type")

    def meaning(self, rewriter, input):
        return rewriter.create("arith.muli", input, rewriter.constant(self.factor))


class SumOp(CustomOp):
    """Adds any number of integers."""

    name = "acme.sum"

    def meaning(self, rewriter, terms):
        total, *rest = terms
        for term in rest:
            total = rewriter.create("arith.addi", total, term)
        return total


@fold("acme.distance")
def distance_from_zero(op):
    """distance(x, 0) -> x"""
    if is_zero(op.rhs) and guard("unsigned", ~op.is_signed):
        return op.lhs
    return None


@pattern("acme.sum")
def sum_without_zeros(op, rewriter):
    """sum(x, 0, y) -> sum(x, y)"""
    kept = [term for term in op.terms if not is_zero(term)]
    if len(kept) == len(op.terms) or not guard("some-left", len(kept) > 0):
        return None
    return rewriter.create("acme.sum", kept, result_types=[op.type])

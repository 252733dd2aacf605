"""The ops of the acme dialect, and a fold of one of them."""

from verify.api import CustomOp, attribute, fold, guard, is_zero, operand, unit_attribute


class DistanceOp(CustomOp):
    """How far apart two integers are."""

    name = "acme.distance"
    elementwise = True
    lhs = operand()
    rhs = operand()
    is_signed = unit_attribute()

    def verify(self):
        self.expect((self.lhs.type == self.type) & (self.rhs.type == self.type), "needs one type")
        element = self.type.element_type
        self.expect(element.is_signless_integer and element.width > 0, "needs integers")

    def meaning(self, rewriter, lhs, rhs):
        larger, smaller = ("arith.maxsi", "arith.minsi") if self.is_signed else ("arith.maxui", "arith.minui")
        return rewriter.create(
            "arith.subi", rewriter.create(larger, lhs, rhs).result, rewriter.create(smaller, lhs, rhs).result
        )


class ScaleOp(CustomOp):
    """Multiplies by a constant."""

    name = "acme.scale"
    elementwise = True
    input = operand()
    factor = attribute()

    def verify(self):
        self.expect(self.input.type == self.type, "needs a result of its operand's type")
        self.expect(self.factor.type == self.type.element_type, "needs a factor of the element type")
        self.expect(self.factor.type.is_signless_integer and self.factor.type.width > 0, "needs integers")

    def meaning(self, rewriter, input):
        return rewriter.create("arith.muli", input, rewriter.constant(self.factor))


@fold("acme.distance")
def distance_from_zero(op):
    """distance(x, 0) -> x"""
    if is_zero(op.rhs) and guard("unsigned", ~op.is_signed):
        return op.lhs
    return None

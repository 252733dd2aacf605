"""The real meanings cannot be loaded without their project's ODS."""

from verify.api import CustomOp, operand


class CopyOp(CustomOp):
    name = "stablehlo.copy"
    input = operand()

    def verify(self):
        self.expect(self.input.type == self.type, "needs one type")

    def meaning(self, rewriter, input):
        return input

"""StableHLO's ops that work on one element of each operand at a time."""

from verify.api import (
    I1,
    CmpFPredicate,
    CustomOp,
    Predicate,
    converted,
    integer_attr,
    integer_type,
    real_type,
    zero_attr,
)


class ConstantOp(CustomOp):
    name = "stablehlo.constant"

    def verify(self):
        self.expect(self.value.type == self.type, "needs a value of its result's type")


class Arithmetic(CustomOp):
    """`ops` names what it lowers to for booleans, signed and unsigned integers, floats and complex numbers."""

    def verify(self):
        for operand in (self.lhs, self.rhs):
            self.expect(operand.type.element_type == self.type.element_type, "needs one element type")

    def meaning(self, rewriter, lhs, rhs):
        boolean, signed, unsigned, real, complex_ = self.ops
        element = self.type.element_type
        if element.is_complex:
            return complex_(rewriter, lhs, rhs) if callable(complex_) else rewriter.create(complex_, lhs, rhs)
        name = (
            real
            if element.is_float
            else boolean
            if element == I1
            else unsigned
            if element.is_unsigned_integer
            else signed
        )
        return rewriter.create(name, lhs, rhs)


def is_greater(rewriter, lhs, rhs):
    """Complex numbers are ordered by their real parts, and then by their imaginary ones."""
    real, imaginary = ([rewriter.create(part, each) for each in (lhs, rhs)] for part in ("complex.re", "complex.im"))
    is_tied = rewriter.create("arith.cmpf", CmpFPredicate.OEQ, *real)
    greater = (rewriter.create("arith.cmpf", CmpFPredicate.OGT, *parts) for parts in (imaginary, real))
    return rewriter.create("arith.select", is_tied, *greater)


def greater_complex(rewriter, lhs, rhs):
    return rewriter.create("arith.select", is_greater(rewriter, lhs, rhs), lhs, rhs)


def lesser_complex(rewriter, lhs, rhs):
    return rewriter.create("arith.select", is_greater(rewriter, rhs, lhs), lhs, rhs)


class AddOp(Arithmetic):
    name = "stablehlo.add"
    ops = ("arith.ori", "arith.addi", "arith.addi", "arith.addf", "complex.add")


class SubtractOp(Arithmetic):
    name = "stablehlo.subtract"
    ops = (None, "arith.subi", "arith.subi", "arith.subf", "complex.sub")


class MulOp(Arithmetic):
    name = "stablehlo.multiply"
    ops = ("arith.andi", "arith.muli", "arith.muli", "arith.mulf", "complex.mul")


class MaxOp(Arithmetic):
    name = "stablehlo.maximum"
    ops = ("arith.ori", "arith.maxsi", "arith.maxui", "arith.maximumf", greater_complex)


class MinOp(Arithmetic):
    name = "stablehlo.minimum"
    ops = ("arith.andi", "arith.minsi", "arith.minui", "arith.minimumf", lesser_complex)


class AndOp(Arithmetic):
    name = "stablehlo.and"

    def meaning(self, rewriter, lhs, rhs):
        return rewriter.create("arith.andi", lhs, rhs)


class OrOp(Arithmetic):
    name = "stablehlo.or"

    def meaning(self, rewriter, lhs, rhs):
        return rewriter.create("arith.ori", lhs, rhs)


class XorOp(Arithmetic):
    name = "stablehlo.xor"

    def meaning(self, rewriter, lhs, rhs):
        return rewriter.create("arith.xori", lhs, rhs)


class NotOp(CustomOp):
    name = "stablehlo.not"

    def verify(self):
        self.expect(self.operand.type.element_type == self.type.element_type, "needs one element type")

    def meaning(self, rewriter, operand):
        return rewriter.create("arith.xori", operand, rewriter.constant(integer_attr(operand.type, -1)))


class CompareOp(CustomOp):
    """As in its lowering, the elements' type says whether they are signed, and `compare_type` does not."""

    name = "stablehlo.compare"

    def verify(self):
        self.expect(self.lhs.type.element_type == self.rhs.type.element_type, "needs one element type")

    def meaning(self, rewriter, lhs, rhs):
        element, direction = self.lhs.type.element_type, self.comparison_direction
        case = next(each for each in ("EQ", "NE", "GE", "GT", "LE", "LT") if direction == each)
        if element.is_complex:
            return rewriter.create({"EQ": "complex.eq", "NE": "complex.neq"}[case], lhs, rhs)
        if element.is_float and (self.compare_type is None or self.compare_type != "TOTALORDER"):
            return rewriter.create("arith.cmpf", CmpFPredicate["UNE" if case == "NE" else f"O{case}"], lhs, rhs)
        if element.is_float:
            lhs, rhs = (total_order(rewriter, each) for each in (lhs, rhs))
        sign = "" if case in ("EQ", "NE") else "u" if element.is_unsigned_integer | (element == I1) else "s"
        return rewriter.create("arith.cmpi", Predicate[sign + case.lower()], lhs, rhs)


def total_order(rewriter, number):
    """A signed integer that orders floats as IEEE's `totalOrder` does."""
    bits = rewriter.create("arith.bitcast", integer_type(number.type.width), number)
    ones, one = (rewriter.constant(integer_attr(bits.type, each)) for each in (-1, 1))
    is_negative = rewriter.create("arith.cmpi", Predicate.sle, bits, ones)
    flipped = rewriter.create("arith.xori", bits, rewriter.create("arith.shrui", ones, one))
    return rewriter.create("arith.select", is_negative, flipped, bits)


class ConvertOp(CustomOp):
    name = "stablehlo.convert"

    def meaning(self, rewriter, operand):
        return converted(operand, self.operand.type.element_type, self.type.element_type)


class ComplexOp(CustomOp):
    name = "stablehlo.complex"

    def verify(self):
        self.expect(real_type(self.type.element_type) == self.lhs.type.element_type, "needs parts of its result")

    def meaning(self, rewriter, lhs, rhs):
        return rewriter.create("complex.create", self.type.element_type, lhs, rhs)


class RealOp(CustomOp):
    name = "stablehlo.real"

    def verify(self):
        self.expect(real_type(self.operand.type.element_type) == self.type.element_type, "needs a part of its operand")

    def meaning(self, rewriter, operand):
        return rewriter.create("complex.re", operand) if operand.type.is_complex else operand


class ImagOp(RealOp):
    name = "stablehlo.imag"

    def meaning(self, rewriter, operand):
        if operand.type.is_complex:
            return rewriter.create("complex.im", operand)
        return rewriter.constant(zero_attr(operand.type))

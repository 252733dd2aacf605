"""What the ops of CIRCT's `comb` dialect mean on two-state values, and `hw.constant`."""

from functools import reduce
from operator import add, and_, mul, or_, xor

from verify.api import APInt, CustomOp, ap_int, compare, integer_type, unspecified_if, when


class ConstantOp(CustomOp):
    name = "hw.constant"

    def verify(self):
        self.expect(self.value.type == self.type, "needs a value of its result's type")


class CombOp(CustomOp):
    constant_op_name = "hw.constant"


class VariadicOp(CombOp):
    def verify(self):
        self.expect(self.inputs.size > 0, "needs an operand")

    def compute(self, inputs):
        return reduce(self.combine, inputs)


class AddOp(VariadicOp):
    name, combine = "comb.add", add


class MulOp(VariadicOp):
    name, combine = "comb.mul", mul


class AndOp(VariadicOp):
    name, combine = "comb.and", and_


class OrOp(VariadicOp):
    name, combine = "comb.or", or_


class XorOp(VariadicOp):
    name, combine = "comb.xor", xor


class SubOp(CombOp):
    name = "comb.sub"

    def compute(self, lhs, rhs):
        return lhs - rhs


class DivisionOp(CombOp):
    """Dividing by zero gives some number, and does not trap."""

    def compute(self, lhs, rhs):
        unspecified_if(rhs == 0)
        return self.divide(lhs, rhs)


class DivUOp(DivisionOp):
    name, divide = "comb.divu", staticmethod(APInt.udiv)


class DivSOp(DivisionOp):
    name, divide = "comb.divs", staticmethod(APInt.sdiv)


class ModUOp(DivisionOp):
    name, divide = "comb.modu", staticmethod(APInt.urem)


class ModSOp(DivisionOp):
    name, divide = "comb.mods", staticmethod(APInt.srem)


class ShlOp(CombOp):
    """Like the other shifts, it shifts every bit out if the amount is the width or more."""

    name = "comb.shl"

    def compute(self, lhs, rhs):
        return lhs.shl(rhs)


class ShrUOp(CombOp):
    name = "comb.shru"

    def compute(self, lhs, rhs):
        return lhs.lshr(rhs)


class ShrSOp(CombOp):
    name = "comb.shrs"

    def compute(self, lhs, rhs):
        return lhs.ashr(rhs)


class ICmpOp(CombOp):
    """Ten predicates are numbered as arith's are. Without X and Z, the other four are `eq` and `ne` twice over."""

    name = "comb.icmp"

    def compute(self, lhs, rhs):
        return compare(when(self.predicate < 10, self.predicate, self.predicate % 2), lhs, rhs)


class ParityOp(CombOp):
    name = "comb.parity"

    def compute(self, input):
        return input.popcount % 2 == 1


class ExtractOp(CombOp):
    name = "comb.extract"

    def verify(self):
        self.expect(self.low_bit >= 0, "needs a low bit within its input")
        self.expect(self.low_bit + self.type.width <= self.input.type.width, "needs bits that its input has")

    def compute(self, input):
        return input.extract_bits(self.type.width, self.low_bit)


class ConcatOp(CombOp):
    """The first operand is the most significant."""

    name = "comb.concat"

    def result_type(self):
        return integer_type(sum(each.type.width for each in self.inputs))

    def compute(self, inputs):
        return reduce(APInt.concat, inputs, ap_int(0, 0))


class ReplicateOp(CombOp):
    name = "comb.replicate"

    def verify(self):
        part, whole = self.input.type.width, self.type.width
        self.expect(part <= whole, "must not narrow its input")
        self.expect(when(part == 0, whole == 0, lambda: whole % part == 0), "needs a multiple of its input's width")

    def compute(self, input):
        return input.splat(self.type.width)


class ReverseOp(CombOp):
    name = "comb.reverse"

    def compute(self, input):
        return input.reverse_bits()


class MuxOp(CombOp):
    name = "comb.mux"

    def compute(self, cond, true_value, false_value):
        return when(cond == 0, false_value, true_value)


class TruthTableOp(CombOp):
    """The first operand is the most significant bit of the row."""

    name = "comb.truth_table"

    def verify(self):
        self.expect(self.lookup_table.size == 2 ** len(self.inputs), "needs a row for each value of its inputs")

    def compute(self, inputs):
        return self.lookup_table[reduce(lambda row, bit: 2 * row + bit.popcount, inputs, 0)]

"""Patterns that merge the scalar constants of two nested ops."""

from verify.api import UP_TO_22, APInt, OverflowFlags, guard, integer_attr, pattern, scalar_int, when

FIX = "https://github.com/llvm/llvm-project/pull/189164"

CONSTANT_RIGHT, CONSTANT_LEFT = "{op}({x}, {c})", "{op}({c}, {x})"


def split(op, form):
    """The op's other operand, and its constant or None."""
    variable, constant = (op.lhs, op.rhs) if form == CONSTANT_RIGHT else (op.rhs, op.lhs)
    return variable, scalar_int(constant)


def overflows(compute, a, b):
    """Upstream just wraps. Only the guards ask whether it did, which an `_ov` method cannot say of i0."""
    return when(a.width == 0, False, lambda: compute(a, b)[1])


def plus(c0, c1):
    """c0 + c1"""
    return c0 + c1, overflows(APInt.sadd_ov, c0, c1)


def inner_minus_outer(c0, c1):
    """c0 - c1"""
    return c0 - c1, overflows(APInt.ssub_ov, c0, c1)


def outer_minus_inner(c0, c1):
    """c1 - c0"""
    return c1 - c0, overflows(APInt.ssub_ov, c1, c0)


def times(c0, c1):
    """c0 * c1"""
    return c0.smul_ov(c1)


def carries(c0, c1):
    return c0.uadd_ov(c1)[1]


def borrows(c0, c1):
    return c1.ult(c0)


def merging(upstream, name, outer, inner, new, combine, wraps=None, keeps_flags=True, report=FIX):
    """`outer`, `inner` and `new` are each an op's mnemonic and its form.

    `combine` also says if it overflowed as signed. `wraps` says so for unsigned, where two `nuw` ops let it.
    """
    matched = outer[1].format(op=outer[0], x=inner[1].format(op=inner[0], x="x", c="c0"), c="c1")
    summary = f"{matched} -> {new[1].format(op=new[0], x='x', c=combine.__doc__)}"
    missing = {"missing_in": UP_TO_22, "report": report}

    @pattern(f"arith.{outer[0]}", name=f"arith.{name}", upstream=upstream, releases=UP_TO_22, summary=summary)
    def rule(op, rewriter):
        operand, c1 = split(op, outer[1])
        nested = operand.defining_op(f"arith.{inner[0]}") if c1 is not None else None
        x, c0 = split(nested, inner[1]) if nested else (None, None)
        if c0 is None:
            return None
        merged, overflow = combine(c0, c1)
        flags = op.overflow_flags & nested.overflow_flags if keeps_flags else OverflowFlags()
        if keeps_flags and not guard("no-signed-overflow", ~(flags.nsw & overflow), **missing):
            return None
        if wraps and not guard("no-unsigned-overflow", ~(flags.nuw & wraps(c0, c1)), **missing):
            return None
        constant = rewriter.constant(integer_attr(op.type, merged))
        operands = (x, constant) if new[1] == CONSTANT_RIGHT else (constant, x)
        return rewriter.create(f"arith.{new[0]}", *operands, flags)


ADD, SUB, SUB_FROM = ("addi", CONSTANT_RIGHT), ("subi", CONSTANT_RIGHT), ("subi", CONSTANT_LEFT)

merging("AddIAddConstant", "addi-addi-constant", ADD, ADD, ADD, plus)
merging("AddISubConstantRHS", "addi-subi-constant-rhs", ADD, SUB, ADD, outer_minus_inner, borrows)
merging("AddISubConstantLHS", "addi-subi-constant-lhs", ADD, SUB_FROM, SUB_FROM, plus, carries)
merging("SubIRHSAddConstant", "subi-rhs-addi-constant", SUB, ADD, ADD, inner_minus_outer, keeps_flags=False)
merging("SubILHSAddConstant", "subi-lhs-addi-constant", SUB_FROM, ADD, SUB_FROM, outer_minus_inner)
merging("SubIRHSSubConstantRHS", "subi-rhs-subi-constant-rhs", SUB, SUB, SUB, plus)
merging("SubIRHSSubConstantLHS", "subi-rhs-subi-constant-lhs", SUB, SUB_FROM, SUB_FROM, inner_minus_outer)
merging("SubILHSSubConstantRHS", "subi-lhs-subi-constant-rhs", SUB_FROM, SUB, SUB_FROM, plus, carries)
merging("SubILHSSubConstantLHS", "subi-lhs-subi-constant-lhs", SUB_FROM, SUB_FROM, ADD, outer_minus_inner, borrows)

MUL = ("muli", CONSTANT_RIGHT)

merging("MulIMulIConstant", "muli-muli-constant", MUL, MUL, MUL, times, report=None)

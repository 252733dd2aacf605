"""Folds of a binary integer op whose right operand is a special constant, or the left one again."""

from _common import nonzero_width, same_type, static_shape, upstream_fold

from verify.api import constant_int, fold, is_all_ones, is_one, is_zero, zero_attr


def signed_limit(is_limit):
    def matches(value):
        number = constant_int(value)
        return number is not None and nonzero_width(number.width) and is_limit(number)

    return matches


CONSTANTS = {
    "zero": ("0", is_zero),
    "one": ("1", is_one),
    "ones": ("-1", is_all_ones),
    "smax": ("smax", signed_limit(lambda number: number.is_max_signed)),
    "smin": ("smin", signed_limit(lambda number: number.is_min_signed)),
}


def row(mnemonic, case, summary):
    return fold(f"arith.{mnemonic}", name=f"arith.{mnemonic}-{case}", upstream=upstream_fold(mnemonic), summary=summary)


def neutral(mnemonic, constant):
    shown, matches = CONSTANTS[constant]

    @row(mnemonic, constant, f"{mnemonic}(x, {shown}) -> x")
    def rule(op):
        return op.lhs if matches(op.rhs) else None


def absorbing(mnemonic, constant):
    shown, matches = CONSTANTS[constant]

    @row(mnemonic, constant, f"{mnemonic}(x, {shown}) -> {shown}")
    def rule(op):
        return op.rhs if matches(op.rhs) and same_type(op.rhs.type, op) else None


def remainder_by_one(mnemonic):
    @row(mnemonic, "one", f"{mnemonic}(x, 1) -> 0")
    def rule(op):
        return zero_attr(op.type) if is_one(op.rhs) and static_shape(op.type) else None


def idempotent(mnemonic, upstream=None):
    name, summary = f"arith.{mnemonic}-self", f"{mnemonic}(x, x) -> x"

    @fold(f"arith.{mnemonic}", name=name, upstream=upstream or upstream_fold(mnemonic), summary=summary)
    def rule(op):
        return op.lhs if op.lhs == op.rhs else None


for each in ("addi", "subi", "ori", "xori", "shli", "shrui", "shrsi", "maxui"):
    neutral(each, "zero")
for each in ("muli", "divui", "divsi", "ceildivui", "ceildivsi", "floordivsi"):
    neutral(each, "one")
for each in (("andi", "ones"), ("minui", "ones"), ("maxsi", "smin"), ("minsi", "smax")):
    neutral(*each)
for each in (
    ("muli", "zero"),
    ("andi", "zero"),
    ("minui", "zero"),
    ("maxui", "ones"),
    ("maxsi", "smax"),
    ("minsi", "smin"),
):
    absorbing(*each)
for each in ("remui", "remsi"):
    remainder_by_one(each)
for each in ("maxsi", "minsi", "maxui", "minui"):
    idempotent(each)
for each in ("andi", "ori"):
    idempotent(each, "Idempotent")


@fold("arith.ori", upstream="OrIOp::fold")
def ori_ones(op):
    """ori(x, -1) -> -1, as an attribute"""
    return op.rhs.constant if is_all_ones(op.rhs) and same_type(op.rhs.type, op) else None

"""Folds and patterns of the integer casts."""

from _common import element_width, no_sparse_index, nonzero_width, sign_promise, upstream_fold

from verify.api import (
    ALL_RELEASES,
    MAIN,
    UP_TO_22,
    APInt,
    OverflowFlags,
    constant_int,
    fold,
    fold_constants,
    guard,
    pattern,
    release_in,
)

REVIEW = "https://github.com/llvm/llvm-project/pull/216315"
"""A comment there describes the fault of `trunci_trunci`."""


def named(mnemonic, case):
    return f"arith.{mnemonic.replace('_', '-')}-{case}"


def can_be_cast(op):
    """The casts of `index` also take memrefs, whose result may have a dynamic shape."""
    constant = op.input.attribute
    is_listed = constant.is_sparse | (constant.is_dense & ~constant.is_splat)
    has_room = guard("static-shape", ~is_listed | op.type.has_static_shape, missing_in=ALL_RELEASES)
    return has_room & no_sparse_index(op.input)


def of_constant(mnemonic, resize):
    summary = f"{mnemonic}(K) -> a constant"

    @fold(f"arith.{mnemonic}", name=named(mnemonic, "constant"), upstream=upstream_fold(mnemonic), summary=summary)
    def rule(op):
        if mnemonic.startswith("index") and not can_be_cast(op):
            return None
        if mnemonic == "extsi" and not nonzero_width(op.input.type.element_type.width, element_width(op.type) <= 64):
            return None
        return fold_constants([op.input], lambda number: resize(number, element_width(op.type)), op.type)


of_constant("extui", APInt.zext)
of_constant("extsi", APInt.sext)
of_constant("trunci", APInt.trunc)
of_constant("index_cast", APInt.sext_or_trunc)
of_constant("index_castui", APInt.zext_or_trunc)


def repeated_extension(mnemonic):
    summary = f"{mnemonic}({mnemonic}(x)) -> {mnemonic}(x), in place"

    @fold(f"arith.{mnemonic}", name=named(mnemonic, mnemonic), upstream=upstream_fold(mnemonic), summary=summary)
    def rule(op):
        inner = op.input.defining_op(f"arith.{mnemonic}")
        return op.updated(input=inner.input, **sign_promise(inner)) if inner else None


repeated_extension("extui")
repeated_extension("extsi")


def before_extension(value):
    inner = value.defining_op("arith.extui") or value.defining_op("arith.extsi")
    return inner and inner.input


@fold("arith.trunci", upstream="TruncIOp::fold")
def trunci_of_wider_extension(op):
    """trunci(ext(x)) -> trunci(x), in place, if x is wider than the result"""
    x = before_extension(op.input)
    return op.updated(input=x) if x and element_width(x.type) > element_width(op.type) else None


@fold("arith.trunci", upstream="TruncIOp::fold")
def trunci_of_equal_extension(op):
    """trunci(ext(x)) -> x"""
    x = before_extension(op.input)
    return x if x and x.type.element_type == op.type.element_type else None


@fold("arith.trunci", upstream="TruncIOp::fold")
def trunci_trunci(op):
    """trunci(trunci(x)) -> trunci(x), in place"""
    inner = op.input.defining_op("arith.trunci")
    if inner is None:
        return None
    outer_flags, inner_flags = op.overflow_flags, inner.overflow_flags
    if release_in(MAIN):
        return op.updated(input=inner.input, overflow_flags=outer_flags & inner_flags)
    # With either flag the inner op keeps a value that the outer `nuw` finds to be small and not negative.
    covered = outer_flags.nsw.implies(inner_flags.nsw | (inner_flags.nuw & outer_flags.nuw))
    covered &= outer_flags.nuw.implies(inner_flags.nuw | inner_flags.nsw)
    return op.updated(input=inner.input) if guard("inner-flags", covered, missing_in=(21, 22), report=REVIEW) else None


def bypassing(upstream, outer, inner, new):
    """A pattern that builds the result straight from the inner op's operand."""
    summary = f"{outer}({inner}(x)) -> {new}(x)"

    @pattern(f"arith.{outer}", name=named(outer, inner), upstream=upstream, summary=summary)
    def rule(op, rewriter):
        nested = op.input.defining_op(f"arith.{inner}")
        if nested is None:
            return None
        narrow = element_width(nested.input.type)
        if outer == "trunci" and not (narrow > 0) & (element_width(op.type) > narrow):
            return None
        return rewriter.create(f"arith.{new}", op.type, nested.input, **sign_promise(nested))


bypassing("IndexCastOfExtSI", "index_cast", "extsi", "index_cast")
bypassing("IndexCastUIOfExtUI", "index_castui", "extui", "index_castui")
bypassing("ExtSIOfExtUI", "extsi", "extui", "extui")
bypassing("TruncIExtSIToExtSI", "trunci", "extsi", "extsi")
bypassing("TruncIExtUIToExtUI", "trunci", "extui", "extui")


def round_trip(upstream, mnemonic, report):
    summary = f"{mnemonic}({mnemonic}(x)) -> x"

    @pattern(f"arith.{mnemonic}", name=named(mnemonic, "round-trip"), upstream=upstream, summary=summary)
    def rule(op, rewriter):
        inner = op.input.defining_op(f"arith.{mnemonic}")
        if inner is None or inner.input.type != op.type:
            return None
        lossless = element_width(inner.type) >= element_width(op.type)
        return inner.input if guard("lossless", lossless, missing_in=UP_TO_22, report=report) else None


round_trip("IndexCastOfIndexCast", "index_cast", "https://github.com/llvm/llvm-project/issues/90296")
round_trip("IndexCastUIOfIndexCastUI", "index_castui", "https://github.com/llvm/llvm-project/issues/90238")


@pattern("arith.trunci", upstream="TruncIShrSIToTrunciShrUI")
def trunci_shrsi(op, rewriter):
    """trunci(shrsi(x, K)) -> trunci(shrui(x, K)), if K is the number of bits that are cut"""
    shift = op.input.defining_op("arith.shrsi")
    amount = constant_int(shift.rhs) if shift else None
    if amount is None or not amount.equals_unsigned(element_width(shift.type) - element_width(op.type)):
        return None
    flags = op.overflow_flags & OverflowFlags(nsw=~release_in(MAIN), nuw=True)
    # With `nuw` too, a negative x is poison already.
    if not guard("no-nsw", ~flags.nsw | flags.nuw, missing_in=(21, 22)):
        return None
    unsigned = rewriter.create("arith.shrui", shift.lhs, rewriter.constant(shift.rhs.constant), shift.exact)
    return rewriter.create("arith.trunci", op.type, unsigned.result, flags)

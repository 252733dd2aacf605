"""The pattern that compares an integer in place of the float that it was converted to."""

from _common import nonzero_width

from verify.api import (
    MAIN,
    UP_TO_22,
    APFloat,
    CmpFPredicate,
    Predicate,
    any_of,
    bool_attr,
    float_constant,
    guard,
    integer_attr,
    integer_limits,
    max_exponent,
    pattern,
    precision,
    release_in,
    unreachable,
    when,
)

RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")


def loss_may_matter(r, type_, width, digits):
    kept = precision(type_)
    return (width > kept) & when(r.is_infinite, max_exponent(type_) < digits, r.has_exponent_in(kept, digits))


def compare_integers(mnemonic, signed):
    summary = f"cmpf({mnemonic}(x), c) -> cmpi(x, k), or a constant"

    @pattern("arith.cmpf", name=f"arith.cmpf-{mnemonic}", upstream="CmpFIntToFPConst", summary=summary)
    def rule(op, rewriter):
        r = float_constant(op.rhs) if op.type.is_scalar else None
        if r is None or r.is_nan or (cast := op.lhs.defining_op(f"arith.{mnemonic}")) is None:
            return None
        x, width = cast.input, cast.input.type.width
        if loss_may_matter(r, cast.type, width, width - int(signed)):
            return None

        def is_one_of(*names):
            return any_of(op.predicate == CmpFPredicate[name] for name in names)

        def asks(*relations):
            return is_one_of(*(order + relation.upper() for relation in relations for order in "OU"))

        def answer(holds):
            return rewriter.constant(bool_attr(op.type, holds))

        if is_one_of("ORD", "UNO"):
            return answer(is_one_of("ORD"))
        if is_one_of("TRUE", "FALSE") & release_in(MAIN):
            return answer(is_one_of("TRUE"))
        if not guard("relation", asks(*RELATIONS), missing_in=UP_TO_22):
            return None
        if not asks(*RELATIONS):
            unreachable("convertToIntegerPredicate needs a predicate other than true and false", is_one_of("FALSE"))
        if not nonzero_width(width):
            return None
        smallest, largest = (APFloat.from_integer(limit, cast.type, signed) for limit in integer_limits(width, signed))
        if largest.compare(r).less:
            return answer(asks("ne", "lt", "le"))
        if smallest.compare(r).greater:
            return answer(asks("ne", "gt", "ge"))
        k, is_invalid = r.to_integer(width, signed)
        if is_invalid:
            return None
        has_fraction = ~r.is_zero & ~APFloat.from_integer(k, cast.type, signed).compare(r).equal
        if has_fraction & asks("eq", "ne"):
            return answer(asks("ne"))
        # An unsigned comparison with a negative fraction was answered above.
        below = when(has_fraction, ~r.is_negative, asks("le"))
        above = when(has_fraction, r.is_negative, asks("ge"))
        lt, le, gt, ge = (Predicate[("s" if signed else "u") + relation] for relation in RELATIONS[2:])
        ordering = when(asks("lt", "le"), when(below, le, lt), when(above, ge, gt))
        predicate = when(asks("eq"), Predicate.eq, when(asks("ne"), Predicate.ne, ordering))
        return rewriter.create("arith.cmpi", predicate, x, rewriter.constant(integer_attr(x.type, k)))


compare_integers("sitofp", signed=True)
compare_integers("uitofp", signed=False)

"""Guards and matchers that many arith rules share."""

from verify.api import ALL_RELEASES, UP_TO_22, all_of, any_of, guard, when

NO_I0 = "https://github.com/llvm/llvm-project/pull/183589"
"""It made `i0` invalid in arith."""

_CLASSES = "AddI SubI MulI DivUI DivSI CeilDivUI CeilDivSI FloorDivSI RemUI RemSI AndI OrI XOrI ShLI ShRUI ShRSI"
_CLASSES += " MaxSI MinSI MaxUI MinUI ExtSI ExtUI TruncI IndexCast IndexCastUI"


def upstream_fold(mnemonic):
    return next(f"{name}Op::fold" for name in _CLASSES.split() if name.lower() == mnemonic.replace("_", ""))


def same_type(type_, op, missing_in=ALL_RELEASES, report=None):
    """The right operand of an arith op need only have a compatible shape, so it may not do as the result."""
    return guard("same-type", type_ == op.type, missing_in=missing_in, report=report)


def static_shape(type_, missing_in=UP_TO_22, report=None):
    return guard("static-shape", type_.is_scalar | type_.has_static_shape, missing_in=missing_in, report=report)


def element_width(type_):
    element = type_.element_type
    return when(element.is_index, 64, lambda: element.width)


def nonzero_width(width, unless=False):
    return guard("nonzero-width", (width > 0) | unless, missing_in=UP_TO_22, report=NO_I0)


def no_sparse_index(*operands):
    """The shared folders iterate any constant with elements, and a sparse one of `index` cannot be."""
    constants = [value.attribute for value in operands]
    iterates = all_of(each.has_elements & (each.type == constants[0].type) for each in constants)
    has_sparse = any_of(each.is_sparse & each.type.element_type.is_index for each in constants)
    return guard("no-sparse-index", ~(iterates & has_sparse), missing_in=ALL_RELEASES)


def sign_promise(cast):
    """The `nneg` flag of a cast that can have one, as an argument for the op that takes over its operand."""
    return {"non_neg": cast.non_neg} if cast.name in ("arith.extui", "arith.uitofp") else {}


def both_ways(op):
    return (op.lhs, op.rhs), (op.rhs, op.lhs)


def extremum(is_less, largest):
    return lambda a, b: when(is_less(a, b), b, a) if largest else when(is_less(a, b), a, b)

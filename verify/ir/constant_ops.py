"""Which of upstream's ops can give a constant of a type."""

from __future__ import annotations

from verify.base.releases import UP_TO_22, release_in
from verify.ir.elements import Family
from verify.ir.types import Type
from verify.smt.terms.values import Bool, any_of


def has_builtin_constants(type_: Type) -> Bool:
    """Whether a scalar of this type can be a constant with a builtin attribute, in whichever dialect."""
    return type_.is_one_element & ~type_.element.is_opaque


def is_for_arith(type_: Type) -> Bool:
    """Whether `arith.constant` takes it, or `complex.constant`. After release 22, elements too must have no sign."""
    if_shaped = ~type_.is_one_element & (release_in(UP_TO_22) | ~type_.element.has_sign)
    return if_shaped | (has_builtin_constants(type_) & ~type_.element.has_sign)


def is_for_emitc(type_: Type) -> Bool:
    is_of_c = type_.element.is_basic_number & any_of(type_.element.width == width for width in (1, 8, 16, 32, 64))
    return is_of_c & (type_.is_one_element | type_.is_ranked_tensor)


def is_for_llvm(type_: Type) -> Bool:
    element = type_.element
    is_wide_float = element.is_float & (element.width > 64)
    is_number = element.has_family(Family.SIGNLESS) | element.is_basic_float | is_wide_float
    is_row = type_.is_vector & (type_.dims.length == 1)
    is_element = is_number | element.has_family(Family.OPAQUE) | element.has_family(Family.VECTOR)
    return is_element & (type_.is_one_element | is_row)

"""The functions of `Builder` that make constants."""

from __future__ import annotations

from fractions import Fraction

from verify.base.faults import require
from verify.base.int64 import Int64Like, int64
from verify.base.releases import release_in
from verify.base.small_vector import pick
from verify.ir.attributes import Attribute
from verify.ir.elements import Family
from verify.ir.types import I1, Type
from verify.model.apint import APInt
from verify.smt.terms.float_encodings import FLOAT_FORMATS
from verify.smt.terms.values import BoolLike, Int, boolean, integer, is_provable, ite
from verify.smt.terms.words import Word


def _filled(type_: Type, raw: Int, api: str) -> Attribute | None:
    # A vector that is an element may hold numbers, though its family is none.
    type_.restrict_nesting()
    if ~type_.is_unranked_tensor & ~type_.is_memref & type_.element.is_number:
        require(type_.is_scalar | type_.has_static_shape, f"{api} needs a static shape", lambda: type_)
        return Attribute.uniform(type_, Word(type_.element.width, raw))
    return None


def zero_attr(type_: Type) -> Attribute | None:
    """`Builder::getZeroAttr`. Null but for numbers, and vectors and ranked tensors of them."""
    return _filled(type_, integer(0), "getZeroAttr")


def one_attr(type_: Type) -> Attribute | None:
    """`Builder::getOneAttr`. Null where `zero_attr` is."""
    element = type_.element
    has_one = (element.width > 0) | type_.is_unranked_tensor | type_.is_memref | release_in(19)
    require(has_one, "getOneAttr needs a width of at least 1", latent=True)
    ones = [integer(form.round(Fraction(1), False)) for form in FLOAT_FORMATS]
    return _filled(type_, ite(element.is_float, pick(ones, element.float_format, None), integer(1)), "getOneAttr")


def integer_attr(type_: Type, value: Int64Like | APInt) -> Attribute:
    """`Builder::getIntegerAttr`. It truncates, and above 64 bits extends the sign only for a signed type."""
    claim = "getIntegerAttr needs an integer or index type"
    require(type_.is_integer | type_.is_index, claim, lambda: type_)
    if isinstance(value, APInt):
        # An `i1` is true if a value of any width is not zero.
        fits = value.width.value == type_.element.width
        require(fits | (type_ == I1), "an IntegerAttr needs the width of its type", latent=True)
        raw = value.bits.raw if is_provable(fits) else ite(fits, value.bits.raw, Word.of_bool(value != 0).raw)
        return Attribute.uniform(type_, Word(type_.element.width, raw))
    bits = Word.of(64, int64(value).value)
    wide_unsigned = (type_.element.width > 64) & ~type_.element.has_family(Family.SIGNED)
    return Attribute.uniform(type_, Word(type_.element.width, ite(wide_unsigned, bits.unsigned, bits.raw)))


def bool_attr(type_: Type, value: BoolLike) -> Attribute:
    """arith's `getBoolAttribute`: an `i1`, or a splat of `type_` if that is shaped."""
    require(type_.is_scalar | type_.has_static_shape, "DenseElementsAttr::get needs a static shape", lambda: type_)
    of_i1 = type_.is_scalar | type_.element.equals(I1.element)
    require(of_i1, "DenseElementsAttr::get needs attributes of the element type", lambda: type_, latent=True)
    return Attribute.uniform(type_.with_element_type(I1), Word.of_bool(boolean(value)))

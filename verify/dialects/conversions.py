"""Converts a number to another type, for the meaning of a user's op."""

from __future__ import annotations

from verify.ir.elements import Element
from verify.ir.flags import CmpFPredicate, Predicate
from verify.ir.ssa import Value, as_result
from verify.ir.types import I1, Type, integer_type
from verify.model.attribute_builders import zero_attr
from verify.model.complex_constants import known_complex
from verify.model.rewriter import Rewriter, create


def real_type(type_: Type) -> Type:
    """That of each part of a complex float, and otherwise the type itself."""
    return Type(known_complex(type_.element).part) if type_.is_complex & type_.element.is_complex_float else type_


def _zero(type_: Type) -> Value:
    return Rewriter().constant(zero_attr(type_))


def _is_unsigned(type_: Type) -> bool:
    return bool(type_.is_unsigned_integer | (type_ == I1))


def _between_reals(value: Value, own: Type, wanted: Type) -> object:
    signless = wanted if wanted.is_float else integer_type(wanted.width)
    if value.type == signless:
        return value
    if wanted == I1:
        name, unequal = ("arith.cmpf", CmpFPredicate.UNE) if own.is_float else ("arith.cmpi", Predicate.ne)
        return create(name, unequal, value, _zero(value.type))
    if own.is_float & wanted.is_float:
        # A double holds each value of the narrower formats, so only the last step rounds.
        double = Type(Element.float_named("f64"))
        wide = create("arith.extf", double, value) if own.width < 64 else value
        return wide if wanted == double else create("arith.truncf", wanted, wide)
    if own.is_float:
        return create("arith.fptoui" if _is_unsigned(wanted) else "arith.fptosi", signless, value)
    if wanted.is_float:
        return create("arith.uitofp" if _is_unsigned(own) else "arith.sitofp", wanted, value)
    name = "arith.trunci" if wanted.width < own.width else "arith.extui" if _is_unsigned(own) else "arith.extsi"
    return create(name, signless, value)


def converted(value: Value, own: Type, wanted: Type) -> Value:
    """As C converts it. `value` and the result are signless, so `own` and `wanted` say which integers are unsigned."""
    if own == wanted:
        return value
    parts = [create(name, value).result for name in ("complex.re", "complex.im")] if own.is_complex else [value]
    made = [_between_reals(part, real_type(own), real_type(wanted)) for part in parts]
    if wanted.is_complex:
        made = [create("complex.create", wanted, *[*made, _zero(real_type(wanted))][:2])]
    result: Value = as_result(made[0])
    return result

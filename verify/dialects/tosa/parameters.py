"""Operands of one element, such as a shift or a zero point. Early releases have attributes in their place."""

from __future__ import annotations

from verify.dialects.arith.constant import ConstantOp
from verify.ir.attributes import Attribute
from verify.ir.elements import Element
from verify.ir.types import Type, ranked_tensor_type
from verify.ir.values import Value
from verify.smt.terms.floats import Float
from verify.smt.terms.values import Bool, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def is_single(type_: Type) -> Bool:
    return type_.is_ranked_tensor & (type_.dims.length == 1) & (type_.dims.at(0) == 1)


def single_value(fresh: Fresh, name: str, element: Element) -> Value:
    """Nearly always a `tensor<1xT>`, but some releases admit more."""
    usual = ranked_tensor_type([1], Type(element))
    return fresh.value(name, ite(fresh.flag(f"{name}.is_unusual"), fresh.type(name, element), usual))


def literal(element_type: Type, number: int) -> Value:
    """The operand that stands for an attribute."""
    type_ = ranked_tensor_type([1], element_type)
    return ConstantOp.build(Attribute.uniform(type_, Word.of(element_type.element.width, number))).result


def is_literal(value: Value) -> Bool:
    """Whether an attribute can hold it."""
    return value.attribute.is_splat & is_single(value.type)


def is_nonzero(value: Value) -> Bool:
    """Whether a verifier sees a constant whose first element is not zero."""
    constant, element = value.attribute, value.type.element
    is_zero = ite(element.is_basic_float, Float(element.float_format, constant.first).is_zero, constant.first.equals(0))
    return (constant.is_dense | constant.is_sparse) & ~is_zero

"""`DenseElementsAttr`: reading its elements, and making one."""

from __future__ import annotations

from collections.abc import Iterable

from verify.base.context import ir_context
from verify.base.faults import expect, require
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector
from verify.ir.attributes import Attribute, Form, static_count
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.tensors import Position, Shape
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, unknown_int
from verify.symbolic.operand_range import OperandRange


def arbitrary_offset() -> Int:
    """What holds at it holds of every element."""
    return unknown_int(Key("element", argument=str(ir_context().next_serial("element"))), role=Role.POSITION, low=0)


def splat_value(attribute: Attribute) -> Attribute:
    """`getSplatValue`."""
    require(attribute.is_splat, "getSplatValue needs a splat", latent=attribute.is_dense)
    return Attribute.uniform(attribute.type.element_type, attribute.first)


def is_valid_index(attribute: Attribute, indices: Iterable[Int64Like]) -> Bool:
    """`ElementsAttr::isValidIndex`."""
    coordinates, dims = SmallVector[Int64](indices), attribute.type.dims
    inside = attribute.type.every_axis(lambda axis: coordinates.at(axis).value.indexes(dims.at(axis).value))
    is_of_scalar = (dims.length == 0) & (coordinates.length == 1) & (coordinates.at(0) == 0)
    return ((coordinates.length == dims.length) & inside) | is_of_scalar


def element_at(attribute: Attribute, indices: Iterable[Int64Like]) -> Attribute:
    """`getValues<Attribute>()[indices]`."""
    coordinates, dims = SmallVector[Int64](indices), attribute.type.dims
    require(attribute.is_dense | attribute.is_sparse, "getValues needs elements that it can iterate")
    require(is_valid_index(attribute, coordinates), "an element's index must be valid", latent=True)
    shape = Shape(dims.length, lambda axis: dims.at(axis).value.max(0))
    offset = Position(coordinates=[index.value for index in coordinates.slots()]).offset_in(shape)
    return Attribute.uniform(attribute.type.element_type, attribute.lane(offset))


def constant_numbers(value: Value, count: Int64Like) -> SmallVector[Int64] | None:
    """The `getSExtValue` of each element of a `DenseIntElementsAttr`. A valid op has `count` of them."""
    constant = value.attribute
    if not (constant.is_dense & constant.type.element.is_integer_or_index):
        return None
    require(constant.type.element.width <= 64, "constant_numbers needs elements of at most 64 bits")
    length = int64(count).value
    expect(static_count(constant.type) == length, "a constant list must have the length that its op needs")
    return SmallVector.generated(length, lambda offset: Int64(constant.lane(offset).signed), is_shape=True)


def require_static(type_: Type, api: str) -> None:
    require(type_.has_static_shape, f"{api} needs a static shape", lambda: type_)


def _require_same_element(attribute: Attribute, type_: Type, api: str) -> None:
    same = attribute.type.element.equals(type_.element)
    require(same, f"{api} needs the same element type", lambda: f"{attribute.type} and {type_}", latent=True)


def _require_bits(attribute: Attribute, type_: Type, api: str) -> None:
    """It copies the raw data unless the type stays, and a constant of strings has none."""
    has_bits = ~attribute.holds_strings | (attribute.type == type_)
    # Some releases get away with reading one element of the wrong kind.
    is_tiny = type_.every_axis(lambda i: type_.dims.at(i) == 1) | ~type_.every_axis(lambda i: type_.dims.at(i) > 0)
    require(has_bits, f"{api} needs numbers, not strings", lambda: attribute.type, latent=is_tiny)


def resize_splat(attribute: Attribute, type_: Type) -> Attribute:
    """`DenseElementsAttr::resizeSplat`."""
    require(attribute.is_splat, "resizeSplat needs a splat", latent=attribute.is_dense)
    require_static(type_, "resizeSplat")
    _require_same_element(attribute, type_, "resizeSplat")
    _require_bits(attribute, type_, "resizeSplat")
    return Attribute.uniform(type_, attribute.first)


def reshape_attr(attribute: Attribute, type_: Type) -> Attribute:
    """`DenseElementsAttr::reshape`."""
    api = "DenseElementsAttr::reshape"
    require(attribute.is_dense, f"{api} needs dense elements")
    require_static(type_, api)
    _require_same_element(attribute, type_, api)
    _require_bits(attribute, type_, api)
    same_count = static_count(attribute.type) == static_count(type_)
    require(same_count, f"{api} needs as many elements", lambda: f"{attribute.type} and {type_}", latent=True)
    return Attribute(type_, attribute.form, attribute.lane)


def is_element_of(attribute: Attribute, type_: Type) -> Bool:
    return (
        attribute.has_form(Form.UNIFORM) & attribute.type.is_one_element & attribute.type.element.equals(type_.element)
    )


OF_THE_ELEMENT_TYPE = "DenseElementsAttr::get needs attributes of the element type"


def splat_attr(type_: Type, element: Attribute) -> Attribute:
    """`DenseElementsAttr::get` of one attribute."""
    require_static(type_, "DenseElementsAttr::get")
    require(is_element_of(element, type_), OF_THE_ELEMENT_TYPE, latent=True)
    return Attribute.uniform(type_, element.first)


def dense_attr(type_: Type, values: OperandRange) -> Attribute:
    """`DenseElementsAttr::get` of the attributes of `values`."""
    require_static(type_, "DenseElementsAttr::get")
    require(values.length == static_count(type_), "DenseElementsAttr::get needs an attribute for each element")
    require(values.all(lambda value: is_element_of(value.attribute, type_)), OF_THE_ELEMENT_TYPE, latent=True)
    return Attribute.listed(type_, lambda offset: values.at(offset).attribute.first)

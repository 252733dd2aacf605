"""The element types, operands and constants that the recipes of tosa share."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from verify.generate.programs.builder import Builder, Misfit, Value, listed
from verify.generate.programs.from_schemas import emit_generic, enum_text
from verify.generate.programs.plain_types import TENSOR, PlainType, Size

FLOATS, INTEGERS = ("f32", "f16", "bf16"), ("i8", "i16", "i32")
NARROW = ("i8", "i16", *FLOATS)
NUMBERS = (*INTEGERS, *FLOATS)
ANY = ("i1", *NUMBERS)
_MAX_ELEMENTS = 48

Part = Value | list[int] | str
"""An operand, a list of numbers, or the text of an attribute."""


def is_small(shape: Sequence[Size]) -> bool:
    return prod(size or 2 for size in shape) <= _MAX_ELEMENTS


def tensor_of(element: str, shape: Sequence[Size]) -> PlainType:
    if not is_small(shape):
        raise Misfit
    return PlainType(element, TENSOR, tuple(shape))


def tensor_operand(b: Builder, sorts: Sequence[str], ranks: Sequence[int] = range(5), static: bool = False) -> Value:
    """TOSA has no empty tensors."""
    value = b.operand(TENSOR, sorts, ranks, static)
    if 0 in value.type.shape or not is_small(value.type.shape):
        raise Misfit
    return value


def known_shapes(b: Builder) -> list[tuple[Size, ...]]:
    return [each.type.shape for each in b.visible if each.type.container == TENSOR and 0 not in each.type.shape]


def numbers(b: Builder, element: str, items: Sequence[int]) -> Value:
    """A constant of rank 1."""
    return b.constant(PlainType(element, TENSOR, (len(items),)), f"{list(items)}")


def zero_point(b: Builder, element: str) -> Value:
    """Only 8 bits may have one other than 0."""
    type_ = tensor_of(element, (1,))
    if element == "i8" and b.chance(0.6):
        return b.value(type_) if b.chance(0.15) else b.constant(type_)
    return b.constant(type_, "0.0" if type_.family == "float" else 0)


def case_of(b: Builder, name: str, attribute: str, case: str) -> str:
    """Before release 22 it is a string."""
    slot = b.schemas[name].attributes.get(attribute)
    return slot.type.enum.spelling.replace("{}", case) if slot and slot.type.enum else f'"{case}"'


def _shape_constant(b: Builder, slot: str, items: list[int]) -> Value:
    """It is named here, so that no other op takes it for a number, and the function does not return it."""
    value = Value(f"%{slot}{len(b.visible)}", PlainType(f"!tosa.shape<{len(items)}>"))
    key = next(iter(b.schemas["tosa.const_shape"].attributes))
    dense = f"dense<{items or ''}> : tensor<{len(items)}xindex>"
    b.emit(f'{value} = "tosa.const_shape"() {{{key} = {dense}}} : () -> {value.type}')
    return value


def emit(b: Builder, name: str, operands: Sequence[Value], result: PlainType, **parts: Part) -> None:
    """Each of `parts` becomes what this release has under its name: a further operand, an attribute, or nothing."""
    schema, own, attributes = b.schemas[name], list(operands), {}
    for slot in schema.operands[len(own) :]:
        part = parts.get(slot.name)
        if isinstance(part, list) and "tosa.const_shape" in b.schemas:
            part = _shape_constant(b, slot.name, part)
        if not isinstance(part, Value):
            raise Misfit
        own.append(part)
    for key, attribute in schema.attributes.items():
        part = parts.get(key)
        if isinstance(part, list):
            width = 32 if "I32" in attribute.type.storage else 64
            attributes[key] = f"array<i{width}{': ' * bool(part)}{listed(part)}>"
        elif isinstance(part, str):
            attributes[key] = part
        elif key == "nan_mode" and own[0].type.family == "float" and b.chance(0.5):
            enum = attribute.type.enum
            attributes[key] = enum_text(b.rng, enum) if enum else b.pick(('"PROPAGATE"', '"IGNORE"'))
        elif not (attribute.is_optional or attribute.default):
            raise Misfit
    emit_generic(b, name, own, [result], attributes)

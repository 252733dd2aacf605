"""The attributes of an op as a rule sees them, by their sort: making, checking, reading and printing one."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from functools import cache, partial, reduce
from typing import Any

from attrs import fields_dict

from verify.asm.constants import read_constant
from verify.asm.literals import joined
from verify.asm.maps import read_map
from verify.asm.printer import Printer
from verify.asm.syntax import items
from verify.asm.types import read_type
from verify.base.context import ir_context
from verify.base.errors import RuleError, Unsupported
from verify.base.int64 import INT64_MAX, Int64, Int64Like, int64
from verify.base.small_vector import SmallVector, pick
from verify.ir.affine import AffineMap
from verify.ir.attributes import CONSTANT_CLASSES, Attribute, Form, stored_bits
from verify.ir.elements import Family
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import AttributeType, EnumSchema, Sort
from verify.ir.types import Type
from verify.semantics.tensors import ZERO
from verify.smt.terms.values import TRUE, Bool, Int, IntLike, all_of, any_of, boolean, given, integer, ite
from verify.symbolic.source import Fresh

MAX_ENTRIES = 4
"""In an array or a list of operands whose length nothing else bounds."""


class EnumValue(Int64):
    """A case of an enum, or a set of its flags. It is a number, and can also be compared with the name of a case."""

    __slots__ = ("_enum",)

    def __init__(self, value: IntLike, enum: EnumSchema) -> None:
        super().__init__(value)
        self._enum = enum

    def __eq__(self, other: Int64Like | str) -> Bool:  # type: ignore[override]
        return super().__eq__(_case(self._enum, other) if isinstance(other, str) else other)

    def __ne__(self, other: Int64Like | str) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def has(self, flag: str) -> Bool:
        """`bitEnumContainsAll`."""
        bits = _case(self._enum, flag)
        return all_of(self.value // (1 << place) % 2 == 1 for place in range(bits.bit_length()) if bits >> place & 1)


def _case(enum: EnumSchema, name: str) -> int:
    if (number := enum.number(name)) is None:
        raise RuleError(f"{enum.name} has no case {name!r}; it has {', '.join(case for _, case, _ in enum.cases)}")
    return number


def _single_flags(enum: EnumSchema) -> list[tuple[str, int]]:
    return [(keyword, number) for _, keyword, number in enum.cases if number.bit_count() == 1]


@cache
def _flags_numbered(flags: Any, number: int) -> Any:
    return flags(*(bool(number >> place & 1) for place in range(len(fields_dict(flags)))))


def enum_value(enum: EnumSchema, number: int) -> Any:
    flags = FLAG_CLASSES.get(enum.name)
    return _flags_numbered(flags, number) if flags else EnumValue(number, enum)


def keywords(enum: EnumSchema, held: Any) -> str:
    """The number itself if no case has it, as in the IR of a rule that builds an invalid op."""
    if enum.name in FLAG_CLASSES:
        return str(held) or "none"
    named = next((keyword for _, keyword, number in enum.cases if held == number), None)
    flags = [keyword for keyword, bit in _single_flags(enum) if int(held) & bit] if enum.has_flags else []
    return named or enum.separator.join(flags) or str(held)


def _limits(type_: AttributeType) -> tuple[int, int]:
    element = read_type(type_.number_type or "i64").element
    half = 1 << (element.width.concrete() - 1)
    return (0, 2 * half - 1) if element.has_family(Family.UNSIGNED) else (-half, half - 1)


def has_model(type_: AttributeType) -> bool:
    """Whether a rule can be checked on every value of it."""
    return type_.sort is not Sort.TEXT and (type_.item is None or has_model(type_.item))


def unknown_number(type_: AttributeType, fresh: Fresh, name: str) -> Attribute:
    """Any integer or float that `type_` may hold."""
    fixed = read_type(type_.number_type) if type_.number_type else None
    element = (fixed or Type.unknown_element(fresh.prefix + name)).element
    given(element.is_number)
    return Attribute.uniform(Type(element), stored_bits(fresh.prefix + name, Type(element), integer(0)))


def unknown_value(type_: AttributeType, fresh: Fresh, name: str, bounds_lists: bool = True) -> Any:
    """Without `bounds_lists`, the op's verifier must bound the length of an array."""
    match type_.sort, type_.enum, type_.item:
        case Sort.UNIT | Sort.BOOL, _, _:
            return fresh.flag(name)
        case Sort.INTEGER, _, _:
            low, high = _limits(type_)
            return fresh.number(name, low=low, high=high)
        case Sort.ENUM, EnumSchema() as enum, _:
            if flags := FLAG_CLASSES.get(enum.name):
                return flags(*(fresh.flag(f"{name}.{bit}") for bit in fields_dict(flags)))
            if enum.has_flags:
                bits = (ite(fresh.flag(f"{name}.{flag}"), integer(bit), ZERO) for flag, bit in _single_flags(enum))
                return EnumValue(sum(bits, ZERO), enum)
            numbers, place = [number for *_, number in enum.cases], fresh.option(name, len(enum.cases))
            fresh.name_options(name, [keyword for _, keyword, _ in enum.cases])
            is_dense = numbers == list(range(len(numbers)))
            return EnumValue(place if is_dense else pick([*map(integer, numbers)], place, None), enum)
        case Sort.CONSTANT, _, _ if type_.storage in ("IntegerAttr", "FloatAttr", "BoolAttr"):
            return unknown_number(type_, fresh, name)
        case Sort.CONSTANT, _, _:
            constant = Attribute.unknown(fresh.prefix + name, fresh.type(name))
            given(~constant.has_form(Form.NONE) & constant.is_typed)
            return constant
        case Sort.MAP, _, _:
            state = ir_context()
            state.note_bound("maps", f"up to {state.max_rank} dimensions and results, and no symbols")
            return fresh.affine_map(name, fresh.length(f"{name}.dims", state.max_rank))
        case Sort.ARRAY, _, AttributeType() as item:
            if bounds_lists:
                ir_context().note_bound("arrays", f"up to {MAX_ENTRIES} entries")
            length = fresh.length(name, MAX_ENTRIES if bounds_lists else INT64_MAX)
            if item.sort is Sort.INTEGER:
                low, high = _limits(item)
                return SmallVector.generated(length, lambda index: fresh.number(name, index, low=low, high=high))
            return SmallVector(unknown_value(item, fresh, f"{name}[{n}]") for n in range(length.concrete()))
    raise Unsupported(f"an attribute of the class {type_.storage} has no model")


def coerced(type_: AttributeType, given: Any) -> Any:
    """What a builder is given, as the op holds it."""
    match type_.sort, type_.enum, type_.item:
        case Sort.UNIT | Sort.BOOL, _, _:
            return boolean(given)
        case Sort.INTEGER, _, _:
            return int64(given)
        case Sort.ENUM, EnumSchema() as enum, _ if enum.name not in FLAG_CLASSES:
            return EnumValue(_case(enum, given) if isinstance(given, str) else int64(given).value, enum)
        case Sort.ARRAY, _, AttributeType() as item:
            items = SmallVector[Any](given)
            return items if item.sort is Sort.INTEGER else items.map(partial(coerced, item))
    wanted = {Sort.CONSTANT: Attribute, Sort.MAP: AffineMap, Sort.TEXT: str}.get(type_.sort)
    wanted = wanted or FLAG_CLASSES[type_.enum.name if type_.enum else ""]
    if not isinstance(given, wanted):
        raise TypeError(f"expected {wanted.__name__}, got {type(given).__name__}")
    return given


def is_legal(type_: AttributeType, held: Any) -> Bool:
    """Whether an attribute of `type_` can hold it."""
    match type_.sort, type_.enum, type_.item:
        case Sort.INTEGER, _, _:
            low, high = _limits(type_)
            return (held.value >= low) & (held.value <= high) if high < INT64_MAX else TRUE
        case Sort.ENUM, EnumSchema(has_flags=False) as enum, _:
            numbers = sorted(number for *_, number in enum.cases)
            value: Int = held.value
            return (
                value.indexes(len(numbers))
                if numbers == list(range(len(numbers)))
                else any_of(value == n for n in numbers)
            )
        case Sort.ENUM, EnumSchema() as enum, _ if enum.name not in FLAG_CLASSES:
            mask: int = reduce(operator.or_, (number for *_, number in enum.cases))
            flags: Int = held.value
            unused = (1 << place for place in range(mask.bit_length()) if not mask >> place & 1)
            return flags.indexes(1 << mask.bit_length()) & all_of(flags // bit % 2 == 0 for bit in unused)
        case Sort.CONSTANT, _, _:
            is_of_class = CONSTANT_CLASSES.get(type_.storage, lambda _: TRUE)(held)
            return is_of_class & (not type_.number_type or held.type == read_type(type_.number_type))
        case Sort.ARRAY, _, AttributeType(number_type=("i8" | "i16" | "i32" | "")) as item:
            return all_of(present.implies(is_legal(item, each)) for present, each in held.entries())
    return TRUE


def parsed(type_: AttributeType, text: str, resources: Mapping[str, str]) -> Any:
    """From the generic form."""
    match type_.sort, type_.enum, type_.item:
        case Sort.UNIT, _, _ if text in ("", "unit"):
            return TRUE
        case Sort.UNIT, _, _ if type_.storage == "UnitProp" and text in ("true", "false"):
            return boolean(text == "true")
        case Sort.BOOL, _, _ if text in ("true", "false"):
            return boolean(text == "true")
        case Sort.INTEGER, _, _ if found := re.fullmatch(rf"(-?\d+)(?: : {type_.number_type})?", text):
            return int64(int(found[1]))
        case Sort.CONSTANT, _, _:
            # An array leaves out `f64`.
            return read_constant(f"{text} : f64" if re.fullmatch(r"-?\d+\.\S*", text) else text, resources)
        case Sort.MAP, _, _:
            return read_map(text)
        case Sort.TEXT, _, _:
            return text
        case Sort.ENUM, EnumSchema() as enum, _:
            if found := re.fullmatch(rf"(-?\d+)(?: : i{enum.width})?", text):
                return enum_value(enum, int(found[1]))
            # A dialect that the compiler does not know keeps whichever spelling the file has.
            found = re.fullmatch(r'#\w+(?:<\w+[ <]|\.\w+<)([\w,| ]*)>+|"?([\w,| ]+)"?', text)
            numbers = (
                [enum.number(word) for word in re.findall(r"\w+", found[1] or found[2] or "")] if found else [None]
            )
            if None not in numbers:
                return enum_value(enum, reduce(operator.or_, filter(None, numbers), 0))
        case Sort.ARRAY, _, AttributeType() as item:
            if found := re.fullmatch(rf"array<{item.number_type or 'i1'}\b:?(.*)>|\[(.*)\]", text):
                return SmallVector(parsed(item, each.strip(), resources) for each in items(found[1] or found[2] or ""))
    raise Unsupported(f"{text[:60]} as a {type_.storage}")


def attribute_text(type_: AttributeType, held: Any, printer: Printer) -> str:
    match type_.sort, type_.enum, type_.item:
        case Sort.BOOL, _, _:
            return "true" if held else "false"
        case Sort.INTEGER, _, _:
            return f"{held} : {type_.number_type}"
        case Sort.CONSTANT, _, _:
            return printer.attribute(held)
        case Sort.ENUM, EnumSchema() as enum, _:
            return f"{held} : i{enum.width}" if enum.width else enum.spelling.format(keywords(enum, held))
        case Sort.ARRAY, _, AttributeType() as item:
            texts = [attribute_text(item, each, printer) for each in held]
            if type_.storage == "ArrayAttr":
                return f"[{joined(texts)}]"
            numbers = joined(each.partition(" ")[0] for each in texts)
            return f"array<{item.number_type or 'i1'}{': ' * bool(texts)}{numbers}>"
    return str(held)

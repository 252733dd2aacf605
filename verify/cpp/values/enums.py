"""The cases of enums as C++ holds them. The enums themselves come from the schemas of the ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from attrs import astuple, evolve, frozen

from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.cpp.values.integers import INT, IntegerKind
from verify.definition.attribute_values import EnumValue, enum_value
from verify.definition.op import Op
from verify.definition.signature import Signature
from verify.ir.attributes import Attribute
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import EnumSchema
from verify.ir.ssa import workspace
from verify.ir.types import integer_type
from verify.smt.terms.values import Bool, Int, integer, ite
from verify.smt.terms.words import Word


@frozen
class SourceEnum(EnumSchema):
    """An enum whose declaration is read, so that the integer type behind it is known."""

    kind: IntegerKind = INT
    """The one that it names, or else the one that it is promoted to."""
    is_scoped: bool = False


@cache
def enums_of(signature: Signature) -> dict[str, EnumSchema]:
    """By their names, with and without the namespace of the op."""
    namespace = signature.newest.cpp_class.rpartition("::")[0]
    types = (each.type.item or each.type for each in signature.newest.attributes.values())
    return {
        name: each.enum for each in types if each.enum for name in (each.enum.name, f"{namespace}::{each.enum.name}")
    }


def known_enums() -> Iterator[tuple[str, EnumSchema]]:
    """Those of the matched op come first, since two dialects may use one name."""
    state = workspace()
    for cls in (*[type(state.root)] * (state.root is not None), *state.registry.values()):
        yield from enums_of(cls.ods).items() if issubclass(cls, Op) else ()


def enum_named(cpp_name: str) -> EnumSchema | None:
    """Without `mlir::`. With no namespace at all, that of any dialect."""
    return next((enum for name, enum in known_enums() if name == cpp_name), None)


@frozen(eq=False)
class Case:
    """A value of an enum, or the attribute that holds it."""

    enum: EnumSchema
    held: Any
    """An `Int64`, or the flags of arith."""
    is_attribute: bool = False

    @staticmethod
    def named(enum: EnumSchema, symbol: str) -> Case:
        if (number := enum.number(symbol)) is None:
            raise Unsupported(f"{enum.name} has no case {symbol}")
        return Case(enum, enum_value(enum, number))

    def is_of(self, enum: EnumSchema | None) -> bool:
        return enum is not None and enum.name == self.enum.name

    @property
    def attribute(self) -> Case:
        return evolve(self, is_attribute=True)

    @property
    def plain(self) -> Case:
        return evolve(self, is_attribute=False)

    @property
    def number(self) -> Int:
        return self.held.value if isinstance(self.held, Int64) else _number_of(astuple(self.held))

    @property
    def constant(self) -> Attribute | None:
        """The `IntegerAttr` that it is, if it is one."""
        width = self.enum.width
        if width is None or not self.is_attribute:
            return None
        return Attribute.uniform(integer_type(width), Word.of(width, self.number))

    def merge(self, condition: Bool, other: Case) -> Case:
        if not other.is_of(self.enum) or self.is_attribute != other.is_attribute:
            return self if condition else other
        held = ite(condition, self.held, other.held)
        return evolve(self, held=EnumValue(held.value, self.enum) if isinstance(held, Int64) else held)

    def _bits(self) -> Sequence[Bool]:
        if not isinstance(self.held, Int64):
            return astuple(self.held)
        places = max(number for *_, number in self.enum.cases).bit_length()
        return [self.number // (1 << place) % 2 == 1 for place in range(places)]

    def bitwise(self, combine: Callable[..., Bool], *others: Case) -> Case:
        if not self.enum.has_flags or not all(other.is_of(self.enum) for other in others):
            raise Unsupported("these are not flags of one kind")
        bits = list(map(combine, *(each._bits() for each in (self, *others))))
        flags = FLAG_CLASSES.get(self.enum.name)
        return Case(self.enum, flags(*bits) if flags else EnumValue(_number_of(bits), self.enum))


def _number_of(bits: Iterable[Bool]) -> Int:
    return sum((ite(bit, integer(1 << place), integer(0)) for place, bit in enumerate(bits)), integer(0))

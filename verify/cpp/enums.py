"""The enums of arith and index, and the attributes that hold them."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from attrs import astuple, evolve, fields_dict, frozen

from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.dialects.arith.comparison import Predicate
from verify.dialects.arith.flags import OverflowFlags
from verify.dialects.arith.float_compare import CmpFPredicate
from verify.dialects.arith.float_flags import FastMathFlags
from verify.ir.attributes import Attribute
from verify.ir.types import integer_type
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import Bool, Int, integer, ite
from verify.smt.terms.words import Word


@frozen
class Enum:
    name: str
    model: Any
    """An `IntEnum`, or a class of flags in the order of their bits."""
    width: int | None = None
    """Set if its attribute is an `IntegerAttr` of that width."""

    @property
    def has_flags(self) -> bool:
        return not issubclass(self.model, IntEnum)

    def case(self, symbol: str) -> Case:
        if self.has_flags:
            bits = fields_dict(self.model)
            if symbol in (*bits, "none", "fast"):
                return Case(self, self.model(*(symbol in (bit, "fast") for bit in bits)))
        else:
            for member in self.model:
                if member.name.lower() == symbol.lower().removeprefix("always"):
                    return Case(self, Int64(member.value))
        raise Unsupported(f"{self.name} has no case {symbol}")


OVERFLOW, FAST_MATH = Enum("IntegerOverflowFlags", OverflowFlags), Enum("FastMathFlags", FastMathFlags)
INDEX_PREDICATE = Enum("IndexCmpPredicate", Predicate)

ENUMS = {
    enum.name: enum
    for enum in (
        OVERFLOW,
        FAST_MATH,
        INDEX_PREDICATE,
        Enum("CmpIPredicate", Predicate, 64),
        Enum("CmpFPredicate", CmpFPredicate, 64),
        Enum("RoundingMode", Rounding, 32),
    )
}
ENUM_ATTRIBUTES = {f"{name}Attr": enum for name, enum in ENUMS.items()}


@frozen(eq=False)
class Case:
    enum: Enum
    held: Any
    """An `Int64`, or flags."""
    is_attribute: bool = False

    @property
    def attribute(self) -> Case:
        return evolve(self, is_attribute=True)

    @property
    def plain(self) -> Case:
        return evolve(self, is_attribute=False)

    @property
    def number(self) -> Int:
        if isinstance(self.held, Int64):
            return self.held.value
        return sum((ite(bit, integer(1 << n), integer(0)) for n, bit in enumerate(astuple(self.held))), integer(0))

    @property
    def constant(self) -> Attribute | None:
        """The `IntegerAttr` that it is, if it is one."""
        width = self.enum.width
        if width is None or not self.is_attribute:
            return None
        return Attribute.uniform(integer_type(width), Word.of(width, self.number))

    def bitwise(self, combine: Callable[..., Bool], *others: Case) -> Case:
        if not self.enum.has_flags or any(other.enum != self.enum for other in others):
            raise Unsupported("these are not flags of one kind")
        return Case(self.enum, self.enum.model(*map(combine, *(astuple(each.held) for each in (self, *others)))))

"""C++'s types, once their names have been looked up."""

from __future__ import annotations

from enum import Enum
from typing import Any

from attrs import field, frozen

from verify.cpp.values.integers import INT64, UINT64, IntegerKind


class Category(Enum):
    """What the values of a type are, which decides how they convert."""

    AUTO = "any type: the value decides"
    VOID = "void"
    BOOL = "bool"
    INTEGER = "an integer type"
    FLOATING = "`double` or `float`"
    ENUM = "an enum"
    LOGICAL = "`LogicalResult`"
    OPTIONAL = "`std::optional` or `FailureOr`"
    VECTOR = "a container that owns its items"
    VIEW = "a range of items that something else owns"
    TUPLE = "a pair or a tuple"
    FUNCTION = "`function_ref` or `std::function`, of its result and then its parameters"
    POINTER = "a pointer to a variable"
    TEXT = "a string"
    TYPE = "`Type` or a subclass"
    ATTRIBUTE = "`Attribute` or a subclass"
    VALUE = "`Value` or a subclass"
    FOLD_RESULT = "`OpFoldResult`"
    OP = "`Operation`, the class of an op, or an op interface"
    MODELLED = "any other class of the API"
    RECORD = "a class whose source is read"
    UNKNOWN = "a name that has no model"


@frozen(cache_hash=True)
class CppType:
    """Two are equal if C++ takes them for one type. `const` and `&` are no part of it."""

    category: Category
    name: str
    arguments: tuple[Any, ...] = ()
    """Those of its template: types, or each a `Constant`."""
    definition: Any = field(default=None, eq=False)
    """An `IntegerKind`, an `EnumSchema`, a `Class`, the definition of an op, or the Python class of its values."""

    @property
    def item(self) -> CppType:
        """What it holds or points to."""
        item: CppType = self.arguments[0] if self.arguments else AUTO
        return item

    @property
    def is_generated(self) -> bool:
        """Whether its members are in some ODS."""
        return self.category is Category.OP or isinstance(self.definition, DialectClass)

    @property
    def is_handle(self) -> bool:
        """Whether it can be null."""
        kinds = (Category.TYPE, Category.ATTRIBUTE, Category.VALUE, Category.FOLD_RESULT, Category.OP)
        return self.category in (*kinds, Category.POINTER, Category.FUNCTION)

    def __str__(self) -> str:
        return self.name + f"<{', '.join(map(str, self.arguments))}>" * bool(self.arguments)


@frozen
class DialectClass:
    """The definition of a type or an attribute that some dialect's ODS has. The model holds none of these."""


@frozen
class Constant:
    """A template's argument that is a value."""

    type: CppType
    number: int

    def __str__(self) -> str:
        cases = self.type.definition.cases if self.type.category is Category.ENUM else ()
        return next((f"{self.type}::{name}" for name, _, own in cases if own == self.number), str(self.number))


def integer_type(kind: IntegerKind) -> CppType:
    return CppType(Category.INTEGER, f"{'u' * (not kind.signed)}int{kind.bits}_t", definition=kind)


def vector_of(item: CppType) -> CppType:
    return CppType(Category.VECTOR, "SmallVector", (item,))


def view_of(item: CppType) -> CppType:
    return CppType(Category.VIEW, "ArrayRef", (item,))


def optional_of(item: CppType) -> CppType:
    return CppType(Category.OPTIONAL, "optional", (item,))


AUTO = CppType(Category.AUTO, "auto")
VOID = CppType(Category.VOID, "void")
BOOL = CppType(Category.BOOL, "bool")
DOUBLE = CppType(Category.FLOATING, "double")
FLOAT = CppType(Category.FLOATING, "float")
LOGICAL_RESULT = CppType(Category.LOGICAL, "LogicalResult")
TEXT = CppType(Category.TEXT, "StringRef")
TUPLE = CppType(Category.TUPLE, "tuple")
TYPE = CppType(Category.TYPE, "Type")
ATTRIBUTE = CppType(Category.ATTRIBUTE, "Attribute")
VALUE = CppType(Category.VALUE, "Value")
FOLD_RESULT = CppType(Category.FOLD_RESULT, "OpFoldResult")
OPERATION = CppType(Category.OP, "Operation")
INT64_T, SIZE_T = integer_type(INT64), integer_type(UINT64)

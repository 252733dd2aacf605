"""Declares parameters and local variables."""

from __future__ import annotations

from enum import Enum
from functools import cache
from typing import Any

from verify.base.errors import Unsupported
from verify.cpp.api.conversions import converted, type_of
from verify.cpp.language.scopes import Scope
from verify.cpp.source.syntax import Node, innermost_declarator
from verify.cpp.values.cpp_types import AUTO, Category, CppType
from verify.cpp.values.machine import Cell, Computed, ReadOnly, Reference, loaded
from verify.cpp.values.merging import UNSET
from verify.cpp.values.objects import Struct, member_of


class Passing(Enum):
    """How a variable gets what it is given."""

    COPY = "by value"
    REFERENCE = "by a reference through which it can be written"
    CONSTANT_REFERENCE = "by a reference that may also bind to a converted copy"


@cache
def passing_of(declaration: Node, declarator: Node | None) -> Passing:
    while declarator is not None and "reference" not in declarator.type:
        is_prefix = declarator.type in ("init_declarator", "pointer_declarator")
        declarator = declarator.fields.get("declarator") if is_prefix else None
    if declarator is None:
        return Passing.COPY
    return (
        Passing.CONSTANT_REFERENCE
        if "const" in declaration.keywords or "&&" in declarator.keywords
        else Passing.REFERENCE
    )


def binds_directly(operand: Any, type_: CppType, passing: Passing) -> bool:
    if passing is Passing.COPY or not isinstance(operand, Reference) or isinstance(operand, Computed):
        return False
    if type_.category is Category.RECORD and passing is Passing.REFERENCE and type_of(operand) != type_:
        raise Unsupported("a reference to a base class has no model")
    return passing is Passing.REFERENCE or type_ is AUTO or type_of(operand) == type_


def declare(scope: Scope, declarator: Node, type_: CppType, passing: Passing, operand: Any) -> Any:
    """Gives the variable."""
    name = innermost_declarator(declarator)
    is_binding = name.type == "structured_binding_declarator"
    if not (is_binding or name.type == "identifier" or name.type.startswith("abstract")):
        raise Unsupported(f"a {name.described} has no model")
    if binds_directly(operand, type_, passing):
        variable = operand
        scope.variables[name.text] = operand
    else:
        value = operand if operand is UNSET else converted(operand, type_)
        # A template that is given no arguments takes them from the value.
        is_deduced = type_.item is AUTO and type_.category in (Category.VECTOR, Category.VIEW, Category.OPTIONAL)
        variable = scope.define(name.text, value, AUTO if is_deduced else type_)
        if passing is Passing.REFERENCE:
            variable = scope.variables[name.text] = ReadOnly(value, variable.type)
    if is_binding:
        _unpack(scope, name, variable)
    return variable


def _unpack(scope: Scope, names: Node, whole: Reference) -> None:
    value = loaded(whole)
    if not isinstance(value, Struct) or len(value.fields) != len(names.children):
        raise Unsupported("this structured binding has no model")
    for name, field in zip(names.children, value.fields, strict=True):
        own = value.type.definition.field_type(field) if value.type.category is Category.RECORD else AUTO
        part = member_of(whole, field, own)
        # The tuple of a `zip` holds what a lazy range has given, and does not work it out again.
        scope.variables[name.text] = Cell(loaded(part), AUTO, name.text) if isinstance(part, Computed) else part

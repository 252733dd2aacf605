"""Constructors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from verify.base.errors import Unsupported
from verify.cpp.api import overloads
from verify.cpp.api.conversions import Rank, conversion, converted, default_value, type_of
from verify.cpp.language.functions import best, body_of, definition_of, entered, evaluated_once, run_body, with_defaults
from verify.cpp.language.namespaces import Class
from verify.cpp.language.scopes import Frame, Scope, unsequenced
from verify.cpp.language.variables import Passing, binds_directly, passing_of
from verify.cpp.source.declarations import Declaration, Kind
from verify.cpp.source.syntax import Node
from verify.cpp.values.cpp_types import AUTO, OPERATION, Category, CppType
from verify.cpp.values.machine import Cell, ReadOnly, loaded
from verify.cpp.values.merging import UNSET
from verify.cpp.values.objects import Braces, Member, Struct

_NUMBERS = (Category.BOOL, Category.INTEGER, Category.FLOATING, Category.ENUM)
_SCALARS = (*_NUMBERS, Category.POINTER, Category.AUTO)
_TAKE_THEIR_TYPE = ("SmallVector", "TypeSwitch", "op_matcher")


def uninitialised(type_: CppType) -> Any:
    """What a variable holds that has no initialiser."""
    is_pointer = type_ == OPERATION or type_.name in ("Block", "Region", "OpOperand")
    if type_.category is Category.RECORD:
        return _object(type_.definition, (), is_zeroed=False)
    return UNSET if type_.category in _SCALARS or is_pointer else default_value(type_)


def constructors(cls: Class) -> list[tuple[Declaration, Any]]:
    listed = cls.declaration.members.get(cls.declaration.name, ())
    own = (each for each in listed if each.kind is Kind.FUNCTION and not each.node.child("default_method_clause"))
    return [(each, cls.namespace) for each in own]


def default_initialiser(field: Declaration) -> Node | None:
    """What follows the name of a field."""
    following = field.node.children[field.node.children.index(field.declarator) + 1 :] if field.declarator else []
    return following[0] if following and following[0] in field.node.each("default_value") else None


def _field(this: Cell, name: str, arguments: Sequence[Any] | None, is_zeroed: bool) -> Any:
    """Without `arguments`, as the class itself initialises it."""
    cls = this.type.definition
    (declaration, namespace), type_ = cls.fields[name], cls.field_type(name)
    passing = passing_of(declaration.node, declaration.declarator)
    if arguments is None and (node := default_initialiser(declaration)) is not None:
        arguments = [Scope(namespace, Frame(this=this)).operand(node)]
    if arguments is None:
        return default_value(type_) if is_zeroed else uninitialised(type_)
    if passing is Passing.COPY:
        return construct(type_, arguments)
    target = arguments[0].items[0] if isinstance(arguments[0], Braces) else arguments[0]
    return target if binds_directly(target, type_, passing) else ReadOnly(construct(type_, [target]), type_)


def _initialise(scope: Scope, cls: Class, constructor: Node, this: Cell) -> None:
    listed = constructor.child("field_initializer_list")
    written = {each.children[0].text: each.children[1] for each in (listed.children if listed else ())}
    if not written.keys() <= cls.fields.keys() or cls.source_bases:
        raise Unsupported(f"a constructor of {cls.type} that runs another has no model")
    for name in cls.fields:
        given = None
        if node := written.get(name):
            given = unsequenced(scope, node.children) if node.type == "argument_list" else [scope.operand(node)]
        Member(this, name).set(_field(this, name, given, is_zeroed=False))


def _has_code_in_a_base(cls: Class) -> bool:
    return any(constructors(each) or _has_code_in_a_base(each) for each in cls.source_bases)


def _check_deduction(cls: Class, arguments: Sequence[Any]) -> None:
    """A deduced parameter keeps each value as it is. C++ would convert numbers to it, and a guide may pick any type."""
    guide = rf"\b{cls.declaration.name}\s*\(([^;{{}}]*)\)\s*->[^<;]*<([^;]*)>\s*;"
    guides = re.findall(guide, cls.declaration.file.source.text)
    converts = any(re.findall(r"\w+", taken) != re.findall(r"\w+", given) for taken, given in guides)
    if converts or any(type_of(each).category in _NUMBERS for each in arguments):
        raise Unsupported(f"deducing the arguments of the template {cls.declaration.name} has no model")


def _object(cls: Class, arguments: Sequence[Any], is_zeroed: bool) -> Any:
    if cls.declaration.members.get(f"~{cls.declaration.name}") or cls.declaration.members.get("operator="):
        raise Unsupported(f"{cls.type} has a destructor or an assignment of its own, which has no model")
    if len(arguments) == 1 and isinstance(only := loaded(arguments[0]), Struct) and only.type == cls.type:
        return only
    if AUTO in cls.type.arguments and (arguments or cls.fields):
        _check_deduction(cls, arguments)
    listed = constructors(cls)
    if any(cls.declaration.name in each.parameters[0]["type"].words for each, _ in listed if len(each.parameters) == 1):
        raise Unsupported(f"{cls.type} has a copy constructor of its own, which has no model")
    this = Cell(Struct(cls.type, dict.fromkeys(cls.fields, UNSET)), cls.type)
    if (function := best(listed, None, arguments)) is None:
        if (listed and arguments) or len(arguments) > len(cls.fields) or (cls.bases and arguments):
            raise Unsupported(f"no constructor of {cls.type} is seen to take these arguments")
        if cls.fields and _has_code_in_a_base(cls):
            raise Unsupported(f"a constructor of {cls.type} that runs another has no model")
        given = dict(zip(cls.fields, arguments, strict=False))
        for name in cls.fields:
            Member(this, name).set(_field(this, name, [given[name]] if name in given else None, is_zeroed))
        return this.get()
    if (defined := definition_of(function)) is None:
        raise Unsupported(f"the source of the constructor at {function.declaration.location} was not found")
    body, scope = body_of(defined), entered(defined, this, with_defaults(function, arguments))
    _initialise(scope, cls, defined.declaration.node, this)
    run_body(scope, body, defined.name, merges=True)
    return this.get()


def converts_from(cls: Class, value: Any) -> bool:
    implicit = [each for each in constructors(cls) if "explicit" not in each[0].node.keywords]
    # Two conversions of a class's own never follow each other, which also ends the recursion through a copy.
    others = [each for each in implicit if not any(cls.declaration.name in own.words for own in each[0].parameters)]
    return best(others, None, [value]) is not None


def construct(type_: CppType, arguments: Sequence[Any], is_braced: bool = False) -> Any:
    arguments = evaluated_once(arguments)
    if type_.category is Category.RECORD:
        is_list = len(arguments) == 1 and isinstance(arguments[0], Braces)
        return _object(type_.definition, arguments[0].items if is_list else arguments, is_zeroed=True)
    if type_.category is Category.MODELLED and len(arguments) == 1 and isinstance(arguments[0], Braces):
        # No modelled class takes an initializer list, so the items are the arguments.
        return construct(type_, arguments[0].items)
    if (is_braced and type_.category is not Category.MODELLED) or (
        type_.category is Category.TUPLE and len(arguments) > 1
    ):
        return converted(Braces(tuple(arguments)), type_)
    if not arguments and type_.name != "op_matcher":
        return default_value(type_)
    found = conversion(arguments[0], type_, is_explicit=True) if len(arguments) == 1 else None
    name = f"{type_.name}::{type_.name}"
    if found is not None and (
        found.rank < Rank.USER or type_.category is Category.VECTOR or not overloads.is_declared(name)
    ):
        return found.make()
    if not overloads.is_declared(name):
        raise Unsupported(f"this constructor of {type_} has no model")
    return overloads.call(name, [*[type_] * (type_.name in _TAKE_THEIR_TYPE), *arguments])

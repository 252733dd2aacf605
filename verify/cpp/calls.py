"""Finds what a C++ name stands for: a native, or a part of the library."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from verify.base.errors import Unsupported
from verify.base.int64 import DYNAMIC
from verify.cpp import classes, library, overloads
from verify.cpp.calling import call_native
from verify.cpp.conversions import converted
from verify.cpp.enums import Case, enum_named, enum_of_attribute
from verify.cpp.integers import INT64, KINDS, named_limit
from verify.cpp.natives import Natives
from verify.cpp.objects import Function, Maybe, not_null, unqualified
from verify.ir.ssa import Operation
from verify.model.apint import ap_int


def _declared_name(name: str) -> str:
    """Each shaped type inherits the static members of `ShapedType`."""
    return re.sub(
        r"^(?:Ranked)?(?:Tensor|Vector)Type::(?=kDynamic|isDynamic|isStatic)", "ShapedType::", unqualified(name)
    )


def named_constant(name: str, natives: Natives) -> Any:
    own = _declared_name(name)
    scope, _, last = own.rpartition("::")
    if scope and (enum := enum_named(scope)):
        return Case.named(enum, last)
    if own == "ShapedType::kDynamic":
        return INT64.of(DYNAMIC)
    if limit := named_limit(own):
        return limit
    if own == "IndexType::kInternalStorageBitWidth":
        return KINDS["unsigned"].of(64)
    if own == "nullopt":
        return Maybe()
    if own in natives or overloads.is_declared(own):
        return Function(lambda *arguments: call_function(name, None, arguments, natives))
    raise Unsupported(f"{own} has no model")


def has_default(declared: str) -> bool:
    return unqualified(declared) == "APInt" or classes.is_handle_class(declared)


def constructed(declared: str, arguments: Sequence[Any]) -> Any:
    own = unqualified(declared)
    if not arguments and has_default(declared):
        return ap_int(1, 0) if own == "APInt" else None
    if own == "APInt" and len(arguments) > 1:
        return overloads.call(own, arguments)
    if own in ("ValueRange", "TypeRange") and len(arguments) != 1:
        return list(arguments)
    if len(arguments) != 1:
        raise Unsupported(f"this constructor of {own} has no model")
    return converted(arguments[0], declared)


def call_function(name: str, templates: tuple[str, ...] | None, arguments: Sequence[Any], natives: Natives) -> Any:
    own = _declared_name(name)
    if templates is not None:
        return overloads.call(f"{own}<>", [templates, *arguments])
    if own in natives:
        return call_native(natives[own], arguments)
    if own in ("APInt", "bool", *KINDS) or classes.is_handle_class(name):
        return constructed(name, arguments)
    if name.endswith("Op::create"):
        return overloads.call(".create<>", [(name.removesuffix("::create"),), *arguments])
    if own.endswith("Attr::get") and enum_of_attribute(own.removesuffix("::get")):
        return overloads.call("EnumAttr::get<>", [(own.removesuffix("::get"),), *arguments])
    if not overloads.is_declared(own):
        raise Unsupported(f"{own} has no model; a helper function needs a @native")
    return overloads.call(own, arguments)


def call_method(subject: Any, name: str, templates: tuple[str, ...] | None, arguments: Sequence[Any]) -> Any:
    if name != "dyn_cast_or_null":
        not_null(subject)
    if templates is not None:
        return overloads.call(f".{name}<>", [templates, subject, *arguments])
    if isinstance(subject, Operation) and not arguments:
        if getter := library.ir.getters(subject).get(name):
            return getter()
        if not overloads.is_declared(f".{name}"):
            raise Unsupported(f"{name} of {subject.name} has no model")
    return overloads.call(f".{name}", [subject, *arguments])

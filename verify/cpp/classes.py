"""The C++ classes of types, attributes and ops: `isa`, and the casts."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import asdict

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.cpp.enums import Case, enum_of_attribute
from verify.cpp.objects import BoolAttribute, Opaque, Producer, ShapedInterface, Stored, unqualified
from verify.cpp.producers import TYPED_CONSTANT_OPS, is_known, op_of_class
from verify.ir import types
from verify.ir.attributes import CONSTANT_CLASSES, Attribute
from verify.ir.elements import FLOAT_FORMATS, Element
from verify.ir.ssa import Operation
from verify.ir.types import Type, TypeClass
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import FALSE, TRUE, Bool, any_of, boolean

FLOAT_TYPES = {form.name.upper(): Type(Element.float_named(form.name)) for form in FORMATS}


def is_float_named(name: str, type_: Type) -> Bool:
    return type_.is_float & (type_.element.float_format == [form.name for form in FLOAT_FORMATS].index(name))


_FLOAT_CLASSES = {"bf16": "BFloat16Type", "tf32": "FloatTF32Type"}
_TYPE_TESTS: dict[str, Callable[[Type], Bool]] = {
    "Type": lambda _: TRUE,
    "IndexType": lambda t: t.is_index,
    "UnrankedTensorType": lambda t: t.is_unranked_tensor,
    "UnrankedMemRefType": lambda t: t.is_memref & t.is_unranked,
    "FixedVectorType": lambda t: t.is_vector & ~t.is_scalable,
    "ScalableVectorType": lambda t: t.is_vector & t.is_scalable,
    **{_FLOAT_CLASSES.get(f.name, f"Float{f.name[1:]}Type"): partial(is_float_named, f.name) for f in FLOAT_FORMATS},
}
_SHARED = (
    types.ShapedType,
    types.TensorType,
    types.RankedTensorType,
    types.VectorType,
    types.BaseMemRefType,
    types.MemRefType,
    types.ComplexType,
    types.IntegerType,
    types.FloatType,
)
TYPE_CLASSES = {name: TypeClass(name, test) for name, test in _TYPE_TESTS.items()} | {cls.name: cls for cls in _SHARED}

_STORED_CLASSES = re.compile(r"(Dense(Bool|I8|I16|I32|I64)?)?ArrayAttr|AffineMapAttr|StringAttr|(Flat)?SymbolRefAttr")


def _is_attribute_class(name: str) -> bool:
    is_builtin = name in ("Attribute", "UnitAttr", *CONSTANT_CLASSES) or bool(_STORED_CLASSES.fullmatch(name))
    return is_builtin or enum_of_attribute(name) is not None


def is_handle_class(name: str) -> bool:
    own = unqualified(name)
    return own in (*TYPE_CLASSES, "Value", "Operation") or _is_attribute_class(own) or bool(op_of_class(name))


def _attribute_view(name: str, subject: Attribute | Case | Opaque | Stored) -> tuple[Bool, Any]:
    constant = subject.constant if isinstance(subject, Case) else subject if isinstance(subject, Attribute) else None
    if constant is not None:
        constant = (BoolAttribute if name == "BoolAttr" else Attribute)(**asdict(constant, recurse=False))
    if name == "Attribute":
        return TRUE, constant if isinstance(subject, Attribute) else subject
    if name == "UnitAttr":
        return boolean(subject is Opaque.UNIT_ATTRIBUTE), subject
    if name in CONSTANT_CLASSES:
        return FALSE if constant is None else CONSTANT_CLASSES[name](constant), constant
    if (enum := enum_of_attribute(name)) is None:
        own = subject.type.storage if isinstance(subject, Stored) else ""
        bases = (re.sub(r"Bool|I\d+", "", own), own.removeprefix("Flat"))
        return boolean(name in (own, *bases)), subject
    if isinstance(subject, Case) and subject.is_of(enum):
        return TRUE, subject
    if constant is None or enum.width is None:
        return FALSE, None
    number = constant.first.unsigned
    is_case = any_of(number == each for *_, each in enum.cases)
    if enum.has_flags:
        raise Unsupported(f"an integer as a {name} has no model")
    fits = constant.is_integer & (constant.type == types.integer_type(enum.width)) & is_case
    return fits, Case(enum, Int64(number), is_attribute=True)


def _type_view(name: str, type_: Type) -> Type:
    wanted = ShapedInterface if name == "ShapedType" else Type
    return type_ if type(type_) is wanted else wanted(**asdict(type_, recurse=False))


def _view(name: str, subject: Any) -> tuple[Bool, Any]:
    """Whether `subject` is of the class, and what it is as one."""
    own = unqualified(name)
    if isinstance(subject, Type) and own in TYPE_CLASSES:
        return TYPE_CLASSES[own].test(subject), _type_view(own, subject)
    is_attribute = isinstance(subject, Attribute | Stored) or subject is Opaque.UNIT_ATTRIBUTE
    if (is_attribute or (isinstance(subject, Case) and subject.is_attribute)) and _is_attribute_class(own):
        return _attribute_view(own, subject)
    if isinstance(subject, Operation | Producer) and (cls := op_of_class(name)):
        op = subject.value.defining_op(cls.name) if isinstance(subject, Producer) else subject
        if op is None or type(op) is not cls:
            return FALSE, None
        return TYPED_CONSTANT_OPS[own](op.type) if own in TYPED_CONSTANT_OPS else TRUE, op
    raise Unsupported(f"the class {own} has no model, or is not one of its argument's")


def require_present(subject: Any, what: str) -> None:
    present = not subject.may_be_null or is_known(subject) if isinstance(subject, Producer) else subject is not None
    require(present, f"{what} needs a handle that is not null")


def isa(names: tuple[str, ...], subject: Any, may_be_null: bool = False) -> Bool:
    if not may_be_null:
        require_present(subject, "isa")
    holds = FALSE
    for name in names if subject is not None else ():
        holds |= _view(name, subject)[0]
    return holds


def narrowed(name: str, subject: Any) -> Any:
    """`dyn_cast_if_present`."""
    if subject is None:
        return None
    holds, view = _view(name, subject)
    return view if holds else None


def dyn_cast(name: str, subject: Any) -> Any:
    require_present(subject, "dyn_cast")
    return narrowed(name, subject)


def cast(name: str, subject: Any) -> Any:
    own = unqualified(name)
    require_present(subject, f"cast<{own}>")
    if isinstance(subject, Type) and own in TYPE_CLASSES:
        return _type_view(own, types.cast(TYPE_CLASSES[own], subject))
    holds, view = _view(name, subject)
    require(holds, f"cast<{own}> needs {'an' if own[0] in 'AEIOU' else 'a'} {own}")
    return view

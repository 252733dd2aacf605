"""The C++ classes of types, attributes and ops: `isa`, and the casts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import asdict

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.cpp.enums import ENUM_ATTRIBUTES, Case
from verify.cpp.objects import BoolAttribute, Opaque, Producer, ShapedInterface, unqualified
from verify.cpp.producers import CONSTANT_CLASSES, defining_op, is_known, op_of_class
from verify.ir import types
from verify.ir.attributes import Attribute
from verify.ir.elements import FLOAT_FORMATS, Element
from verify.ir.operation import Operation
from verify.ir.types import I1, Type, TypeClass
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import FALSE, TRUE, Bool, boolean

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

_CONSTANT_TESTS: dict[str, Callable[[Attribute], Bool]] = {
    "TypedAttr": lambda a: a.is_typed,
    "IntegerAttr": lambda a: a.is_integer,
    "BoolAttr": lambda a: a.is_integer & (a.type == I1),
    "FloatAttr": lambda a: a.is_number & a.type.is_float,
    "ElementsAttr": lambda a: a.has_elements,
    "DenseElementsAttr": lambda a: a.is_dense,
    "DenseIntOrFPElementsAttr": lambda a: a.is_dense & ~a.holds_strings,
    "DenseStringElementsAttr": lambda a: a.holds_strings,
    "DenseIntElementsAttr": lambda a: a.is_dense & a.type.element.is_integer_or_index,
    "DenseFPElementsAttr": lambda a: a.is_dense & a.type.element.is_float,
    "SplatElementsAttr": lambda a: a.is_splat,
    "DenseResourceElementsAttr": lambda a: a.is_resource,
    "SparseElementsAttr": lambda a: a.is_sparse,
    "PoisonAttr": lambda a: a.is_poison,
}
_ATTRIBUTE_CLASSES = {"Attribute", "UnitAttr", *_CONSTANT_TESTS, *ENUM_ATTRIBUTES}


def is_handle_class(name: str) -> bool:
    return unqualified(name) in (*TYPE_CLASSES, *_ATTRIBUTE_CLASSES, "Value", "Operation") or bool(op_of_class(name))


def _attribute_view(name: str, subject: Attribute | Case | Opaque) -> tuple[Bool, Any]:
    constant = subject.constant if isinstance(subject, Case) else subject if isinstance(subject, Attribute) else None
    if constant is not None:
        constant = (BoolAttribute if name == "BoolAttr" else Attribute)(**asdict(constant, recurse=False))
    if name == "Attribute":
        return TRUE, constant if isinstance(subject, Attribute) else subject
    if name == "UnitAttr":
        return boolean(subject is Opaque.UNIT_ATTRIBUTE), subject
    if name in _CONSTANT_TESTS:
        return FALSE if constant is None else _CONSTANT_TESTS[name](constant), constant
    enum = ENUM_ATTRIBUTES[name]
    if isinstance(subject, Case) and subject.enum == enum:
        return TRUE, subject
    if constant is None or enum.width is None:
        return FALSE, None
    number = constant.first.unsigned
    fits = constant.is_integer & (constant.type == types.integer_type(enum.width)) & (number < len(enum.model))
    return fits, Case(enum, Int64(number), is_attribute=True)


def _type_view(name: str, type_: Type) -> Type:
    wanted = ShapedInterface if name == "ShapedType" else Type
    return type_ if type(type_) is wanted else wanted(**asdict(type_, recurse=False))


def _view(name: str, subject: Any) -> tuple[Bool, Any]:
    """Whether `subject` is of the class, and what it is as one."""
    own = unqualified(name)
    if isinstance(subject, Type) and own in TYPE_CLASSES:
        return TYPE_CLASSES[own].test(subject), _type_view(own, subject)
    is_attribute = isinstance(subject, Attribute) or subject is Opaque.UNIT_ATTRIBUTE
    if (is_attribute or (isinstance(subject, Case) and subject.is_attribute)) and own in _ATTRIBUTE_CLASSES:
        return _attribute_view(own, subject)
    if isinstance(subject, Operation | Producer) and (cls := op_of_class(name)):
        op = defining_op(subject.value, cls) if isinstance(subject, Producer) else subject
        if op is None or type(op) is not cls:
            return FALSE, None
        return CONSTANT_CLASSES[own](op.type) if own in CONSTANT_CLASSES else TRUE, op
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

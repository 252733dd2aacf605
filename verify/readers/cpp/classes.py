"""The C++ classes of types, attributes and ops: `isa`, and the casts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from verify.dialects.arith.constant import ConstantOp
from verify.ir import types
from verify.ir.attributes import Attribute
from verify.ir.context import ir_context
from verify.ir.errors import Unsupported
from verify.ir.faults import require
from verify.ir.int64 import Int64
from verify.ir.operation import Operation
from verify.ir.types import I1, Type, TypeClass
from verify.readers.cpp.enums import ENUM_ATTRIBUTES, Case
from verify.readers.cpp.objects import BoolAttribute, Opaque, Producer, unqualified
from verify.readers.cpp.producers import CONSTANT_CLASSES, defining_op, is_known, op_of_class
from verify.readers.mlir.types import read_type
from verify.smt.softfloat import FORMATS
from verify.smt.values import FALSE, TRUE, Bool, boolean

FLOAT_TYPES = {form.name.upper(): read_type(form.name) for form in FORMATS}
_OTHER_FLOATS = (
    "4E2M1FN 6E2M3FN 6E3M2FN 8E3M4 8E4M3 8E4M3B11FNUZ 8E4M3FN 8E4M3FNUZ 8E5M2 8E5M2FNUZ 8E8M0FNU TF32 80 128"
)


def left_out(what: str) -> Bool:
    """A test for types that the model has none of. The scope says so."""
    bounds = ir_context().bounds
    bounds["types"] = ", ".join(sorted({f"no {what}", *filter(None, bounds.get("types", "").split(", "))}))
    return FALSE


_TYPE_TESTS: dict[str, Callable[[Type], Bool]] = {
    "Type": lambda _: TRUE,
    "IndexType": lambda t: t.is_index,
    "UnrankedTensorType": lambda t: t.is_unranked_tensor,
    "FixedVectorType": lambda t: t.is_vector & ~t.is_scalable,
    "ScalableVectorType": lambda t: t.is_vector & t.is_scalable,
    "BFloat16Type": FLOAT_TYPES["BF16"].__eq__,
    **{f"Float{bits}Type": FLOAT_TYPES[f"F{bits}"].__eq__ for bits in (16, 32, 64)},
    **dict.fromkeys(("MemRefType", "UnrankedMemRefType", "BaseMemRefType"), lambda _: left_out("memref")),
    "ComplexType": lambda _: left_out("complex"),
    **dict.fromkeys((f"Float{name}Type" for name in _OTHER_FLOATS.split()), lambda _: left_out("other floats")),
}
_SHARED = (
    types.ShapedType,
    types.TensorType,
    types.RankedTensorType,
    types.VectorType,
    types.IntegerType,
    types.FloatType,
)
TYPE_CLASSES = {name: TypeClass(name, test) for name, test in _TYPE_TESTS.items()} | {cls.name: cls for cls in _SHARED}

_CONSTANT_TESTS: dict[str, Callable[[Attribute], Bool]] = {
    "TypedAttr": lambda a: ~a.is_poison,
    "IntegerAttr": lambda a: a.is_integer,
    "BoolAttr": lambda a: a.is_integer & (a.type == I1),
    "FloatAttr": lambda a: a.is_number & a.type.is_float,
    "ElementsAttr": lambda a: a.is_dense | a.is_resource,
    "DenseElementsAttr": lambda a: a.is_dense,
    "DenseIntOrFPElementsAttr": lambda a: a.is_dense,
    "DenseIntElementsAttr": lambda a: a.is_dense & ~a.type.element.is_float,
    "DenseFPElementsAttr": lambda a: a.is_dense & a.type.element.is_float,
    "SplatElementsAttr": lambda a: a.is_splat,
    "DenseResourceElementsAttr": lambda a: a.is_resource,
    "PoisonAttr": lambda a: a.is_poison,
}
_ATTRIBUTE_CLASSES = {"Attribute", "UnitAttr", *_CONSTANT_TESTS, *ENUM_ATTRIBUTES}


def is_handle_class(name: str) -> bool:
    return unqualified(name) in (*TYPE_CLASSES, *_ATTRIBUTE_CLASSES, "Value", "Operation") or bool(op_of_class(name))


def _attribute_view(name: str, subject: Attribute | Case | Opaque) -> tuple[Bool, Any]:
    constant = subject.constant if isinstance(subject, Case) else subject if isinstance(subject, Attribute) else None
    if constant is not None:
        constant = (BoolAttribute if name == "BoolAttr" else Attribute)(constant.type, constant.form, constant.lane)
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


def _view(name: str, subject: Any) -> tuple[Bool, Any]:
    """Whether `subject` is of the class, and what it is as one."""
    own = unqualified(name)
    if isinstance(subject, Type) and own in TYPE_CLASSES:
        return TYPE_CLASSES[own].test(subject), subject
    is_attribute = isinstance(subject, Attribute) or subject is Opaque.UNIT_ATTRIBUTE
    if (is_attribute or (isinstance(subject, Case) and subject.is_attribute)) and own in _ATTRIBUTE_CLASSES:
        return _attribute_view(own, subject)
    if isinstance(subject, Operation | Producer) and (cls := op_of_class(name)):
        if isinstance(subject, Producer) and cls is ConstantOp:
            ir_context().bounds["constants"] = "of arith, index and ub"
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
        return types.cast(TYPE_CLASSES[own], subject)
    holds, view = _view(name, subject)
    require(holds, f"cast<{own}> needs {'an' if own[0] in 'AEIOU' else 'a'} {own}")
    return view

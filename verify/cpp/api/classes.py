"""The C++ classes of types, attributes, values and ops: `isa`, and the casts."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.restrictions import Restriction
from verify.cpp.api.edits import edits
from verify.cpp.api.ir_handles import Parent, Terminator, User
from verify.cpp.api.producers import TYPED_CONSTANT_OPS, Interface, Unmodelled, defining_op, exists, implements
from verify.cpp.values.conditions import insist, relative
from verify.cpp.values.cpp_types import Category, CppType, DialectClass
from verify.cpp.values.enums import Case
from verify.cpp.values.merging import not_null, nullable, presence, retyped
from verify.cpp.values.objects import Encoding, FoldResult, Opaque, Producer, Stored
from verify.definition.op import Op
from verify.ir import types
from verify.ir.affine import AffineExpr, AffineKind
from verify.ir.attributes import CONSTANT_CLASSES, Attribute, Form
from verify.ir.elements import Element
from verify.ir.schema import AttributeType, EnumSchema, Sort
from verify.ir.ssa import Operation, Value, workspace
from verify.ir.types import Type, TypeClass
from verify.smt.terms.float_encodings import FLOAT_FORMATS
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Domain, Key
from verify.smt.terms.values import FALSE, TRUE, Bool, any_of, boolean, is_concrete, unknown_bool
from verify.symbolic.users import only_user, wrapper_of

FLOAT_TYPES = {form.name.upper(): Type(Element.float_named(form.name)) for form in FORMATS}

OWN_TYPES = Restriction("types", "none of a dialect's own", "the types of a dialect have no model")
COMPLEX_PARTS = AttributeType(Sort.ARRAY, "ArrayAttr")
"""That of the `ArrayAttr` which a complex constant is. It holds that constant."""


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
EXPRESSION_KINDS = {
    "AffineDimExpr": AffineKind.DIM,
    "AffineSymbolExpr": AffineKind.SYMBOL,
    "AffineConstantExpr": AffineKind.CONSTANT,
}

_STORED_CLASSES = re.compile(r"(Dense(Bool|I8|I16|I32|I64)?)?ArrayAttr|AffineMapAttr|StringAttr|(Flat)?SymbolRefAttr")
_LAYOUT_CLASSES = {
    "StridedLayoutAttr": ("StridedLayoutAttr",),
    "MemRefLayoutAttrInterface": ("StridedLayoutAttr", "AffineMapAttr"),
}
"""For each, the stored attributes that are of it."""
_SUBCLASSES = {
    "ShapedType": ".*(Tensor|Vector|MemRef)Type",
    "TensorType": ".*TensorType",
    "VectorType": ".*VectorType",
    "BaseMemRefType": ".*MemRefType",
    "FloatType": ".*Float.*Type",
    "TypedAttr": "(?!Poison).*",
    "IntegerAttr": "BoolAttr",
    "ElementsAttr": ".*ElementsAttr",
    "DenseElementsAttr": "(Dense(?!Resource).*|Splat)ElementsAttr",
    "DenseIntOrFPElementsAttr": "Dense(Int|FP)ElementsAttr",
}


@cache
def handle_class(name: str) -> CppType | None:
    """A builtin class of types, attributes or values."""
    if name in TYPE_CLASSES:
        return CppType(Category.TYPE, name)
    if name in ("Attribute", "UnitAttr", *CONSTANT_CLASSES, *_LAYOUT_CLASSES) or _STORED_CLASSES.fullmatch(name):
        return CppType(Category.ATTRIBUTE, name)
    return CppType(Category.VALUE, name) if name in ("Value", "OpResult", "BlockArgument") else None


def builtin(name: str) -> CppType:
    found = handle_class(name)
    assert found is not None, name
    return found


def attribute_class(enum: EnumSchema) -> CppType:
    return CppType(Category.ATTRIBUTE, f"{enum.name}Attr", definition=enum)


def converts_to(own: str, wanted: str) -> bool:
    """Whether a type or an attribute of the one static class converts to the other."""
    return wanted in (own, "Type", "Attribute") or bool(re.fullmatch(_SUBCLASSES.get(wanted, ""), own))


@cache
def _subclass(base: type, name: str) -> type:
    return base if name == base.__name__ else type(name, (base,), {"__slots__": ()})


def static_class(handle: Any) -> str | None:
    """That of a type or a constant, where C++ has named it. `getValue` and `getShape` depend on it."""
    return (
        type(handle).__name__
        if isinstance(handle, Type | Attribute) and type(handle) not in (Type, Attribute)
        else None
    )


def seen_as(name: str, handle: Any) -> Any:
    """A type or a constant with that static class. Under the name of the base class, it has none."""
    base = Type if isinstance(handle, Type) else Attribute if isinstance(handle, Attribute) else None
    return handle if base is None else retyped(handle, _subclass(base, name))


def is_attribute(value: Any) -> bool:
    is_enum = isinstance(value, Case) and value.is_attribute
    return is_enum or isinstance(value, Attribute | Stored | Encoding) or value is Opaque.UNIT_ATTRIBUTE


def _constant_as(name: str, constant: Attribute) -> tuple[Bool, Any]:
    """As a class that holds neither a number nor elements."""
    is_one = constant.type.is_one_element
    if is_one & constant.type.element.is_opaque & (constant.is_foreign | constant.has_form(Form.UNIFORM)):
        raise Unsupported(f"whether a constant of a dialect's type has the class {name} has no model")
    if name != "ArrayAttr":
        return FALSE, None
    return constant.has_form(Form.UNIFORM) & constant.type.is_complex, Stored(COMPLEX_PARTS, constant)


def _attribute_view(wanted: CppType, subject: Any) -> tuple[Bool, Any]:
    name, enum = wanted.name, wanted.definition
    if name == "Attribute":
        return TRUE, seen_as(name, subject)
    if isinstance(subject, Encoding):
        raise Unsupported("what class the encoding of a tensor is of has no model")
    constant = subject.constant if isinstance(subject, Case) else subject if isinstance(subject, Attribute) else None
    if name in _LAYOUT_CLASSES and constant is None:
        return boolean(isinstance(subject, Stored) and subject.type.storage in _LAYOUT_CLASSES[name]), subject
    if constant is not None and (name in ("UnitAttr", *_LAYOUT_CLASSES) or _STORED_CLASSES.fullmatch(name)):
        return _constant_as(name, constant)
    if name == "UnitAttr":
        return boolean(subject is Opaque.UNIT_ATTRIBUTE), subject
    if name == "TypedAttr" and isinstance(subject, Stored):
        return boolean(subject.type.storage == "StringAttr"), subject
    if name in CONSTANT_CLASSES:
        return FALSE if constant is None else CONSTANT_CLASSES[name](constant), seen_as(name, constant)
    if enum is None:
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


def _is_user_of_class(user: User, wanted: CppType) -> Bool:
    assert user.number is not None
    return unknown_bool(Key("user is", argument=wanted.name), user.number, domain=Domain.LANE) & (not is_concrete())


def _wrapper(op: Operation, wanted: CppType) -> Operation | None:
    """No op but the wrapper may be of the class, or the answer would depend on which op is there."""
    classes = (cls for cls in workspace().registry.values() if issubclass(cls, Op))
    if isinstance(interface := wanted.definition, Interface):
        names = [cls.name for cls in classes if interface.name in cls.ods.newest.interfaces]
    else:
        names = [wanted.definition.name]
    if names != [op.wrapper_name] or (op.is_wrapped is None and (edits().created or edits().replaced_at)):
        raise Unsupported(f"whether the op around {op.name} is a {wanted.name} has no model")
    return wrapper_of(op)


def _op_view(wanted: CppType, subject: Any) -> tuple[Bool, Any]:
    definition = wanted.definition
    if definition is None:
        return TRUE, subject
    if isinstance(subject, Terminator):
        if isinstance(definition, Interface):
            raise Unsupported("the interfaces of a terminator have no model")
        return boolean(wanted.name == f"{subject.body.dialect}::YieldOp"), subject
    if isinstance(subject, User) and subject.number is not None:
        return _is_user_of_class(subject, wanted), subject
    if isinstance(subject, User):
        if not isinstance(definition, type):
            raise Unsupported(f"whether a user is a {wanted.name} has no model")
        op = only_user(subject.op, wanted.definition.name)
    elif isinstance(subject, Parent):
        op = _wrapper(subject.op, wanted)
    else:
        op = defining_op(subject.value, definition) if isinstance(subject, Producer) else subject
    if op is None or isinstance(definition, Unmodelled):
        return FALSE, None
    if isinstance(definition, Interface):
        return boolean(implements(type(op), definition)), op
    if type(op) is not definition:
        return FALSE, None
    return TYPED_CONSTANT_OPS[wanted.name](op.type) if wanted.name in TYPED_CONSTANT_OPS else TRUE, op


def _is_of_dialect_class(wanted: CppType, subject: Any) -> Bool:
    if isinstance(subject, Attribute) and not subject.is_foreign:
        # Some are a `TypedAttr`, which no foreign constant of the model is.
        ir_context().note_bound("attributes of a dialect", "none that has a type")
    elif not isinstance(subject, Type):
        raise Unsupported(f"whether an attribute that is no builtin constant is a {wanted} has no model")
    elif ir_context().runs_ods_predicate:
        OWN_TYPES.impose(~(subject.is_scalar & subject.element.is_opaque))
    elif subject.is_scalar & subject.element.is_opaque:
        raise Unsupported(f"whether the type of a dialect is a {wanted} has no model")
    return FALSE


def _view(wanted: CppType, subject: Any) -> tuple[Bool, Any]:
    """Whether `subject` is of the class, and what it is as one."""
    match wanted.category, subject:
        case _ if isinstance(wanted.definition, DialectClass):
            return _is_of_dialect_class(wanted, subject), None
        case Category.RECORD, Type() if wanted.definition.is_dialect_type:
            return _is_of_dialect_class(wanted, subject), None
        case Category.UNKNOWN | Category.RECORD, Encoding() if ir_context().runs_ods_predicate:
            # ODS admits more types for the sake of such an encoding. Those inputs are left out, like a dialect's types.
            ir_context().note_bound("encodings", "none of a dialect's own")
            return FALSE, None
        case Category.TYPE, Type():
            return TYPE_CLASSES[wanted.name].test(subject), seen_as(wanted.name, subject)
        case Category.ATTRIBUTE, FoldResult() if wanted.name == "Attribute":
            return ~subject.is_value, subject.attribute
        case Category.VALUE, FoldResult() if wanted.name == "Value":
            return subject.is_value, subject.value
        case Category.VALUE, Value():
            if wanted.name == "Value":
                return TRUE, subject
            is_result = edits().inspected(subject).resolved().has_defining_op()
            return boolean(is_result == (wanted.name == "OpResult")), subject
        case Category.ATTRIBUTE, _ if is_attribute(subject):
            return _attribute_view(wanted, subject)
        case Category.OP, Operation() | Producer() | Terminator() | User() | Parent():
            return _op_view(wanted, subject)
        case Category.MODELLED, AffineExpr() if wanted.name in EXPRESSION_KINDS:
            return subject.kind == EXPRESSION_KINDS[wanted.name], subject
    raise Unsupported(f"the class {wanted} has no model, or is not one of its argument's")


def present(subject: Any, what: str) -> Any:
    claim = f"{what} needs a handle that is not null"
    if isinstance(subject := not_null(subject, claim), Producer):
        insist(exists(subject), claim)
    return subject


def _is_of(wanted: CppType, subject: Any) -> Bool:
    cls = wanted.definition
    if isinstance(subject, Producer) and isinstance(cls, type) and issubclass(cls, Op) and cls.is_constant_like:
        value = subject.value
        return value.is_defined_by(cls.name) & TYPED_CONSTANT_OPS.get(wanted.name, lambda _: TRUE)(value.type)
    return _view(wanted, subject)[0]


def isa(wanted: Sequence[CppType], subject: Any, may_be_null: bool = False) -> Bool:
    is_present, handle = presence(subject) if may_be_null else (TRUE, present(subject, "isa"))
    holds = FALSE
    for each in wanted if handle is not None else ():
        holds = holds if holds.term is TRUE.term else holds | _is_of(each, handle)
    return is_present & holds


def narrowed(wanted: CppType, subject: Any) -> Any:
    """`dyn_cast_if_present`."""
    is_present, handle = presence(subject)
    if handle is None:
        return None
    holds, view = _view(wanted, handle)
    return nullable(is_present & holds, view)


def dyn_cast(wanted: CppType, subject: Any) -> Any:
    return narrowed(wanted, present(subject, "dyn_cast"))


def cast(wanted: CppType, subject: Any) -> Any:
    own = wanted.name.rpartition("::")[2]
    subject = present(subject, f"cast<{own}>")
    if isinstance(subject, Type) and wanted.name in TYPE_CLASSES:
        return seen_as(own, types.cast(TYPE_CLASSES[own], subject))
    holds, view = _view(wanted, subject)
    claim = f"cast<{own}> needs {'an' if own[0] in 'AEIOU' else 'a'} {own}"
    insist(relative(holds) & (view is not None), claim, latent=isinstance(subject, AffineExpr))
    return view

"""An op's attributes and traits, by their names. The model's ops have the attributes of their ODS, and no others."""

from __future__ import annotations

from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.cpp.api import ops
from verify.cpp.api.attribute_views import as_attribute
from verify.cpp.api.building import NAMED_ATTRIBUTE
from verify.cpp.api.classes import narrowed
from verify.cpp.api.conversions import truth
from verify.cpp.api.edits import edits
from verify.cpp.api.getters import set_attribute
from verify.cpp.api.overloads import declare
from verify.cpp.values.cpp_types import CppType
from verify.cpp.values.machine import Computed
from verify.cpp.values.merging import presence
from verify.cpp.values.objects import Producer, Struct
from verify.cpp.values.vectors import Vector
from verify.definition.op import op_definition
from verify.definition.traits import TRAITS
from verify.ir.schema import SEGMENT_SIZES
from verify.ir.ssa import Operation
from verify.smt.terms.values import TRUE, Bool

_STATED_TRAITS = frozenset((*TRAITS, "IsCommutative", "IsIdempotent", "IsInvolution", "ConstantLike"))
"""Other traits of MLIR's may follow from an op's signature, and are then not in its ODS."""


class NoAttributes:
    """The discardable attributes of an op."""


def _discardable(_: object) -> NoAttributes:
    ir_context().note_bound("discardable attributes", "none")
    return NoAttributes()


def _attribute(op: Operation | Producer, quoted: str) -> Any:
    """Only a discardable attribute has a dialect's prefix."""
    name = quoted.strip('"')
    if isinstance(op, Operation) and name in (*ops.schema_of(op).attributes, SEGMENT_SIZES):
        return ops.read_attribute(edits().current(op), name)
    if isinstance(op, Producer) and "." not in name:
        raise Unsupported("the attributes of an op that is not named have no model")
    _discardable(op)
    return None


def _of_class(wanted: tuple[CppType, ...], op: Operation | Producer, name: str) -> Any:
    return narrowed(wanted[0], _attribute(op, name))


def _set_attribute(op: Operation, name: str, attribute: Any) -> None:
    if (part := ops.schema_of(op).attributes.get(name.strip('"'))) is None:
        raise Unsupported(f"setting an attribute that {op.name} does not declare has no model")
    set_attribute(part, op, attribute)


def _attributes(op: Operation) -> Vector:
    op, schema = edits().current(op), ops.schema_of(op)
    names = [
        *(name for name in schema.attributes if name not in op.ignored),
        *[SEGMENT_SIZES] * schema.has_segment_sizes,
    ]

    def named(name: str) -> Struct:
        return Struct(NAMED_ATTRIBUTE, {0: f'"{name}"', 1: Computed(lambda: ops.read_attribute(op, name))})

    def is_there(name: str) -> Bool:
        part = schema.attributes.get(name)
        return TRUE if part is None else presence(as_attribute(part.type, ops.held_attribute(op, name)))[0]

    return Vector(NAMED_ATTRIBUTE, tuple((is_there(name), named(name)) for name in names), is_view=True)


def _has_trait(traits: tuple[CppType, ...], op: Operation) -> Bool:
    """A dialect's trait may have the name of one of MLIR's."""
    *owners, name = (part for part in traits[0].name.split("::") if part != "OpTrait")
    cls = op_definition(type(op))
    if owners:
        return cls.has_trait(f"{owners[-1]}::{name}") | (cls.has_trait(name) & (name not in _STATED_TRAITS))
    if name not in _STATED_TRAITS:
        raise Unsupported(f"whether an op has the trait {name} has no model")
    return cls.has_trait(name)


for holder in (Operation, Producer):
    declare(holder)({".getDiscardableAttrDictionary": _discardable})
    declare(holder, str)({".getAttr": _attribute, ".hasAttr": lambda op, name: truth(_attribute(op, name))})
    declare(tuple, holder, str)(
        {".getAttrOfType<>": _of_class, ".hasAttrOfType<>": lambda *given: truth(_of_class(*given))}
    )
declare(Operation)({".getAttrs": _attributes})
declare(tuple)({"Op::getOperandSegmentSizeAttr<>": lambda _: f'"{SEGMENT_SIZES}"'})
declare(Operation, str, object)({".setAttr": _set_attribute})
declare(Operation, NoAttributes)({".setDiscardableAttrs": lambda *_: None})
declare(NoAttributes)({".empty": lambda _: TRUE})
declare(tuple, Operation)({".hasTrait<>": _has_trait})

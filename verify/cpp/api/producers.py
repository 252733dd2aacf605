"""Finding op definitions, and the op that defines a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Inconclusive, Unsupported
from verify.base.releases import Release
from verify.base.unknowns import Unknown
from verify.cpp.values.cpp_types import Category, CppType
from verify.cpp.values.objects import Producer
from verify.definition.op import Op, op_definition
from verify.ir.ssa import Operation, Value, without_meaning, workspace
from verify.ir.types import Type
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Bool, unknown_bool
from verify.symbolic.source import Input

MAX_CHAIN = 4
"""How far from the root a producer is sought."""

TYPED_CONSTANT_OPS: dict[str, Callable[[Type], Bool]] = {
    "arith::ConstantIntOp": lambda type_: type_.is_signless_integer,
    "arith::ConstantIndexOp": lambda type_: type_.is_index,
    "arith::ConstantFloatOp": lambda type_: type_.is_float,
}
"""Each is an `arith.constant` of some types."""


@frozen
class Interface:
    """The definition of an op interface."""

    name: str


@frozen
class Unmodelled:
    """The definition of an op that ODS knows, and that has no meaning."""

    name: str


def op_named(name: str) -> type[Op]:
    if name not in workspace().registry:
        raise without_meaning(name)
    return op_definition(workspace().registry[name])


def class_of(op: type[Op]) -> CppType:
    return CppType(Category.OP, op.ods.newest.cpp_class, definition=op)


def op_classes(registry: Mapping[str, type[Operation]], release: Release | None) -> dict[str, CppType]:
    """By their names, with any namespace but `mlir::`. Two ops may have had one class, in different releases."""
    defined = sorted((cls for cls in registry.values() if issubclass(cls, Op)), key=lambda cls: release in cls.releases)
    named = {cls.ods.newest.cpp_class: cls for cls in defined} | dict.fromkeys(
        TYPED_CONSTANT_OPS, registry["arith.constant"]
    )
    return {name: CppType(Category.OP, name, definition=cls) for name, cls in named.items()}


def implements(op: type[Operation], interface: Interface) -> bool:
    if not issubclass(op, Op):
        raise Unsupported(f"whether the code in a region has {interface.name} has no model")
    return interface.name in op.schema().interfaces


def known_op(producer: Producer) -> Operation | None:
    """The op, if something has asked for it by now."""
    value = producer.value.resolved()
    return value.producer or (value.constant_op if isinstance(value, Input) else None)


def is_known(producer: Producer) -> bool:
    """Whether some op is known to define the value. If not, a counterexample shows it as an argument."""
    return producer.value.resolved().producer is not None or bool(producer.value.is_constant)


def exists(producer: Producer) -> bool:
    return not producer.may_be_null or producer.value.resolved().has_defining_op()


def _depth(value: Value) -> int:
    depth, root = 0, workspace().root
    level = [each.resolved() for used, each in root.operand_uses() if used.is_constant and used] if root else []
    while level and not any(each is value for each in level):
        uses = (use for each in level if each.producer for use in each.producer.operand_uses())
        depth, level = depth + 1, [each.resolved() for used, each in uses if used.is_constant and used]
    return depth if level else 0


def defining_op(value: Value, definition: Any) -> Operation | None:
    """`getDefiningOp<...>()`."""
    value = value.resolved()
    if isinstance(definition, type):
        op = value.defining_op(op_definition(definition).name)
        if op is not None and _depth(value) >= MAX_CHAIN:
            raise Inconclusive(f"a chain of producers is followed for {MAX_CHAIN} ops")
        return op
    if (known := known_op(Producer(value))) is not None or not isinstance(value, Input):
        return known if known and isinstance(definition, Interface) and implements(type(known), definition) else None
    if isinstance(definition, Unmodelled):
        if ~unknown_bool(Key(Unknown.PRODUCER, value.name, definition.name)):
            return None
        raise without_meaning(definition.name)
    ir_context().note_bound("producers", "those that have a model")
    value.note_interface_query()
    general = (cls for cls in workspace().registry.values() if issubclass(cls, Op) and not cls.is_special_case)
    names = [cls.name for cls in general if definition.name in cls.ods.newest.interfaces]
    return next(filter(None, map(value.defining_op, names)), None)

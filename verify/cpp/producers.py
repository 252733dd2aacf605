"""Finding op definitions, and the op that defines a value."""

from __future__ import annotations

from collections.abc import Callable

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.cpp.objects import Producer, unqualified
from verify.dialects.arith.constant import ConstantOp
from verify.ir.operation import Operation
from verify.ir.types import Type
from verify.ir.values import Value
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, unknown_bool
from verify.symbolic.source import Input

Ops = type[Operation]

CONSTANT_CLASSES: dict[str, Callable[[Type], Bool]] = {
    "ConstantIntOp": lambda type_: type_.is_signless_integer,
    "ConstantIndexOp": lambda type_: type_.is_index,
}
"""Each is an `arith.constant` of some types."""


def op_named(name: str) -> Ops:
    if name not in ir_context().registry:
        raise Unsupported(f"{name} has no model")
    return ir_context().op_class(name)


def op_of_class(cpp_name: str) -> Ops | None:
    """`arith::AddIOp` is `arith.addi`. A name without a namespace is sought in the matched op's dialect."""
    state = ir_context()
    if unqualified(cpp_name) in CONSTANT_CLASSES:
        return ConstantOp
    if not cpp_name.endswith("Op") or state.root is None:
        return None
    *_, dialect, own = [state.root.name.partition(".")[0], *cpp_name.split("::")]
    wanted = f"{dialect}.{own.removesuffix('Op')}".lower().replace("_", "")
    return next((cls for name, cls in state.registry.items() if name.replace("_", "") == wanted), None)


def _is_of_another_dialect(value: Value) -> bool:
    """Whether a constant with a builtin attribute comes from an op such as `index.constant` or `tosa.const`."""
    if not isinstance(value, Input):
        return False
    if value.is_of_another_dialect is None:
        is_said_to_be = unknown_bool(f"{value.name} is no arith.constant", role=Role.ODDITY)
        value.is_of_another_dialect = bool(is_said_to_be | value.attribute.is_beyond_arith)
        value.attribute.must_be_printable(value.is_of_another_dialect)
    return value.is_of_another_dialect


def defining_op(value: Value, cls: Ops) -> Operation | None:
    """`getDefiningOp<cls>()`. The model holds a constant of the source as an attribute, so its op is made here."""
    if cls is not ConstantOp:
        return value.defining_op(cls.name)
    if (~value.is_constant | ~value.attribute.is_typed) or _is_of_another_dialect(value.resolved()):
        return None
    op = ConstantOp.build(value.attribute)
    op.results = (value,)
    return op


def is_known(producer: Producer) -> bool:
    """Whether some op is known to define the value. If not, a counterexample shows it as an argument."""
    return producer.value.resolved().producer is not None or bool(producer.value.is_constant)

"""Finding op definitions, and the op that defines a value."""

from __future__ import annotations

from collections.abc import Callable

from verify.cpp.objects import Producer, unqualified
from verify.definition.op import Op, op_definition
from verify.ir.ssa import without_meaning, workspace
from verify.ir.types import Type
from verify.smt.terms.values import Bool

TYPED_CONSTANT_OPS: dict[str, Callable[[Type], Bool]] = {
    "ConstantIntOp": lambda type_: type_.is_signless_integer,
    "ConstantIndexOp": lambda type_: type_.is_index,
}
"""Each is an `arith.constant` of some types."""


def op_named(name: str) -> type[Op]:
    if name not in workspace().registry:
        raise without_meaning(name)
    return op_definition(workspace().registry[name])


def op_of_class(cpp_name: str) -> type[Op] | None:
    """A name without a namespace is sought in that of the matched op."""
    state, wanted = workspace(), cpp_name.removeprefix("::").removeprefix("mlir::")
    if unqualified(cpp_name) in TYPED_CONSTANT_OPS:
        return op_named("arith.constant")
    if "::" not in wanted and isinstance(state.root, Op):
        wanted = f"{state.root.ods.newest.cpp_class.rpartition('::')[0]}::{wanted}".removeprefix("::")
    defined = (cls for cls in state.registry.values() if issubclass(cls, Op))
    return next((cls for cls in defined if f"::{cls.ods.newest.cpp_class}".endswith(f"::{wanted}")), None)


def is_known(producer: Producer) -> bool:
    """Whether some op is known to define the value. If not, a counterexample shows it as an argument."""
    return producer.value.resolved().producer is not None or bool(producer.value.is_constant)

"""`ub.poison`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from verify.asm.printer import Printer
from verify.base.errors import Unsupported
from verify.definition.fields import Field, Parts
from verify.dialects.core import CoreOp
from verify.ir.attributes import Attribute, poison_attr
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation
from verify.ir.types import Type
from verify.semantics.execution import Takes
from verify.smt.terms.values import Bool, boolean
from verify.symbolic.source import Input


class _Poison(Field):
    """The attribute has no type of its own, and takes the result's."""

    def default(self) -> Any:
        return None

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        if text != "#ub.poison":
            raise Unsupported(f"ub.poison of {text}")
        return poison_attr(result_types[0])

    def read(self, parts: Parts) -> Any:
        return parts.attributes.get("value")

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return op.constant_result() if op.fields[self.name] is None else op.fields[self.name]


class PoisonOp(CoreOp):
    """A value that is poison throughout."""

    takes = Takes.ELEMENTS
    name = "ub.poison"
    value = _Poison("value")

    @classmethod
    def may_define(cls, value: Input) -> Bool:
        return boolean(bool(value.attribute.is_poison))

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> None:
        return None

    def constant_result(self) -> Attribute:
        return poison_attr(self.type)

    def verify(self) -> None:
        self.expect(self.value is None or self.value.is_poison, "needs a poison attribute")

    def print(self, printer: Printer) -> str:
        is_valid = self.value is None or self.value.is_poison
        return printer.constant(self.constant_result()) if is_valid else super().print(printer)

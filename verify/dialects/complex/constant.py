"""`complex.constant`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from verify.asm.constants import read_complex
from verify.asm.printer import Printer
from verify.base.faults import expect
from verify.definition.fields import Field, Parts
from verify.dialects.core import CoreOp
from verify.ir.attributes import Form
from verify.ir.schema import AttributeSchema
from verify.ir.types import Type
from verify.semantics.execution import Takes
from verify.smt.terms.values import Bool, boolean
from verify.symbolic.source import Input


class _Parts(Field):
    """An array of two numbers, which do not say their type."""

    def parsed(
        self, attribute: AttributeSchema, text: str, result_types: Sequence[Type], resources: Mapping[str, str]
    ) -> Any:
        return read_complex(text, result_types[0])

    def read(self, parts: Parts) -> Any:
        expect("value" in parts.attributes, "complex.constant needs a value that is not null")
        return parts.attributes["value"]


class ComplexConstantOp(CoreOp):
    """One complex number."""

    takes = Takes.ELEMENTS
    name = "complex.constant"
    value = _Parts("value")

    @classmethod
    def may_define(cls, value: Input) -> Bool:
        return boolean(bool(value.attribute.has_form(Form.UNIFORM) & value.type.is_complex))

    def verify(self) -> None:
        self.expect(self.value.has_form(Form.UNIFORM) & (self.value.type == self.type), "needs two parts of its type")

    def print(self, printer: Printer) -> str:
        is_valid = self.value.has_form(Form.UNIFORM) & self.value.type.is_complex
        return printer.constant(self.value) if is_valid else super().print(printer)

"""`arith.constant`."""

from __future__ import annotations

from typing import Any, Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import Int64Like
from verify.base.restrictions import Restriction
from verify.base.unknowns import Unknown
from verify.definition.fields import Field, Parts
from verify.dialects.core import CoreOp
from verify.ir.attributes import Attribute, Form
from verify.ir.constant_ops import is_for_arith
from verify.ir.ssa import Value
from verify.ir.types import INDEX
from verify.model.attribute_builders import integer_attr
from verify.model.rewriter import create
from verify.semantics.execution import Takes
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, Bool, given, is_provable, unknown_bool
from verify.symbolic.source import Fresh, Input

# Up to release 22 MLIR takes no attribute of i0 for a splat, so no constant of a scalable vector of i0 is valid.
# That is one fault of the library's. Charged to each rule that makes a constant, it would hide the rule's own faults.
_SCALABLE_SPLATS = Restriction(
    "new scalable constants", "not of i0", "up to release 22, no constant of a scalable vector of i0 is valid"
)


class _AnyConstant(Field):
    """A poison or a complex number is let through, since the op then stands for the one that dialects make of it."""

    def coerced(self, given: Any) -> Any:
        if not isinstance(given, Attribute):
            raise TypeError(f"expected an attribute, got {type(given).__name__}")
        return given

    def read(self, parts: Parts) -> Any:
        require("value" in parts.attributes, "arith.constant needs a value that is not null")
        return parts.attributes["value"]


class ConstantOp(CoreOp):
    """It stands for `ub.poison` or `complex.constant` where it has their attribute, as dialects materialise those."""

    takes = Takes.ELEMENTS
    name = "arith.constant"
    value = _AnyConstant("value")

    @classmethod
    def may_define(cls, value: Input) -> Bool:
        if not (is_typed := value.is_constant & value.attribute.is_typed).is_possible:
            return FALSE
        is_other = unknown_bool(Key(Unknown.WIRING, value.name, "is no arith.constant"), role=Role.ODDITY)
        return is_typed & ~is_other & ~value.attribute.is_beyond_arith

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        op = super().arbitrary(fresh)
        given(op.value.is_typed)
        return op

    def verify(self) -> None:
        self.expect(~self.value.is_foreign, "needs an integer, float or elements attribute")
        legal = self.value.is_poison | is_for_arith(self.type)
        self.expect(legal, "needs a signless integer type", lambda: self.type)
        self._verify_scalable()

    def _verify_scalable(self) -> None:
        value = self.value
        fits = (self.type.is_vector & self.type.has_scalable_axis).implies(value.is_poison | value.is_splat)
        # Whether a folded constant is a splat turns on all its arithmetic, which as a step would burden later proofs.
        if not is_provable(fits, across_axes=True):
            self.expect(fits | value.has_form(Form.UNIFORM), "needs a splat for a scalable vector", lambda: self.type)
            _SCALABLE_SPLATS.impose(fits)

    def print(self, printer: Printer) -> str:
        return printer.constant(self.value)


def constant_index(number: Int64Like) -> Value:
    """`arith::ConstantIndexOp::create`."""
    result: Value = create(ConstantOp.name, integer_attr(INDEX, number)).result
    return result

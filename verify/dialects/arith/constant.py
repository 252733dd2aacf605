"""`arith.constant`."""

from __future__ import annotations

from typing import Self

from verify.asm.printer import Printer
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64Like
from verify.base.restrictions import Restriction
from verify.ir.attributes import Attribute, Form, integer_attr, poison_attr
from verify.ir.constant_ops import is_for_arith
from verify.ir.operation import Field, Operation, Takes, attribute, create
from verify.ir.reading import Reading
from verify.ir.types import INDEX
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor, constant_tensor
from verify.smt.terms.values import is_provable

# Up to release 22 MLIR takes no attribute of i0 for a splat, so no constant of a scalable vector of i0 is valid.
# That is one fault of the library's. Charged to each rule that makes a constant, it would hide the rule's own faults.
_SCALABLE_SPLATS = Restriction(
    "new scalable constants", "not of i0", "up to release 22, no constant of a scalable vector of i0 is valid"
)


class ConstantOp(Operation):
    """It stands for `ub.poison` or `complex.constant` where it has their attribute, as dialects materialise those."""

    name = "arith.constant"
    takes = Takes.ELEMENTS
    read_as = ("ub.poison", "complex.constant", "index.constant", "index.bool.constant", "tosa.const_shape")
    value: Field[Attribute] = attribute()

    @classmethod
    def build(cls, value: Attribute | None) -> Self:
        require(value is not None, "arith.constant needs an attribute that is not null")
        assert value is not None
        return cls([value.type], value=value)

    def constant_result(self) -> Attribute:
        return self.value

    @classmethod
    def read(cls, op: Reading) -> Self:
        if op.name == "complex.constant":
            return cls(op.result_types, value=op.constant("value", op.result_types[0]))
        if op.name != "ub.poison":
            return cls(op.result_types, value=op.constant("values" if op.has("values") else "value"))
        if op.has("value") and op.text("value") != "#ub.poison":
            raise Unsupported(f"ub.poison of {op.text('value')}")
        return cls(op.result_types, value=poison_attr(op.result_types[0]))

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

    def execute(self, run: Execution) -> list[Tensor]:
        return [constant_tensor(self.label, self.value)]

    def print(self, printer: Printer) -> str:
        return printer.constant(self.value)


def constant_index(number: Int64Like) -> Value:
    """`arith::ConstantIndexOp::create`."""
    result: Value = create(ConstantOp.name, integer_attr(INDEX, number)).result
    return result

"""The unknown code in a region of the source: any function at all in a proof, and real ops in a counterexample."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from verify.asm.printer import Printable
from verify.base.context import ir_context
from verify.base.unknowns import key_of
from verify.ir.ssa import Part, Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import ite, unknown_bool, unknown_int
from verify.smt.terms.words import Word


class OpaqueOp(Printable):
    """An uninterpreted function of its operands, their poison and the loop indices."""

    name = "the body"
    signature: ClassVar[Mapping[str, Part]] = {
        "arguments": Part.OPERAND,
        **dict.fromkeys(("function", "expected", "loops", "is_empty"), Part.ATTRIBUTE),
    }

    def verify_fully(self) -> None:
        for argument, type_ in zip(self.arguments, self.expected, strict=True):
            self.expect(argument.type == type_, "needs values of the types that it was written for")

    def execute(self, run: Execution) -> list[Tensor]:
        inputs = list(run.loop_indices)
        for number, argument in enumerate(self.arguments):
            tensor, scalar = run[argument], argument.type.is_one_element
            lane = tensor.only
            poison = ite(scalar & lane.poison, ONE, ZERO)
            contents = ite(scalar, ite(lane.poison, ZERO, lane.bits.signed), tensor.token)
            inputs += ir_context().named(f"{self.function}.argument{number}", [poison, contents])
        run.undefined_if(unknown_bool(Key("undefined", self.function), *inputs, role=Role.INTERNAL), "the body")

        def result(number: int, value: Value) -> Tensor:
            name = f"{self.function}.{number}"
            bits = Word(value.type.element.width, unknown_int(key_of(name), *inputs, role=Role.INTERNAL))
            return Tensor.scalar(Lane(bits, unknown_bool(Key("poison of", name), *inputs, role=Role.INTERNAL)))

        return [result(number, value) for number, value in enumerate(self.results)]

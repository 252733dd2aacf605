"""What linalg's structured ops share: inputs, the inits that their results start from, and a body."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from verify.asm.literals import joined
from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.definition.fields import Region
from verify.dialects.core import CoreOp
from verify.dialects.linalg.buffers import delivered, elements_of, is_indexed
from verify.ir.ssa import Block, Part, Value
from verify.ir.types import Type
from verify.model.rewriter import built_block
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, Takes
from verify.semantics.pointwise import Pointwise
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import all_of, ite


def argument_type(type_: Type) -> Type:
    return ite(is_indexed(type_), type_.element_type, type_)


class LinalgOp(CoreOp):
    """Its builder makes its body, unless it takes one."""

    takes, has_late_body = Takes.VALUES, True
    body = Region("region", "combiner", "mapper", is_implied=True)

    def _listed(self, are_inits: bool) -> list[Value]:
        names = (name for name, part in self.signature.items() if part is Part.OPERAND)
        held = (self.fields[name] for name in names if (name in self.init_names) == are_inits)
        return [value for each in held for value in ([each] if isinstance(each, Value) else each)]

    @property
    def input_values(self) -> list[Value]:
        return self._listed(are_inits=False)

    @property
    def init_values(self) -> list[Value]:
        return self._listed(are_inits=True)

    @property
    def operands(self) -> list[Value]:
        return [*self.input_values, *self.init_values]

    @property
    def effects(self) -> Effects:
        if ir_context().has_open_types or not any(value.type.is_memref for value in self.operands):
            return Effects.NONE
        return Effects.WRITES

    def check_meaning(self) -> None:
        if any(value.type.is_unranked for value in self.operands) or not all(
            map(is_indexed, (each.type for each in self.init_values))
        ):
            raise Unsupported(f"{self.name} on other than ranked tensors and memrefs")

    def inputs_read(self) -> list[Value | None]:
        used = {id(value) for _, value in self.block.uses()}
        pairs = zip(self.input_values, self.block.arguments.slots(), strict=False)
        return [value if id(argument) in used else None for value, argument in pairs]

    def implied(self, *arguments: Value) -> Value:
        """Builds the ops of its body, from an element of each operand. Gives what that yields."""
        raise NotImplementedError

    @cached_property
    def block(self) -> Block:
        if self.body is not None:
            written: Block = self.body
            return written
        arguments = [
            Value(Type.of_element(each.type.element), f"{self.label}.arg{n}") for n, each in enumerate(self.operands)
        ]
        return built_block(arguments, lambda: [self.implied(*arguments)])

    def lowerings(self) -> list[Block]:
        return [self.block] if self.body is None else []

    def verify(self) -> None:
        inits = self.init_values
        self.expect(all_of(value.type.is_ranked_tensor for value in inits), "needs ranked tensors as outputs")
        self.expect(len(self.results) == len(inits), "needs a result for each output")
        for result, init in zip(self.results, inits, strict=True):
            self.expect(result.type == init.type, "needs results of its outputs' types", lambda: result.type)
        self.expect(all_of(~value.type.is_memref for value in self.input_values), "needs tensors or memrefs, not both")

    def operands_text(self, printer: Printer) -> str:
        lists = (("ins", self.input_values), ("outs", self.init_values))
        return "".join(f" {keyword}({printer.typed(values)})" for keyword, values in lists if values)

    def print(self, printer: Printer) -> str:
        attributes = joined(self.attribute_texts(printer))
        return (
            f"{self.name}{attributes and f' {{{attributes}}}'}{self.operands_text(printer)} -> {types_of(self.results)}"
        )


class Copying(LinalgOp):
    """Each element of its result comes from one of its input, so it needs no loops, and may have any rank."""

    init_names = ("init",)

    @property
    def keeps_positions(self) -> bool:
        """Whether each element stays at its coordinates."""
        return True

    def input_position(self, run: Execution, shape: Shape) -> Callable[[Position], Position]:
        """Where the input is read for each position in `shape`. It states when the two do not fit."""
        raise NotImplementedError

    def implied(self, *arguments: Value) -> Value:
        return arguments[0]

    def execute(self, run: Execution) -> list[Tensor]:
        source, init = elements_of(run, self.input), elements_of(run, self.init)
        run.note_outputs(self.block, [self.init])
        place, old = self.input_position(run, init.shape), self.block.arguments.slots()[-1]
        reads_init = any(value is old for _, value in self.block.uses())

        def arguments(position: Position) -> list[Lane]:
            return [source.at(place(position)), *([init.at(position)] if reads_init else [])]

        pointwise = Pointwise(run, self.block, init.shape, arguments, reads_indices=self.body is not None)
        pointwise.note_hazards("an iteration is undefined")
        return delivered(run, self.inputs_read(), [self.init], pointwise.results(), lambda *_: self.keeps_positions)

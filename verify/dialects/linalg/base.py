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
from verify.dialects.linalg.buffers import delivered, elements_of, is_indexed, may_take_memrefs
from verify.ir.ssa import ROOT, Block, Operation, Part, Value, workspace
from verify.ir.types import Type
from verify.model.rewriter import built_block
from verify.semantics.calls import call
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, Takes
from verify.semantics.pointwise import Pointwise
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import all_of, any_of, is_concrete, is_provable, ite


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
        if not self.is_on_buffers:
            return Effects.NONE
        return Effects.ORDERED if self.is_unknown_function else Effects.WRITES

    @property
    def is_on_buffers(self) -> bool:
        return may_take_memrefs() and bool(any_of(value.type.is_memref for value in self.operands))

    @property
    def is_unknown_function(self) -> bool:
        """A proof over open types knows of an op on memrefs only that it does the same to the same operands."""
        return ir_context().has_open_types and not is_concrete() and self.is_on_buffers

    def _is_like(self, other: Operation) -> bool:
        """Whether they differ in nothing but which values they take, and the shapes in those values' types."""
        assert isinstance(other, LinalgOp)
        if len(self.operands) != len(other.operands) or self.body is not other.body:
            return False
        pairs = zip(self.parts(Part.ATTRIBUTE), other.parts(Part.ATTRIBUTE), strict=True)
        attributes = (a is b if a is b or a is None or b is None else a == b for a, b in pairs)
        types = zip(*((value.type for value in op.operands) for op in (self, other)), strict=True)
        elements = (a.element.equals(b.element) & (is_indexed(a) == is_indexed(b)) for a, b in types)
        return is_provable(all_of((*attributes, *elements, len(self.init_values) == len(other.init_values))))

    @property
    def is_like_the_root(self) -> bool:
        root = workspace().root
        return root is None or root is self or (self.origin is root and self._is_like(root))

    def run_as_unknown_function(self, run: Execution) -> list[Tensor]:
        name = ROOT if self.is_like_the_root else f"new {ir_context().next_serial('linalg on memrefs')}"
        return call(run, f"{self.name} {name}", self.operands, [], self.name, takes_views=True)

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

    def implied_block(self) -> Block:
        return self.block

    def lowerings(self) -> list[Block]:
        return [self.block] if self.body is None and not self.is_unknown_function else []

    def verify(self) -> None:
        inits = self.init_values
        if self.is_on_buffers:
            self.expect(all_of(~value.type.is_tensor for value in self.operands), "needs tensors or memrefs, not both")
            self.expect(all_of(value.type.is_ranked_memref for value in inits), "needs ranked memrefs as outputs")
            self.expect(not self.results, "needs no results for memrefs")
            return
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
        return f"{self.name}{attributes and f' {{{attributes}}}'}{self.operands_text(printer)}{self.results_text}"

    @property
    def results_text(self) -> str:
        return f" -> {types_of(self.results)}" * bool(self.results)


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

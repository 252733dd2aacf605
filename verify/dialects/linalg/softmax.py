"""`linalg.softmax`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import nan

from verify.asm.printer import Printer, types_of
from verify.base.restrictions import Restriction
from verify.base.small_vector import seq
from verify.definition.draft import Draft
from verify.dialects.core import CoreOp
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.dialects.linalg.generic import GenericOp
from verify.dialects.tensor.access import mixed_sizes
from verify.ir.affine import AffineMap, identity_map, projection_map
from verify.ir.attributes import Attribute
from verify.ir.ssa import Block, Value
from verify.ir.types import Container, Type
from verify.model.rewriter import Rewriter, built_block, create
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import boolean, ite

_ON_FLOATS = Restriction("linalg.softmax", "of floats", "linalg.softmax on other than tensors of floats")
"""Its verifier takes integers too, but it has no decomposition for them."""


class SoftmaxOp(CoreOp):
    """Along one axis, `exp(x - max(x))` over the sum of those. It means the four loop nests that it decomposes to."""

    name, init_names, has_low_ranks = "linalg.softmax", ("output",), True
    same_element, is_its_lowering = ("output", "input"), True

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        note_no_memrefs(draft.fresh)
        type_ = draft.types["output"] = draft.type("result", container=Container.RANKED_TENSOR)
        draft.result_types = [type_]
        draft.type("input", container=Container.RANKED_TENSOR)

    def verify(self) -> None:
        source, init = self.input.type, self.output.type
        self.expect(len(self.results) == 1 and self.type == init, "needs a result of its output's type")
        self.expect(source.has_compatible_shape(init), "needs compatible shapes", lambda: f"{source} and {init}")
        self.expect(self.dimension.value.indexes(source.dims.length), "needs an axis of its input")

    def check_meaning(self) -> None:
        source = self.input.type
        _ON_FLOATS.impose(source.is_ranked_tensor & self.output.type.is_ranked_tensor & source.element.is_float)

    def _nest(self, operands: Sequence[Value], maps: Sequence[AffineMap], body: Callable[..., Value]) -> Value:
        """The last operand is the init."""
        element, init = Type.of_element(self.type.element), operands[-1]
        arguments = [Value(element, f"{self.label}.arg{number}") for number in range(len(operands))]
        reduces = boolean(len(maps[-1].results) < len(self.type.dims))
        # A builder would copy the body, and a copy is not known as a part of the function.
        nest = GenericOp(
            [init.type],
            inputs=operands[:-1],
            outputs=[init],
            indexing_maps=maps,
            iterator_types=[reduces & (self.dimension == loop) for loop in range(len(self.type.dims))],
            body=built_block(arguments, lambda: [body(*arguments)]),
        )
        return Rewriter().insert(nest).result

    def _decomposed(self, source: Value, init: Value) -> Value:
        rank, axis, element = len(self.type.dims), int(self.dimension), self.type.element
        whole, rest = identity_map(rank), projection_map(rank, seq(rank).filter(lambda other: other != axis))
        sizes = [size for other, size in enumerate(mixed_sizes(source)) if other != axis]
        empty = create("tensor.empty", sizes, Type.of_element(element)).result

        def reduced(name: str, values: Value, start: float) -> Value:
            zero = Float.zero(element.float_format, element.width)
            bits = ite(zero.nearest_to(start).is_lost, zero.outermost(negative=True), zero.nearest_to(start)).bits
            seed = Rewriter().constant(Attribute.uniform(Type.of_element(element), bits))
            filled = create("linalg.fill", seed, empty).result
            return self._nest([values, filled], [whole, rest], lambda x, total: create(name, x, total).result)

        powers = self._nest(
            [source, reduced("arith.maxnumf", source, -nan), init],
            [whole, rest, whole],
            lambda x, greatest, _: create("math.exp", create("arith.subf", x, greatest)).result,
        )
        return self._nest(
            [powers, reduced("arith.addf", powers, 0.0), init],
            [whole, rest, whole],
            lambda power, total, _: create("arith.divf", power, total).result,
        )

    @cached_property
    def _block(self) -> Block:
        self.check_meaning()
        self.type.element.restrict_to_arithmetic()
        arguments = [Value(self.fields[name].type, f"{self.label}.{name}") for name in ("input", "output")]
        return built_block(arguments, lambda: [self._decomposed(*arguments)])

    def lowerings(self) -> list[Block]:
        return [self._block]

    def execute(self, run: Execution) -> list[Tensor]:
        return run.inline(self._block, [run[self.input], run[self.output]])

    def print(self, printer: Printer) -> str:
        operands = f"ins({printer.typed([self.input])}) outs({printer.typed([self.output])})"
        return f"{self.name} dimension({self.dimension}) {operands} -> {types_of(self.results)}"
